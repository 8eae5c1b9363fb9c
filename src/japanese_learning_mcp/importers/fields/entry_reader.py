"""From the rows of a table to entries, once its columns are known."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache

from japanese_learning_mcp.importers.parsed import Entry, Line, Parsed, Table
from japanese_learning_mcp.japanese.characters import fold_characters
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import (
    count_kana,
    has_japanese,
    is_kana,
    normalize_expression,
    readings_conflict,
)

from . import cells, column_pairs, columns, headers, item_types, mixed_cells
from .column_traits import Column
from .entries import Unusable, make_entry
from .markup import plain_text


class EntryReader:
    """Works out which column of a table holds what, and notes that in `parsed`. Raises `NoWords`."""

    def __init__(self, table: Table, chosen: Mapping[str, str], parsed: Parsed) -> None:
        self._table = table
        self._parsed = parsed
        self._columns = columns.sampled(table)
        self._layout = columns.choose(table, self._columns, chosen)
        self._word_column = self._columns[self._layout["expression"][0]]
        self._list_type = item_types.of_list(table, self._columns, self._layout)
        self._has_meanings = bool(self.columns_of(*columns.MEANINGS))
        used = self.columns_of(*self._layout)
        self._unused = [column for column in self._columns if column.index not in used]
        # Lapis leaves MainDefinition empty on some notes, and always fills Glossary.
        self._spare_meanings = [column.index for column in self._unused if column.role == "meaning"]
        self._kanji_language = cache(_kanji_language)
        self._report_layout(chosen)

    def read_all(self) -> list[Entry]:
        """The entry of each usable row, which is also added to the result. The others are noted as skipped."""
        entries = []
        for line in self._table.lines:
            try:
                entries.append(self._entry(line))
            except Unusable as reason:
                self._parsed.skip(self._table.file, line, str(reason))
        self._parsed.entries += entries
        return entries

    def columns_of(self, *fields: str) -> set[int]:
        """The indexes of the columns that hold any of these fields."""
        indexes: set[int] = set()
        for field in fields:
            indexes.update(self._layout.get(field, ()))
        return indexes

    def cell(self, line: Line, index: int) -> str:
        """The text of a cell, without Anki's markup."""
        text = line.cell(index)
        return plain_text(text, has_html=self._table.has_html) if self._table.from_anki else text

    def _report_layout(self, chosen: Mapping[str, str]) -> None:
        mapping = {}
        for field in columns.FIELDS:
            if field in self._layout:
                mapping[field] = ", ".join(self._columns[index].label for index in self._layout[field])
        self._parsed.mappings[self._table.label] = mapping
        for field, wanted in chosen.items():
            if columns.find(self._columns, wanted):
                self._parsed.chosen_fields.add(field)
        self._parsed.column_listings.append(columns.listing(self._columns))
        left_out = ", ".join(column.label for column in self._unused if self._would_be_missed(column))
        if left_out:
            self._parsed.warnings.append(f"{self._table.label}: not imported: column {left_out}. --map can add one.")

    def _would_be_missed(self, column: Column) -> bool:
        word = self._word_column
        # With no meaning found, even a column of numbers after the word may have been it.
        may_be_the_meaning = not (word.is_mixed or self._has_meanings or column.name) and column.index > word.index
        return (may_be_the_meaning and not column.is_empty) or not column_pairs.adds_nothing(word, column)

    def _entry(self, line: Line) -> Entry:
        line = self._without_overflow(line)
        values = {field: self._value(line, field) for field in self._layout if field != "meaning"}
        word, beside_word = self._read_word(values.pop("expression"), values.get("reading", ""))
        if not normalize_expression(word.expression) and values.get("example") and self._table.from_anki:
            word = cells.read_word(values.pop("example"))
        _check_word(word)
        values["expression"] = word.expression
        values["reading"] = word.reading
        if beside_word:
            self._add_back(beside_word, self._word_column, values)
        for index in self._layout.get("meaning", ()):
            self._add_meaning(line, self._columns[index], values)
        for index in self._spare_meanings:
            if not any(map(values.get, columns.MEANINGS)):
                self._add_meaning(line, self._columns[index], values)
        if "example" in values:
            values["example"] = cells.without_furigana(values["example"])
        item_type = self._list_type or item_types.of_word(word)
        return make_entry(self._table.file, line.number, values, item_type, word.spellings, self._parsed)

    def _value(self, line: Line, field: str) -> str:
        texts = [self.cell(line, index) for index in self._layout[field]]
        separator = "、" if field == "reading" else "\n"
        return separator.join(filter(None, texts))

    def _without_overflow(self, line: Line) -> Line:
        """A row longer than its header has an unquoted separator in it, which is harmless only in the last column."""
        last = len(self._columns) - 1
        if len(line.cells) <= len(self._columns):
            return line
        if last not in self.columns_of(*columns.MEANINGS, "notes"):
            raise Unusable("it has more cells than the header; put a cell that holds the separator in quotes")
        rejoined = ", ".join(filter(None, line.cells[last:]))
        return Line(line.number, [*line.cells[:last], rejoined])

    def _read_word(self, cell: str, reading: str) -> tuple[cells.Word, mixed_cells.Back | None]:
        """The word, and what shares its cell. A phrase that only has a space or line break in it stays whole."""
        if not self._word_column.is_mixed:
            return cells.read_word(cell, reading), None
        split = mixed_cells.split_word(cell)
        if is_kana(reading) and not has_japanese(cell):
            # The word has no kanji, so its cell holds only the gloss.
            split = mixed_cells.Split(reading, cell)
        word = cells.read_word(split.opening, reading)
        if not split.rest:
            return word, None
        takes_example = "example" not in self._layout
        back = mixed_cells.read_back(word.expression, split.rest, is_beside_word=True, takes_example=takes_example)
        if back.meaning and not self._is_gloss(back.meaning, cell):
            return cells.read_word(cell, reading), None
        return word, back

    def _is_gloss(self, text: str, word_cell: str) -> bool:
        """Whether text beside the word is its meaning. That takes more proof where the meaning has a column."""
        language = language_of(text)
        if not self._has_meanings:
            return language != "ja"
        return self._word_column.role != "expression" and "\n" in word_cell and language in ("en", "zh")

    def _add_meaning(self, line: Line, column: Column, values: dict[str, str]) -> None:
        text = self.cell(line, column.index)
        word = values["expression"]
        back = mixed_cells.Back(meaning=text)
        if column.role == headers.UNTELLING:
            takes_example = "example" not in self._layout and "example" not in values
            taken_apart = mixed_cells.read_back(word, text, is_beside_word=False, takes_example=takes_example)
            if not readings_conflict(values["reading"], taken_apart.reading):
                back = taken_apart
        elif not values["reading"]:
            back = mixed_cells.read_definition(word, text)
        self._add_back(back, column, values)

    def _add_back(self, back: mixed_cells.Back, column: Column, values: dict[str, str]) -> None:
        """Add a meaning in the field of its language, and whatever came with it."""
        values["reading"] = values["reading"] or back.reading
        if back.example:
            values["example"] = back.example
            values["example_translation"] = back.translation
        if not back.meaning:
            return
        field = f"meaning_{language_of(back.meaning) or self._kanji_language(column)}"
        earlier = values.get(field, "")
        # Decks give a meaning in simplified and again in traditional characters.
        if fold_characters(back.meaning) != fold_characters(earlier):
            values[field] = f"{earlier}, {back.meaning}" if earlier else back.meaning


def _check_word(word: cells.Word) -> None:
    if not normalize_expression(word.expression):
        raise Unusable("its word is empty")
    if re.search(r"\?(?!$)|^\?", word.expression) and not cells.is_sentence(word.expression):
        raise Unusable("its word has ? where the file's encoding lost a character; save the list as UTF-8")
    is_chinese = not word.reading and not count_kana(word.expression) and cells.is_chinese(word.expression)
    if is_chinese or not has_japanese(word.expression + word.reading):
        raise Unusable("its word is not Japanese")


def _kanji_language(column: Column) -> str:
    """A meaning in bare kanji is in the language of its neighbours."""
    languages: Counter[str | None] = Counter()
    for lines in column.glosses:
        meaning = next((line for line in lines if not is_kana(line)), lines[0])
        if meaning:
            languages[language_of(meaning)] += 1
    return "ja" if languages["ja"] > max(languages["zh"], languages[None]) else "zh"
