"""Deciding which column holds which field: by --map, then by name, then by content."""

import re
from collections.abc import Mapping

from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.importers.parsed import Table
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import count_kana, fold, kanji_in

from . import cells, headers
from . import column_traits as traits
from .column_traits import Column

MEANINGS = ("meaning", "meaning_zh", "meaning_en", "meaning_ja")
FIELDS = (
    *("expression", "reading", *MEANINGS, "notes", "example", "example_translation", "example_source"),
    *("tags", "jlpt_level", "item_type", "status", "source"),
)
Layout = dict[str, list[int]]

_CLEAR_LEAD = 0.5
_TRANSLATION_REACH = 3


class NoWords(UserError):
    """No column holds Japanese words."""


def choose(table: Table, chosen: Mapping[str, str]) -> tuple[Layout, list[Column]]:
    width = max([len(table.headers or ()), *(len(line.cells) for line in table.lines)])
    columns = [Column(table, index) for index in range(len(table.headers) if table.headers else width)]
    chooser = _Chooser(table, columns)
    chooser.take_chosen(chosen)
    chooser.take_translation()
    chooser.take_named()
    chooser.take_word()
    chooser.take_the_rest()
    return {field: [column.index for column in taken] for field, taken in chooser.taken.items()}, columns


def find(columns: list[Column], wanted: str) -> Column | None:
    """The column with this name, or else this number."""
    named = [column for column in columns if fold(column.name) == fold(wanted)]
    return next(iter(named or [column for column in columns if str(column.index + 1) == wanted]), None)


def listing(columns: list[Column]) -> str:
    return ", ".join(f"{c.index + 1} {quote(c.name or next(filter(None, c.sample), '')[:20])}" for c in columns[:12])


class _Chooser:
    def __init__(self, table: Table, columns: list[Column]) -> None:
        self.table, self.columns, self.free = table, columns, list(columns)
        self.taken: dict[str, list[Column]] = {}

    def take(self, field: str, column: Column) -> None:
        self.taken.setdefault(field, []).append(column)
        if column in self.free:
            self.free.remove(column)

    def take_chosen(self, chosen: Mapping[str, str]) -> None:
        for field, wanted in chosen.items():
            # Another sheet or note type may be the one that has it.
            if column := find(self.columns, wanted):
                self.take(field, column)

    def take_translation(self) -> None:
        """Sentences in another language translate the example if they follow it, or rival a meaning in that language."""
        example = next((c for c in self.columns if c.role == "example" or c.holds_sentences), None)
        if example is None or "example_translation" in {*self.taken, *(c.role for c in self.free)}:
            return
        near = [
            c for c in self.free if 0 < c.index - example.index <= _TRANSLATION_REACH and c.role == headers.UNTELLING
        ]
        named = [c for c in self.free if c.role in MEANINGS and any(c.sample)]
        rivals = [c for c in named if any(c.language == o.language and not o.holds_translations for o in named)]
        found = next((c for c in (*near, *rivals) if c.holds_translations), None)
        others = [c for c in self.columns if c not in (example, found) and not (c.holds_sentences or c.is_bookkeeping)]
        # In a list of sentences it is the meaning itself.
        if found and len(others) > 1 and any(c.role == "expression" or traits.quotes(c, example) for c in others):
            self.take("example_translation", found)

    def take_named(self) -> None:
        for column in sorted(self.free, key=lambda column: column.rank):
            field = column.role
            is_second_kanji_reading = field == "reading" and headers.names_kanji_reading(column.name)
            if field in FIELDS and (field not in self.taken or is_second_kanji_reading) and self._fits(field, column):
                self.take(field, column)
        word = self.taken.get("expression", [None])[0]
        spelled = [column for column in self.free if column.role == "expression" and column.mostly(kanji_in)]
        is_kana_word = (
            word and word.role == "expression" and spelled and (word.holds_kana or traits.spells(word, spelled[0]))
        )
        if is_kana_word and "reading" not in self.taken:
            # "Word" in kana beside "Kanji": the first is the reading.
            self.taken["reading"] = self.taken.pop("expression")
            self.take("expression", spelled[0])

    def _fits(self, field: str, column: Column) -> bool:
        if field == "expression":
            rivals = [c for c in self.free if c.role == "expression" and c.holds_japanese and not c.holds_sentences]
            is_chinese = column.mostly(lambda cell: language_of(cell) == "zh")
            return column.holds_japanese and not is_chinese and not (column.holds_sentences and rivals)
        if field == "reading":
            word = next((c for c in self.columns if c.role == "expression" and not c.holds_sentences), None)
            return column.holds_readings and not (column.holds_sentences and word)
        if field == "jlpt_level":
            # Under a bare "Level", 1 is as likely a course's first step as the hardest test.
            return column.mostly(cells.level_in if headers.names_jlpt(column.name) else _names_a_level)
        return any(column.sample)

    def take_word(self) -> None:
        unnamed = [column for column in self.free if column.is_unexplained]
        kana = [column for column in unnamed if column.holds_kana and not column.is_mixed]
        if "expression" not in self.taken:
            readings = self.taken.get("reading") or kana
            spelled = [column for column in unnamed if column.holds_japanese and not column.holds_kana]
            word = self._likeliest([c for c in spelled if not c.holds_sentences], readings)
            sentences = [column for column in (*spelled, *self.taken.get("example", ())) if column.holds_sentences]
            mixed_kana = [column for column in unnamed if column.holds_kana and column.is_mixed]
            word = word or next(iter([*readings, *sentences, *mixed_kana]), None)
            if word is None:
                raise NoWords(
                    "no column holds Japanese words. If one does, name it with --map expression=COLUMN; "
                    f"the columns are {listing(self.columns)}"
                )
            self.take("expression", word)
        if "reading" not in self.taken:
            word = self.taken["expression"][0]
            plain = [column for column in unnamed if not column.is_mixed]
            furigana = [c for c in plain if c.holds_readings and c.holds_sentences == word.holds_sentences]
            if found := [column for column in kana or furigana if column in self.free and traits.reads(word, column)]:
                # A kanji list has one column for each kind of reading.
                for column in dict.fromkeys(found if word.holds_single_kanji else found[:1]):
                    self.take("reading", column)

    def _likeliest(self, candidates: list[Column], readings: list[Column]) -> Column | None:
        candidates = [c for c in candidates if not any(o.index < c.index and traits.extends(o, c) for o in candidates)]
        scores = {column: traits.japaneseness(column, readings[0] if readings else None) for column in candidates}
        best = max(scores.values(), default=-1.0)
        if best < 0 or (best == 0 and readings and dictionary.available()):
            return None
        close = [column for column in candidates if scores[column] > best - _CLEAR_LEAD]
        without_kana = [column for column in close if not column.share(count_kana)]
        if (
            len(close) > 1
            and without_kana == close
            and len(set(map(scores.get, close))) == 1
            and not self.table.from_anki
        ):
            first, second = close[0].label, close[1].label
            raise UserError(
                f"columns {first} and {second} could each be the Japanese word or its Chinese meaning. "
                f"Pass --map expression={first} or --map expression={second}"
            )
        return min(close, key=lambda column: column.is_mixed)

    def take_the_rest(self) -> None:
        word = self.taken["expression"][0]
        has_named_meaning = any(field in self.taken for field in MEANINGS)
        for column in list(self.free):
            if column.role == "expression" and column.holds_sentences and "example" not in self.taken:
                self.take("example", column)
            elif column.is_unexplained and (field := self._field_by_content(column, word, has_named_meaning)):
                self.take(field, column)

    def _field_by_content(self, column: Column, word: Column, has_named_meaning: bool) -> str | None:
        if column.mostly(_names_a_level) and column.mostly(lambda cell: re.fullmatch(r"[\w :-]{1,30}", cell)):
            return "tags" if column.share(lambda cell: " " in cell) else "jlpt_level"
        if traits.quotes(word, column):
            is_longer = column.mostly(lambda cell: re.search("[をがはにで]..", cells.without_furigana(cell)))
            return "example" if (column.holds_sentences or is_longer) and "example" not in self.taken else None
        if word.is_mixed and traits.repeats(word, column):
            return None
        if not column.is_mixed and traits.is_romaji_of(self.taken.get("reading", [word])[0], column):
            return None
        follows_example = any(column.index == example.index + 1 for example in self.taken.get("example", ()))
        meanings = self.taken.get("meaning", [])
        if follows_example and (meanings or has_named_meaning):
            return None if "example_translation" in self.taken or column.holds_sentences else "example_translation"
        if has_named_meaning or (meanings and (column.index != meanings[-1].index + 1 or column.mostly(count_kana))):
            return None if self.table.from_anki or column.name else "notes"
        return "meaning"


def _names_a_level(cell: str) -> bool:
    return cells.easiest_level([cell]) is not None
