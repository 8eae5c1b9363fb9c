"""What a sample of a column shows about it."""

import re
import string
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

from japanese_learning_mcp.importers.parsed import Table
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import (
    bare,
    count_kana,
    has_japanese,
    is_kana,
    kanji_in,
    reading_alternatives,
)

from . import cells, headers, mixed_cells
from .markup import plain_text

_SAMPLE_ROWS = 300
_BOOKKEEPING = re.compile(
    r"(?![=+@])[\d\W_⓪①-⑳]*|\d[\d\-/:.T Z+]*|https?://\S+|第?\d+[課课章]|(?:lesson|unit|l) ?\d+", re.IGNORECASE
)
_PART_OF_SPEECH = re.compile(
    r"(?=.*[^\W\d])(?:[\W\d]|[自他]|名|[動动]|形容?|副|[詞词]|[一五]段|サ[変变]|[いなイナ]形|接[続续]|感|助|代|[連连]体"
    r"|noun|verb|adjective|adverb|adj|adv|na|\b[nv]\b|\bi(?=\W+adj)|v[ti]\b"
    r"|(?:ichidan|godan|suru|irregular|irr|(?:in)?transitive|r?u)(?=\W+v))++",
    re.IGNORECASE,
)


class Column:
    """One column of a table, judged by its name and by an even sample of its cells."""

    def __init__(self, table: Table, index: int) -> None:
        self.index = index
        self.name = table.headers[index] if table.headers and index < len(table.headers) else ""
        self.role, self.rank = headers.role_of(self.name)
        self.sample = _sample(table, index)
        splits = [mixed_cells.split_word(cell) for cell in self.sample]
        # Whether most cells hold something more after the Japanese that they open with.
        self.is_mixed = most(bool(split.rest) for split in splits if split.opening)
        # For each cell, the lines that may be its meaning.
        self.glosses = [(split.rest or split.opening).split("\n") for split in splits]
        if self.is_mixed:
            # Such a column is judged by its openings.
            self.sample = [split.opening for split in splits]

    @property
    def label(self) -> str:
        """Its name or else its number, as --map takes it."""
        return self.name or str(self.index + 1)

    def share(self, test: Callable[[str], object]) -> float:
        """The share of the filled cells that pass a test, from 0 to 1."""
        filled = list(filter(None, self.sample))
        if not filled:
            return 0.0
        return len(list(filter(test, filled))) / len(filled)

    def mostly(self, test: Callable[[str], object]) -> bool:
        """Whether more than half of the filled cells pass a test."""
        return self.share(test) > 0.5

    @property
    def is_empty(self) -> bool:
        return not any(self.sample)

    @cached_property
    def holds_kana(self) -> bool:
        return self.share(_is_kana_only) >= 0.8

    @cached_property
    def holds_readings(self) -> bool:
        """As kana or as furigana."""
        return self.mostly(_gives_a_reading)

    @cached_property
    def holds_single_kanji(self) -> bool:
        return self.share(_is_single_kanji) >= 0.9

    @cached_property
    def holds_sentences(self) -> bool:
        """Japanese ones."""
        return self.mostly(_is_sentence)

    @cached_property
    def holds_translations(self) -> bool:
        """Sentences in another language."""
        return self.mostly(_is_foreign_sentence)

    @cached_property
    def holds_japanese(self) -> bool:
        """Or Chinese, which the characters alone do not rule out."""
        return self.share(_may_be_japanese) >= 0.5

    @cached_property
    def language(self) -> str:
        """That of a column of meanings or translations: en or zh."""
        return "en" if self.mostly(_is_english) else "zh"

    @cached_property
    def is_bookkeeping(self) -> bool:
        """Whether it is empty, says the same in every row, or holds numbers, dates, links, word classes or ids."""
        distinct = len(set(self.sample))
        # A few words in a row may well share their meaning, but that is seldom the first column.
        fewest_repeats = 4 if self.index else 2
        is_one_value = distinct == 1 and len(self.sample) >= fewest_repeats and not self.holds_japanese
        return (
            self.is_empty
            or is_one_value
            or self.share(_BOOKKEEPING.fullmatch) >= 0.8
            or self.share(_is_word_class) >= 0.8
            or (distinct == len(self.sample) and self.share(_is_identifier) == 1)
        )

    @property
    def is_unexplained(self) -> bool:
        """Whether only its content can say what it holds, once the named columns are taken."""
        return self.role in (headers.UNTELLING, "expression") and not self.is_bookkeeping


def _sample(table: Table, index: int) -> list[str]:
    step = len(table.lines) // _SAMPLE_ROWS + 1
    sample = []
    for line in table.lines[::step]:
        cell = line.cell(index)[:2_000]
        if table.from_anki:
            cell = plain_text(cell, has_html=table.has_html)
        if cells.PLACEHOLDER.fullmatch(cell):
            cell = ""
        sample.append(cell)
    return sample


def most(outcomes: Iterable[bool]) -> bool:
    """Whether more than half are true."""
    counts = Counter(outcomes)
    return counts[True] > counts[False]


def _is_kana_only(cell: str) -> bool:
    readings = reading_alternatives(cells.without_marks(cell).rstrip(string.digits))
    return is_kana("".join(readings))


def _gives_a_reading(cell: str) -> bool:
    return is_kana("".join(reading_alternatives(cells.reading_of(cell))))


def _is_single_kanji(cell: str) -> bool:
    return len(cell) == 1 and bool(kanji_in(cell))


def _is_sentence(cell: str) -> bool:
    return cells.is_sentence(cells.without_furigana(cell))


def _is_foreign_sentence(cell: str) -> bool:
    return cell.endswith(tuple(".!?。！？")) and not count_kana(cell)


def _may_be_japanese(cell: str) -> bool:
    return has_japanese(cell) and not _is_english(bare(cell))


def _is_english(cell: str) -> bool:
    return language_of(cell) == "en"


def _is_word_class(cell: str) -> bool:
    return len(cell) < 30 and bool(_PART_OF_SPEECH.fullmatch(cell))


def _is_identifier(cell: str) -> bool:
    return bool(re.fullmatch(r"(?=.*\d)[!-~]{6,}", cell)) and not cells.level_in(cell)
