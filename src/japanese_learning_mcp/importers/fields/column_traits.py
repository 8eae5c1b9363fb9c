"""What a sample of a column shows about it, alone and beside another."""

import re
import string
from collections.abc import Callable
from functools import cached_property

from japanese_learning_mcp.importers.parsed import Table
from japanese_learning_mcp.japanese import dictionary, romaji
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import (
    bare,
    count_kana,
    fold,
    has_japanese,
    is_kana,
    kanji_in,
    reading_alternatives,
)

from . import cells, headers, mixed_cells
from .markup import plain_text

_SAMPLE_ROWS = 300
_LONGEST_USUAL_WORD = 6
_FEWEST_TO_OVERRULE = 3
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
    def __init__(self, table: Table, index: int) -> None:
        self.index = index
        self.name = table.headers[index] if table.headers and index < len(table.headers) else ""
        step = len(table.lines) // _SAMPLE_ROWS + 1
        raw = [line.cells[index][:2_000] if index < len(line.cells) else "" for line in table.lines[::step]]
        self.sample = [plain_text(cell, has_html=table.has_html) for cell in raw] if table.from_anki else raw
        self.sample = ["" if cells.PLACEHOLDER.fullmatch(cell) else cell for cell in self.sample]
        parts = list(map(mixed_cells.split_word, self.sample))
        self.is_mixed = _most([bool(rest) for opening, rest in parts if opening])
        self.glosses = [(rest or opening).split("\n") for opening, rest in parts]
        if self.is_mixed:
            # Such a column is judged by the Japanese that its cells open with.
            self.sample = [opening for opening, _ in parts]
        self.role, self.rank = headers.role_of(self.name) or (headers.UNTELLING, 0)

    @property
    def label(self) -> str:
        return self.name or str(self.index + 1)

    def share(self, test: Callable[[str], object]) -> float:
        filled = list(filter(None, self.sample))
        return sum(bool(test(cell)) for cell in filled) / len(filled) if filled else 0.0

    def mostly(self, test: Callable[[str], object]) -> bool:
        return self.share(test) > 0.5

    @cached_property
    def holds_kana(self) -> bool:
        return (
            self.share(
                lambda cell: is_kana("".join(reading_alternatives(cells.without_marks(cell).rstrip(string.digits))))
            )
            >= 0.8
        )

    @cached_property
    def holds_readings(self) -> bool:
        return self.mostly(lambda cell: is_kana("".join(reading_alternatives(cells.reading_of(cell)))))

    @cached_property
    def holds_single_kanji(self) -> bool:
        return self.share(lambda cell: len(cell) == 1 and kanji_in(cell)) >= 0.9

    @cached_property
    def holds_sentences(self) -> bool:
        return self.mostly(lambda cell: cells.is_sentence(cells.without_furigana(cell)))

    @cached_property
    def language(self) -> str:
        return "en" if self.mostly(lambda cell: language_of(cell) == "en") else "zh"

    @cached_property
    def holds_translations(self) -> bool:
        return self.mostly(lambda cell: cell.endswith(tuple(".!?。！？")) and not count_kana(cell))

    @cached_property
    def holds_japanese(self) -> bool:
        return self.share(lambda cell: has_japanese(cell) and language_of(bare(cell)) != "en") >= 0.5

    @cached_property
    def is_bookkeeping(self) -> bool:
        is_one_value = (
            len(self.sample) > (3 if self.index else 1) and len(set(self.sample)) == 1 and not self.holds_japanese
        )
        return (
            not any(self.sample)
            or is_one_value
            or self.share(_BOOKKEEPING.fullmatch) >= 0.8
            or self._names_word_classes
            or (len(set(self.sample)) == len(self.sample) and self.share(_is_identifier) == 1)
        )

    @property
    def is_unexplained(self) -> bool:
        """Whether only its content can say what it holds, once the named columns are taken."""
        return self.role in (headers.UNTELLING, "expression") and not self.is_bookkeeping

    @property
    def _names_word_classes(self) -> bool:
        return self.share(lambda cell: len(cell) < 30 and _PART_OF_SPEECH.fullmatch(cell)) >= 0.8


def _is_identifier(cell: str) -> bool:
    return bool(re.fullmatch(r"(?=.*\d)[!-~]{6,}", cell)) and not cells.level_in(cell)


def _pairs(first: Column, second: Column) -> list[tuple[str, str]]:
    return [(a, b) for a, b in zip(first.sample, second.sample, strict=True) if a and b]


def _most(outcomes: list[bool]) -> bool:
    return 2 * sum(outcomes) > len(outcomes)


def reads(word: Column, column: Column) -> bool:
    pairs = [
        (cells.read_word(a, b).expression, re.split("[;、,/ ]", cells.reading_of(b))[0])
        for a, b in _pairs(word, column)
    ]
    listed = [(a, b) for a, b in pairs if not is_kana(a) and dictionary.is_dictionary_form(a) and len(a) > 1]
    # Any kana fits a word of bare kanji, a definition too.
    if len(listed) >= _FEWEST_TO_OVERRULE and not any(cells.is_known_reading(a, b) for a, b in listed):
        return False
    return not pairs or _most([fold(bare(a)) == fold(bare(b)) or cells.could_read(a, b) for a, b in pairs])


def spells(word: Column, column: Column) -> bool:
    """Whether a column gives the kanji of the words that are written in kana."""
    return _most([cells.could_read(b, cells.reading_of(a)) for a, b in _pairs(word, column)])


def quotes(word: Column, column: Column) -> bool:
    """Whether a column repeats the word among kana, as an example or a furigana copy does."""
    pairs = _pairs(word, column)
    is_one_thing = not column.is_mixed and not column.mostly(lambda cell: "\n" in cell)
    return is_one_thing and _most([mixed_cells.quotes(cells.read_word(a).expression, b) for a, b in pairs])


def extends(word: Column, column: Column) -> bool:
    """Whether a column holds phrases made with the word."""
    pairs = [(a, cells.without_furigana(b)) for a, b in _pairs(word, column)]
    return quotes(word, column) and _most(
        [a in b and len(b) > len(a) + 1 and not cells.read_word(b).reading for a, b in pairs]
    )


def adds_nothing(word: Column, column: Column) -> bool:
    """Whether leaving a column out is not worth a mention."""
    is_second_reading = column.role == "reading" and column.holds_readings
    if column.role == "jlpt_level":
        return not any(column.sample)
    return column.role == headers.IGNORED or column.is_bookkeeping or is_second_reading or quotes(word, column)


def is_romaji_of(reading: Column, column: Column) -> bool:
    def sounds_alike(japanese: str, letters: str) -> bool:
        sounds = set(map(romaji.short_sound, romaji.kana_readings(letters)))
        readings = dictionary.likely_readings(fold(cells.reading_of(japanese))) if sounds else ()
        return not sounds.isdisjoint(map(romaji.short_sound, readings))

    return _most([sounds_alike(*pair) for pair in _pairs(reading, column)])


def _is_word(text: str) -> bool:
    return not is_kana(text) and (dictionary.is_dictionary_form(bare(text)) or not dictionary.available())


def _may_be_a_definition(cell: str) -> bool:
    text = bare(cell)
    return len(text) > _LONGEST_USUAL_WORD and not is_kana(text) and count_kana(text) > 0 and not _is_word(text)


def repeats(word: Column, column: Column) -> bool:
    return _most([cells.read_word(a).expression == b for a, b in _pairs(word, column)])


def japaneseness(column: Column, readings: Column | None) -> float:
    """Above zero for Japanese words, below it for Chinese ones."""

    def only_japanese(cell: str) -> bool:
        return count_kana(cell) > 0 or any(not character.encode("gb2312", "ignore") for character in kanji_in(cell))

    if column.is_mixed:
        # Its openings may as well be those of definitions, or repeat another column's word with a reading.
        score = column.share(lambda cell: only_japanese(word := cells.read_word(cell).expression) and _is_word(word))
        score += sum(map(cells.is_known_reading, column.sample, (lines[0] for lines in column.glosses))) / len(
            column.sample
        )
    else:
        score = column.share(lambda cell: only_japanese(cell) and not re.search("[a-z]{3}", cell))
        score -= column.share(_may_be_a_definition) / 2
    score -= 2 * column.share(lambda cell: language_of(cell) == "zh")
    if readings and (pairs := _pairs(column, readings)):
        read = [fold(b) in dictionary.likely_readings(fold(bare(a))) for a, b in pairs]
        if column.is_mixed and dictionary.available() and not _most(read):
            return -1
        score += 2 * sum(read) / len(read)
    return score
