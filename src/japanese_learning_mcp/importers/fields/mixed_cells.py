"""Cells that hold several things, such as the back of a Basic card or a line of a textbook's list."""

import re
from typing import NamedTuple

from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import KANA, KANJI, TILDES, count_kana, has_japanese, is_kana

from . import cells, labels

_LETTER = f"[{KANJI}{KANA}{TILDES}・]"
_BRACKET = "[(（【\\[［][^()（）【】\\[\\]［］]{1,40}[)）】\\]］]"
# Anki sets a space before each run of kanji that has furigana.
_FURIGANA_SPACE = f" (?=[{KANJI}]{{1,20}}\\[)"
_WORD_THEN_GLOSS = re.compile(f"({_LETTER}(?>{_LETTER}| ?{_BRACKET}|{_FURIGANA_SPACE}){{0,40}}+)\\s+(.+)")
_READING_THEN_GLOSS = re.compile(rf"[【\[(（]?([{KANA}]{{1,40}})(?:[】\])）]|[:：;；]| -)[:： ]*([^\s{KANA}].*)")
_LEADING_READING = re.compile(
    rf"[【\[(（]?([{KANA}]+)[\d⓪①-⑳]*(?:[】\])）][:：\s]*(?:[-–—=→]+\s+)?|\s*[\n:：,，;；/-]\s*|\s+|$)(.*)", re.DOTALL
)
_TRAILING_READING = re.compile(rf"([^{KANA}]+?)\s*[(（【\n ]([{KANA}]{{1,40}})[)）】]?")
_CLOSING_SENTENCE = re.compile(r" (?=[^\sA-Za-z]{1,200}[。！？]$)")
_SENSE_NUMBER = re.compile(r"[①-⑳]|\(?\d+[.)、]")
_LONGEST_LINE = 500


class Back(NamedTuple):
    """What the back of a card says about a word. A part that it lacks is empty."""

    reading: str = ""
    meaning: str = ""
    example: str = ""
    translation: str = ""


class Split(NamedTuple):
    """A text cut in two. Either part may be empty."""

    opening: str
    rest: str


def split_word(cell: str) -> Split:
    """The Japanese that a cell opens with, and what else follows. A cell of one thing has nothing else."""
    first, _, below = cell.partition("\n")
    if not has_japanese(first) or all(map(is_kana, cell.split())):
        return Split(cell, "")
    found = _READING_THEN_GLOSS.fullmatch(first) or _WORD_THEN_GLOSS.fullmatch(cells.with_word_set_apart(first))
    if found:
        word, after = found.groups()
        is_gloss = not after.isdigit() and not count_kana(after.split()[0])
        if is_gloss or _is_example_of(word, after):
            return Split(word, f"{after}\n{below}".strip())
    if language_of(first) == "en" or cells.is_sentence(first):
        return Split(cell, "")
    return Split(first, below)


def read_back(word: str, text: str, *, is_beside_word: bool, takes_example: bool) -> Back:
    """Tell a meaning from the reading and the example that came with it."""
    if not has_japanese(text):
        return Back(meaning=text)
    if is_beside_word and (cells.could_read(word, text) or cells.could_read(word, text.removesuffix("する"))):
        return Back(reading=text)
    reading, rest = _split_off_reading(word, text)
    if reading:
        rest = _without_word_class(rest)
    if not takes_example:
        return Back(reading, rest)
    lines = rest.split("\n")
    if len(lines) == 1 and len(rest) < _LONGEST_LINE:
        lines = _CLOSING_SENTENCE.split(rest, maxsplit=1)
    at = next((index for index, line in enumerate(lines) if _is_example_of(word, line)), None)
    # Among Japanese lines alone, one that holds the word is as likely a sense of its definition.
    if at is None or (not is_beside_word and set(map(language_of, lines)) == {"ja"}):
        return Back(reading, rest)
    example = lines.pop(at)
    translation = ""
    # Under an example that opens the back stands the meaning, not a translation.
    if at < len(lines) and (at > 0 or is_beside_word) and _may_translate(lines[at]):
        translation = lines.pop(at)
    return Back(reading, "\n".join(lines), example, translation)


def _without_word_class(gloss: str) -> str:
    """A textbook puts it between the reading and the meaning."""
    first, _, rest = gloss.partition(" ")
    return rest if rest and has_japanese(first) and labels.is_word_class(first) else gloss


def _may_translate(line: str) -> bool:
    return bool(line) and not count_kana(line) and not _SENSE_NUMBER.match(line)


def read_definition(word: str, text: str) -> Back:
    """A column that is named as the meaning is kept as written, apart from a reading that opens it."""
    if found := _LEADING_READING.fullmatch(text):
        kana, rest = found.groups()
        if rest and _reads(word, kana, rest) and not count_kana(rest[:10]):
            return Back(kana, rest)
    return Back(meaning=text)


def _is_example_of(word: str, line: str) -> bool:
    return cells.ends_like_a_sentence(line) and cells.quotes(word, line)


def _split_off_reading(word: str, text: str) -> Split:
    """The word's reading if the text gives it, and the rest without the word if the text repeats that."""
    opening, rest = split_word(text)
    repeated = cells.read_word(opening)
    if repeated.expression != word:
        return _split_off_kana(word, text)
    if repeated.reading:
        return Split(repeated.reading, rest)
    reading, rest = _split_off_kana(word, rest)
    if reading or count_kana(word):
        return Split(reading, rest)
    # Bare kanji may be the word again, or its Chinese meaning.
    return Split("", text)


def _split_off_kana(word: str, text: str) -> Split:
    if leading := _LEADING_READING.fullmatch(text):
        kana, rest = leading.groups()
        if is_kana(word) and text.split()[0].strip("()（）【】:：") == word:
            return Split("", rest)
        if _reads(word, kana, rest):
            return Split(kana, rest)
    if len(text) < _LONGEST_LINE and (trailing := _TRAILING_READING.fullmatch(text)):
        rest, kana = trailing.groups()
        if cells.is_known_reading(word, kana):
            return Split(kana, rest.strip())
    return Split("", text)


def _reads(word: str, kana: str, rest: str) -> bool:
    # Kana on its own, or before more Japanese, may as well be a definition.
    is_before_a_gloss = bool(rest) and not count_kana(rest.split()[0][:10])
    return cells.could_read(word, kana) and (is_before_a_gloss or cells.is_known_reading(word, kana))
