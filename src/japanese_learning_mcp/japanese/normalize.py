"""The forms in which expressions and readings are compared."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, wraps
from itertools import product
from typing import TypeVar

from .radicals import plain_radicals
from .romaji import kana_readings

T = TypeVar("T")

KANJI = "々〆\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "ぁ-ゖゝゞァ-ヺーヽヾｦ-ﾟ"
TILDES = "~～〜∼⁓〰"

_TO_TILDE = dict.fromkeys(map(ord, TILDES), "~")
_TO_HIRAGANA = {code: code - 0x60 for code in (*range(0x30A1, 0x30F7), 0x30FD, 0x30FE)}
_INVISIBLE = dict.fromkeys(
    (0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF, *range(0xFE00, 0xFE0E), *range(0xE0100, 0xE01F0))
)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】|〔[^〔〕]*〕|〈[^〈〉]*〉")
_OPTIONAL_PARTICLE = re.compile(r"\(([にてのとではもがを])\)")
_GAP = re.compile(r"(?:~|\.{3,}|[○〇◯]{2,})+")
_KANJI = re.compile(f"[{KANJI}]")
_KANA = re.compile(f"[{KANA}]")
_ONLY_KANA = re.compile(f"[{KANA}]+")
# Most words are nothing else, and no rule here but the one about katakana changes them.
_PLAIN_JAPANESE = re.compile("[々\u4e00-\u9fffぁ-ゖァ-ヺー]+")
_PLAIN_READING = re.compile("[ぁ-ゖー]+")
_LONGEST_CACHED = 24
_EDGE_PUNCTUATION = " ~。、.,!?「」『』\"'“”"


def _cached_for_words(function: Callable[[str], T]) -> Callable[[str], T]:
    """The same few words are folded over and over, while long texts would only fill the cache."""
    cached = lru_cache(maxsize=16_384)(function)

    @wraps(function)
    def cached_if_short(text: str) -> T:
        if len(text) <= _LONGEST_CACHED:
            return cached(text)
        return function(text)

    return cached_if_short


def _in_standard_characters(text: str) -> str:
    if text.isascii() or _PLAIN_JAPANESE.fullmatch(text):
        return text
    return unicodedata.normalize("NFKC", text.translate(_INVISIBLE)).translate(_TO_TILDE)


@_cached_for_words
def normalize_expression(expression: str) -> str:
    """The identity of an item. It removes only differences that nobody can see or means."""
    text = _in_standard_characters(expression)
    return " ".join(text.split()).lstrip("~ ")


def to_hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


@_cached_for_words
def fold(text: str) -> str:
    """Text without its width, letter case, kana script or layout, and with kanji for radicals."""
    if text.isascii():
        return " ".join(text.lower().split())
    if _PLAIN_JAPANESE.fullmatch(text):
        return to_hiragana(text)
    text = _in_standard_characters(plain_radicals(text))
    return " ".join(to_hiragana(text.casefold()).split())


@_cached_for_words
def bare(expression: str) -> str:
    """An expression as running text would show it: no label, spaces or outer tildes. Inner gaps become `~`."""
    if _PLAIN_JAPANESE.fullmatch(expression):
        return expression
    text = normalize_expression(plain_radicals(expression))
    unlabelled = _GAP.sub("~", _BRACKETED.sub("", text).replace(" ", ""))
    return unlabelled.strip(_EDGE_PUNCTUATION) or text


def spelling_key(expression: str) -> str:
    """The form in which a spelling is filed and looked up."""
    return fold(bare(expression))


@_cached_for_words
def spellings_in(expression: str) -> tuple[str, ...]:
    """The bare spellings of an expression that may list several, as `在る; 有る` and `ゆえ(に)` do."""
    if _PLAIN_JAPANESE.fullmatch(expression):
        return (expression,)
    with_optional = _OPTIONAL_PARTICLE.sub(r"\1", normalize_expression(plain_radicals(expression)))
    spellings = []
    for text in (bare(expression), bare(with_optional)):
        for part in text.split(";"):
            spelling = part.strip("~")
            if spelling:
                spellings.append(spelling)
    return tuple(dict.fromkeys(spellings))


def reading_alternatives(reading: str | None) -> frozenset[str]:
    """Each reading that a field lists, folded and without its labels or separators."""
    return _alternatives(reading or "")


@_cached_for_words
def _alternatives(reading: str) -> frozenset[str]:
    if _PLAIN_READING.fullmatch(reading):
        return frozenset([reading])
    readings = set()
    for part in re.split("[;、/,]", _BRACKETED.sub("", fold(reading))):
        written = re.sub(r"[~ ・.\-]", "", part)
        if written:
            readings.add(written)
            # A reading saved as keiken must not make けいけん a second word.
            readings.update(kana_readings(written))
    return frozenset(readings)


def share_a_reading(first: str | None, second: str | None) -> bool:
    """Whether two reading fields list the same reading, with or without a final する."""
    pairs = product(reading_alternatives(first), reading_alternatives(second))
    return any(ours in (theirs, theirs + "する") or theirs == ours + "する" for ours, theirs in pairs)


def readings_conflict(first: str | None, second: str | None) -> bool:
    """Whether two reading fields tell of different words. An empty one conflicts with nothing."""
    both_known = bool(reading_alternatives(first) and reading_alternatives(second))
    return both_known and not share_a_reading(first, second)


def starts_with_tilde(expression: str) -> bool:
    return expression.lstrip().startswith(tuple(TILDES))


@_cached_for_words
def kanji_in(text: str) -> str:
    return "".join(_KANJI.findall(text))


def count_kana(text: str) -> int:
    return len(_KANA.findall(text))


def is_kana(text: str) -> bool:
    """Whether the text is kana and nothing else."""
    return _ONLY_KANA.fullmatch(text) is not None


def has_japanese(text: str) -> bool:
    """Whether it holds any kana or kanji, as Chinese also does."""
    return bool(_KANA.search(text) or _KANJI.search(text))
