"""Deciding which column holds which field: by --map, then by name, then by content."""

import re
from collections.abc import Mapping
from operator import attrgetter

from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.importers.parsed import Table, width_of
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.normalize import count_kana, fold, kanji_in

from . import cells, column_pairs, headers
from .column_traits import Column

MEANINGS = ("meaning", "meaning_zh", "meaning_en", "meaning_ja")
FIELDS = (
    *("expression", "reading", *MEANINGS, "notes", "example", "example_translation", "example_source"),
    *("tags", "jlpt_level", "item_type", "status", "source"),
)
# The indexes of the columns that hold each field.
Layout = dict[str, list[int]]

_CLEAR_LEAD = 0.5
_TRANSLATION_REACH = 3
_COLUMNS_LISTED = 12
_SHORT_LABEL = re.compile(r"[\w :-]{1,30}")


class NoWords(UserError):
    """No column holds Japanese words."""


def sampled(table: Table) -> list[Column]:
    """As many as the header names, or else as the longest row has."""
    width = len(table.headers) if table.headers else width_of(table.lines)
    return [Column(table, index) for index in range(width)]


def choose(table: Table, columns: list[Column], chosen: Mapping[str, str]) -> Layout:
    """Give the columns their fields, beginning with those that --map chose. "expression" is always among them."""
    chooser = _Chooser(table, columns)
    chooser.take_chosen(chosen)
    chooser.take_translation()
    chooser.take_named()
    chooser.prefer_kanji_to_kana()
    chooser.take_word_and_readings()
    chooser.take_the_rest()
    layout = {}
    for field, taken in chooser.taken.items():
        layout[field] = [column.index for column in taken]
    return layout


def find(columns: list[Column], wanted: str) -> Column | None:
    """The column with this name, or else this number."""
    for column in columns:
        if fold(column.name) == fold(wanted):
            return column
    for column in columns:
        if str(column.index + 1) == wanted:
            return column
    return None


def listing(columns: list[Column]) -> str:
    """For a message: the number of each column, with its name or else its first value."""
    parts = []
    for column in columns[:_COLUMNS_LISTED]:
        first_value = next(filter(None, column.sample), "")
        parts.append(f"{column.index + 1} {quote(column.name or first_value[:20])}")
    return ", ".join(parts)


class _Chooser:
    """Each step takes some of the columns that the steps before it left free."""

    def __init__(self, table: Table, columns: list[Column]) -> None:
        self.table = table
        self.columns = columns
        self.free = list(columns)
        self.taken: dict[str, list[Column]] = {}

    def take_chosen(self, chosen: Mapping[str, str]) -> None:
        """The columns that --map names. One that is missing may be in another sheet or note type."""
        for field, wanted in chosen.items():
            if column := find(self.columns, wanted):
                self._take(field, column)

    def take_translation(self) -> None:
        """Sentences in another language translate the example if they follow it, or rival a meaning in that language."""
        examples = [column for column in self.columns if column.role == "example" or column.holds_sentences]
        if not examples or "example_translation" in self.taken or self._free_named("example_translation"):
            return
        example = examples[0]
        translation = self._translation_after(example) or self._translation_among_meanings()
        if not translation:
            return
        others = []
        for column in self.columns:
            if column not in (example, translation) and not column.holds_sentences and not column.is_bookkeeping:
                others.append(column)
        has_word = any(column.role == "expression" or column_pairs.quotes(column, example) for column in others)
        # In a list of sentences it is the meaning itself.
        if has_word and len(others) > 1:
            self._take("example_translation", translation)

    def take_named(self) -> None:
        """For each field the column with the best name, if its content agrees."""
        for column in sorted(self.free, key=attrgetter("rank")):
            field = column.role
            is_second_kanji_reading = field == "reading" and headers.names_kanji_reading(column.name)
            if field in FIELDS and (field not in self.taken or is_second_kanji_reading) and self._fits(field, column):
                self._take(field, column)

    def prefer_kanji_to_kana(self) -> None:
        """With "Word" in kana beside "Kanji", the first is the reading."""
        if "expression" not in self.taken or "reading" in self.taken:
            return
        word = self.taken["expression"][0]
        spelled = [column for column in self._free_named("expression") if column.mostly(kanji_in)]
        if word.role == "expression" and spelled and (word.holds_kana or column_pairs.spells(word, spelled[0])):
            self.taken["reading"] = self.taken.pop("expression")
            self._take("expression", spelled[0])

    def take_word_and_readings(self) -> None:
        """By content, where no name gave them."""
        unnamed = [column for column in self.free if column.is_unexplained]
        plain = [column for column in unnamed if not column.is_mixed]
        kana = [column for column in plain if column.holds_kana]
        if "expression" not in self.taken:
            self._take("expression", self._word_among(unnamed, self.taken.get("reading") or kana))
        if "reading" not in self.taken:
            self._take_readings(kana or self._furigana_among(plain))

    def take_the_rest(self) -> None:
        """Meanings, the example, its translation, notes and levels, by content and place."""
        has_named_meaning = any(field in self.taken for field in MEANINGS)
        for column in list(self.free):
            if column.role == "expression" and column.holds_sentences and "example" not in self.taken:
                self._take("example", column)
            elif column.is_unexplained and (field := self._field_by_content(column, has_named_meaning)):
                self._take(field, column)

    def _take(self, field: str, column: Column) -> None:
        self.taken.setdefault(field, []).append(column)
        if column in self.free:
            self.free.remove(column)

    def _free_named(self, *roles: str) -> list[Column]:
        return [column for column in self.free if column.role in roles]

    def _translation_after(self, example: Column) -> Column | None:
        for column in self._free_named(headers.UNTELLING):
            if 0 < column.index - example.index <= _TRANSLATION_REACH and column.holds_translations:
                return column
        return None

    def _translation_among_meanings(self) -> Column | None:
        named = [column for column in self._free_named(*MEANINGS) if not column.is_empty]
        languages_of_meanings = {column.language for column in named if not column.holds_translations}
        for column in named:
            if column.holds_translations and column.language in languages_of_meanings:
                return column
        return None

    def _fits(self, field: str, column: Column) -> bool:
        if field == "expression":
            if not column.holds_japanese or column.mostly(cells.is_chinese):
                return False
            has_words = any(rival.holds_japanese and not rival.holds_sentences for rival in self._free_named(field))
            return not (column.holds_sentences and has_words)
        if field == "reading":
            has_words = any(other.role == "expression" and not other.holds_sentences for other in self.columns)
            return column.holds_readings and not (column.holds_sentences and has_words)
        if field == "jlpt_level":
            # Under a bare "Level", 1 is as likely a course's first step as the hardest test.
            return column.mostly(cells.level_in if headers.names_jlpt(column.name) else _names_a_level)
        return not column.is_empty

    def _word_among(self, unnamed: list[Column], readings: list[Column]) -> Column:
        """Words with kanji if there are any; else readings, sentences, or kana that share their cells."""
        spelled = [column for column in unnamed if column.holds_japanese and not column.holds_kana]
        if word := self._likeliest([column for column in spelled if not column.holds_sentences], readings):
            return word
        if readings:
            return readings[0]
        for column in spelled + self.taken.get("example", []):
            if column.holds_sentences:
                return column
        for column in unnamed:
            if column.holds_kana and column.is_mixed:
                return column
        raise NoWords(
            "no column holds Japanese words. If one does, name it with --map expression=COLUMN; "
            f"the columns are {listing(self.columns)}"
        )

    def _likeliest(self, candidates: list[Column], readings: list[Column]) -> Column | None:
        first_reading = readings[0] if readings else None
        scores = {}
        for position, column in enumerate(candidates):
            if not any(column_pairs.extends(earlier, column) for earlier in candidates[:position]):
                scores[column] = column_pairs.japaneseness(column, first_reading)
        best = max(scores.values(), default=-1.0)
        if best < 0 or (best == 0 and readings and dictionary.available()):
            return None
        close = [column for column, score in scores.items() if score > best - _CLEAR_LEAD]
        is_tie = len(close) > 1 and all(scores[column] == best and not column.share(count_kana) for column in close)
        if is_tie and not self.table.from_anki:
            first = close[0].label
            second = close[1].label
            raise UserError(
                f"columns {first} and {second} could each be the Japanese word or its Chinese meaning. "
                f"Pass --map expression={first} or --map expression={second}"
            )
        return min(close, key=attrgetter("is_mixed"))

    def _furigana_among(self, plain: list[Column]) -> list[Column]:
        word = self.taken["expression"][0]
        return [column for column in plain if column.holds_readings and column.holds_sentences == word.holds_sentences]

    def _take_readings(self, candidates: list[Column]) -> None:
        word = self.taken["expression"][0]
        for column in candidates:
            if column in self.free and column_pairs.reads(word, column):
                self._take("reading", column)
                # A kanji list has one column for each kind of reading.
                if not word.holds_single_kanji:
                    return

    def _field_by_content(self, column: Column, has_named_meaning: bool) -> str | None:
        word = self.taken["expression"][0]
        if column.mostly(_names_a_level) and column.mostly(_SHORT_LABEL.fullmatch):
            return "tags" if column.share(lambda cell: " " in cell) else "jlpt_level"
        if column_pairs.quotes(word, column):
            is_example = column.holds_sentences or column.mostly(_has_a_particle)
            return "example" if is_example and "example" not in self.taken else None
        if word.is_mixed and column_pairs.repeats(word, column):
            return None
        if not column.is_mixed and column_pairs.is_romaji_of(self.taken.get("reading", [word])[0], column):
            return None
        return self._field_by_place(column, has_named_meaning)

    def _field_by_place(self, column: Column, has_named_meaning: bool) -> str | None:
        meanings = self.taken.get("meaning", [])
        if not meanings and not has_named_meaning:
            return "meaning"
        if any(column.index == example.index + 1 for example in self.taken.get("example", ())):
            return None if "example_translation" in self.taken or column.holds_sentences else "example_translation"
        if not has_named_meaning and column.index == meanings[-1].index + 1 and not column.mostly(count_kana):
            return "meaning"
        return None if self.table.from_anki or column.name else "notes"


def _names_a_level(cell: str) -> bool:
    return cells.easiest_level([cell]) is not None


def _has_a_particle(cell: str) -> bool:
    return bool(re.search("[をがはにで]..", cells.without_furigana(cell)))
