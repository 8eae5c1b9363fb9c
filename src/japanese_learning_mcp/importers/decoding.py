"""Working out a text file's encoding. Excel saves Shift-JIS in Japan and GBK in China, and says neither."""

import codecs
import re
from contextlib import suppress

from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.normalize import KANA, KANJI

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNMARKED = ("gb18030", "cp932", "euc_jp")
_SAMPLE_CHARACTERS = 20_000
_WORD = re.compile(f"[{KANJI}{KANA}]{{2,}}")
_LEAST_PLAUSIBLE = 0.6


def decode(data: bytes, chosen: str | None = None) -> str:
    encoding = chosen or next((name for mark, name in _MARKS if data.startswith(mark)), None) or _guess(data)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise UserError(f"--encoding {quote(encoding)} is unknown. Try utf-8, utf-16, shift_jis or gbk") from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].count(b"\n") + 1
        raise UserError(f"line {line} is not valid {encoding}; the file is cut short or mixes encodings") from None
    if "\0" in text.rstrip("\0"):
        line = text.partition("\0")[0].count("\n") + 1
        raise UserError(f"line {line} holds a NUL character, so it is damaged or not a text file")
    return text.lstrip("\ufeff").rstrip("\0\x1a")


def _guess(data: bytes) -> str:
    head = data[:4096]
    # Even UTF-16 that is all Japanese has a zero byte in each line end.
    if b"\0" in head.rstrip(b"\0") and head.count(b"\0") >= head.count(b"\n"):
        candidates: tuple[str, ...] = ("utf-16-le", "utf-16-be")
    elif _is_mostly_utf8(data):
        return "utf-8"
    else:
        candidates = _UNMARKED
    scores = {}
    for encoding in candidates:
        with suppress(UnicodeError):
            sample = data.decode(encoding)[:_SAMPLE_CHARACTERS]
            if (plausibility := _plausibility(sample)) >= _LEAST_PLAUSIBLE:
                # GBK and EUC-JP put kana in the same place, so only the words tell them apart.
                scores[encoding] = plausibility + _share_of_real_words(sample)
    if not scores:
        raise UserError("it is not text in UTF-8, UTF-16, Shift-JIS or GBK. Save it as UTF-8, or pass --encoding")
    return max(scores, key=scores.__getitem__)


def _is_mostly_utf8(data: bytes) -> bool:
    """A UTF-8 file with a broken byte must be refused as such, not read as something else."""
    text = data[:1_000_000].decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    return not damaged or damaged * 8 < len(re.findall(f"[{KANJI}{KANA}]", text))


def _plausibility(text: str) -> float:
    foreign = [character for character in text if not character.isascii()]
    return sum(map(_is_everyday, foreign)) / len(foreign) if foreign else 1.0


def _is_everyday(character: str) -> bool:
    """Kana, punctuation, or a first-level character of Japan's or China's standard set."""
    if "\u3000" <= character <= "\u30ff" or "\uff01" <= character <= "\uff5e" or character in "…“”‘’·—":
        return True
    return any(
        b"\xb0" <= character.encode(encoding, "ignore") < end
        for encoding, end in (("euc_jp", b"\xd0"), ("gb2312", b"\xd8"))
    )


def _share_of_real_words(text: str) -> float:
    words = _WORD.findall(text)[:300]
    return sum(map(dictionary.is_dictionary_form, words)) / len(words) if words else 0.0
