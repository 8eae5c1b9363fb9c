"""The text of a file. Excel saves Shift-JIS in Japan and GBK in China, and says neither."""

import codecs
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.importers.parsed import MOST_ROWS, MOST_TEXT_BYTES, check_row_count

# Only once it has tried ASCII does the library stop at clean UTF-8, instead of weighing it against the rest.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp932", "euc_jp", "cp950"]
_NAMES_TO_TRY = "utf-8, utf-16, cp932 (Shift-JIS), euc-jp, gbk or big5"
# Below this the library takes UTF-8 at once. At its default of 0.2, short UTF-8 lists rich in ～ or → pass for GBK.
_MOST_NOISE = 0.1
# One noisy stretch spoils a whole sample, so at the default of 512 many long Shift-JIS and GBK lists are refused.
_SAMPLE_SIZE = 64
# Cells may hold line breaks, so only a file far past the limit is refused by counting them.
_MOST_LINES = 4 * MOST_ROWS


class TextFile(NamedTuple):
    text: str
    # A name that --encoding takes.
    encoding: str


def read_text(path: Path, encoding: str | None) -> TextFile:
    """Read a file in the given encoding, or else in the one that charset_normalizer finds."""
    if path.stat().st_size > MOST_TEXT_BYTES:
        raise UserError("it is larger than 256 MB, which is the limit for a text file. Split it into smaller files")
    data = path.read_bytes()
    if data.count(b"\n") > _MOST_LINES:
        check_row_count(_MOST_LINES)
    text, encoding = _decode(data, encoding) if encoding else _detect(data)
    encoding = codecs.lookup(encoding).name
    if "\0" in text.rstrip("\0"):
        line = text.partition("\0")[0].count("\n") + 1
        raise UserError(
            f"line {line} holds a NUL character when read as {encoding}, "
            "so it is damaged, is not a text file, or needs another --encoding"
        )
    # Old Windows programs end a file with Ctrl-Z, and some pad it with zeros.
    return TextFile(text.lstrip("\ufeff").rstrip("\0\x1a"), encoding)


def _decode(data: bytes, encoding: str) -> TextFile:
    try:
        return TextFile(data.decode(encoding), encoding)
    except LookupError:
        raise UserError(f"--encoding {quote(encoding)} is unknown. Try {_NAMES_TO_TRY}") from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].count(b"\n") + 1
        raise UserError(f"line {line} is not valid {encoding}; the file is cut short or mixes encodings") from None


def _detect(data: bytes) -> TextFile:
    # Imported here so that only reading a text file pays for it.
    from charset_normalizer import from_bytes

    match = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=_MOST_NOISE, chunk_size=_SAMPLE_SIZE, preemptive_behaviour=False
    ).best()
    if match is None:
        raise UserError(
            "its encoding cannot be told: it may be cut short, mix encodings or not be text. "
            f"Save it as UTF-8, or pass --encoding with {_NAMES_TO_TRY}"
        )
    return TextFile(str(match), match.encoding)
