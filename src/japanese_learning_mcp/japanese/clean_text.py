"""Text as it is met in e-books, cards, scans and PDFs, made into the text that its author wrote."""

import html
import re
import unicodedata
from typing import NamedTuple

from . import aozora, chinese, furigana, line_breaks, spaces
from .radicals import plain_radicals

_LINE_END = re.compile("\r*\n|[\r\x0b\x0c\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f]")
_HALF_WIDTH_OR_VERTICAL = re.compile("[｡-ﾟ\ufe10-\ufe12\ufe41-\ufe44]+")
_HALF_WIDTH = {ord(unicodedata.normalize("NFKC", chr(code))): code for code in range(ord("｡"), ord("ﾟ") + 1)}
_ATTRIBUTES = r"(?:[\s/][^<>]{0,500})?"
_LINE_TAG = re.compile(rf"<br{_ATTRIBUTES}>", re.I)
_BLOCK_TAG = re.compile(rf"</?(?:p|div|li|tr|td|h[1-6]){_ATTRIBUTES}>", re.I)
_INLINE_TAG = re.compile(rf"</?(?:a|b|i|u|s|em|strong|span|font|mark){_ATTRIBUTES}>", re.I)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#[xX][0-9a-fA-F]{1,5});")


class CleanText(NamedTuple):
    text: str
    # How many lines were Chinese, or partly so.
    chinese_lines: int


def clean(text: str) -> CleanText:
    """Without readings, markup, editors' notes and Chinese translations, and with broken words joined."""
    text = furigana.without_furigana(aozora.without_notes(plain_characters(text)))
    text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n\n", _LINE_TAG.sub("\n", text)))
    lines = [spaces.without_false_spaces(line.strip(" ").rstrip()) for line in text.split("\n")]
    lines = line_breaks.unwrapped(lines).split("\n")
    kept = list(map(chinese.without_chinese, lines))
    changed = sum(line != rest for line, rest in zip(lines, kept, strict=True))
    return CleanText("\n".join(kept), changed)


def plain_characters(text: str) -> str:
    """Each character in its ordinary form, and none that cannot be seen."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", with_plain_line_ends(text)))
    text = _HALF_WIDTH_OR_VERTICAL.sub(lambda run: unicodedata.normalize("NFKC", run[0]), plain_radicals(text))
    return unicodedata.normalize("NFC", text)


def with_plain_line_ends(text: str) -> str:
    """With `\\n` for each kind of line end."""
    return _LINE_END.sub("\n", re.sub("\r{3,}", "\r\r", text))


def in_width_of(original: str, word: str) -> str:
    """A word of the clean text, in half-width kana if the original has it only so."""
    narrow = unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).translate(_HALF_WIDTH))
    if word not in original and narrow in original:
        return narrow
    return word
