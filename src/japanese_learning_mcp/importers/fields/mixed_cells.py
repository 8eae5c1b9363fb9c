"""Cells that hold several things, such as the back of a Basic card or a line of a textbook's list."""

import re
from typing import NamedTuple

from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import KANA, KANJI, TILDES, bare, count_kana, has_japanese, is_kana

from . import cells

_LETTER = f"[{KANJI}{KANA}{TILDES}・]"
_BRACKET = "[(（【\\[［][^()（）【】\\[\\]［］]{1,40}[)）】\\]］]"
# Anki sets a space before each run of kanji that has furigana.
_FURIGANA_SPACE = f" (?=[{KANJI}]{{1,20}}\\[)"
_WORD_THEN_GLOSS = re.compile(f"({_LETTER}(?:{_LETTER}| ?{_BRACKET}|{_FURIGANA_SPACE}){{0,40}}+)\\s+(.+)")
_READING_THEN_GLOSS = re.compile(rf"[【\[(（]?([{KANA}]{{1,40}})(?:[】\])）]|[:：;；]| -)[:： ]*([^\s{KANA}].*)")
_LEADING_READING = re.compile(rf"[【\[(（]?([{KANA}]+)(?:[】\])）][:：\s]*|\s*[\n:：,，;；/-]\s*|\s+|$)(.*)", re.DOTALL)
_TRAILING_READING = re.compile(rf"([^{KANA}]+?)\s*[(（【\n]([{KANA}]{{1,40}})[)）】]?")
_CLOSING_SENTENCE = re.compile(r" (?=[^\sA-Za-z]{1,200}[。！？]$)")
_SENSE_NUMBER = re.compile(r"[①-⑳]|\(?\d+[.)、]")
_LONGEST_LINE = 500


class Back(NamedTuple):
    reading: str
    meaning: str
    example: str
    translation: str


def split_word(cell: str) -> tuple[str, str]:
    """The Japanese that a cell opens with, and what else follows. A cell of one thing has nothing else."""
    first, _, below = cell.partition("\n")
    if not has_japanese(first) or all(map(is_kana, cell.split())):
        return cell, ""
    found = _READING_THEN_GLOSS.fullmatch(first) or _WORD_THEN_GLOSS.fullmatch(cells.with_word_set_apart(first))
    is_gloss = found and not found[2].isdigit() and not count_kana(found[2].split()[0])
    if found and (is_gloss or _is_example_of(found[1], found[2])):
        return found[1], f"{found[2]}\n{below}".strip()
    return (first, below) if language_of(first) != "en" and not cells.is_sentence(first) else (cell, "")


def read_back(word: str, text: str, *, is_beside_word: bool, takes_example: bool) -> Back:
    """Tell a meaning from the reading and the example that came with it."""
    if not has_japanese(text):
        return Back("", text, "", "")
    if is_beside_word and any(cells.could_read(word, kana) for kana in (text, text.removesuffix("する"))):
        return Back(text, "", "", "")
    reading, rest = _split_off_reading(word, text)
    lines = rest.split("\n")
    if takes_example and len(lines) == 1 and len(rest) < _LONGEST_LINE:
        lines = _CLOSING_SENTENCE.split(rest, maxsplit=1)
    at = next((index for index, line in enumerate(lines) if _is_example_of(word, line)), None)
    # Among Japanese lines alone, one that holds the word is as likely a sense of its definition.
    if at is None or not takes_example or not (is_beside_word or any(language_of(line) != "ja" for line in lines)):
        return Back(reading, rest, "", "")
    following = lines[at + 1] if at + 1 < len(lines) and (at > 0 or is_beside_word) else ""
    is_translated = bool(following) and not count_kana(following) and not _SENSE_NUMBER.match(following)
    meaning = [*lines[:at], *lines[at + 1 + is_translated :]]
    return Back(reading, "\n".join(meaning), lines[at], following if is_translated else "")


def read_definition(word: str, text: str) -> Back:
    """A column that is named as the meaning is kept as written, apart from a reading that opens it."""
    found = _LEADING_READING.fullmatch(text)
    if found and found[2] and _reads(word, found[1], found[2]) and not count_kana(found[2][:10]):
        return Back(found[1], found[2], "", "")
    return Back("", text, "", "")


def quotes(word: str, text: str) -> bool:
    """Whether Japanese text repeats a word, perhaps inflected."""
    word = bare(word)
    is_japanese = count_kana(text) > 0 and language_of(text) == "ja"
    return is_japanese and (word[:-1] or word) in cells.without_furigana(text)


def _is_example_of(word: str, line: str) -> bool:
    return cells.ends_like_a_sentence(line) and quotes(word, line)


def _split_off_reading(word: str, text: str) -> tuple[str, str]:
    head, rest = split_word(text)
    repeated = cells.read_word(head)
    if repeated.expression != word:
        return _split_off_kana(word, text)
    reading, rest = (repeated.reading, rest) if repeated.reading else _split_off_kana(word, rest)
    # Bare kanji may be the word again, or its Chinese meaning.
    return (reading, rest) if reading or count_kana(word) else ("", text)


def _split_off_kana(word: str, text: str) -> tuple[str, str]:
    found = _LEADING_READING.fullmatch(text)
    if found and is_kana(word) and text.split()[0].strip("()（）【】:：") == word:
        return "", found[2]
    if found and _reads(word, found[1], found[2]):
        return found[1], found[2]
    found = _TRAILING_READING.fullmatch(text) if len(text) < _LONGEST_LINE else None
    return (found[2], found[1].strip()) if found and cells.is_known_reading(word, found[2]) else ("", text)


def _reads(word: str, kana: str, rest: str) -> bool:
    # Kana on its own, or before more Japanese, may as well be a definition.
    is_before_a_gloss = bool(rest) and not count_kana(rest.split()[0][:10])
    return cells.could_read(word, kana) and (is_before_a_gloss or cells.is_known_reading(word, kana))
