"""From the rows of a table to entries, once its columns are known."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import PurePath

from japanese_learning_mcp.errors import clip
from japanese_learning_mcp.importers.parsed import Entry, Line, Parsed, Table
from japanese_learning_mcp.japanese.characters import fold_characters
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import (
    count_kana,
    has_japanese,
    is_kana,
    normalize_expression,
    readings_conflict,
    to_hiragana,
)
from japanese_learning_mcp.models.terms import (
    EXAMPLE_SOURCES,
    ITEM_TYPES,
    MEANING_LIMIT,
    STATUSES,
    TEXT_LIMIT,
    WORD_LIMIT,
)
from japanese_learning_mcp.models.validation import DAMAGED_TEXT

from . import cells, column_traits, columns, headers, mixed_cells
from .column_traits import Column
from .columns import Layout
from .markup import plain_text

_LIMITS = {"expression": WORD_LIMIT, "reading": WORD_LIMIT, "source": MEANING_LIMIT}
_MOST_TAGS = 100
_FEW_ROWS = 5


class Unusable(Exception):
    """Why a row cannot become an item."""


class EntryReader:
    def __init__(self, table: Table, chosen: Mapping[str, str], parsed: Parsed) -> None:
        self.table, self.parsed = table, parsed
        self.layout, self.columns = columns.choose(table, chosen)
        self._list_type = _list_type(table, self.layout, self.columns)
        self._has_meanings = any(field in self.layout for field in columns.MEANINGS)
        used = {index for indexes in self.layout.values() for index in indexes}
        # Lapis leaves MainDefinition empty on some notes, and always fills Glossary.
        self._spare_meanings = [c.index for c in self.columns if c.role == "meaning" and c.index not in used]
        self._kanji_language = cache(lambda index: _kanji_language(self.columns[index]))
        parsed.mappings[table.label] = {
            field: ", ".join(self.columns[index].label for index in self.layout[field])
            for field in columns.FIELDS
            if field in self.layout
        }
        parsed.chosen_fields.update(field for field, wanted in chosen.items() if columns.find(self.columns, wanted))
        parsed.column_listings.append(columns.listing(self.columns))
        if left_out := [c.label for c in self.columns if c.index not in used and self._would_be_missed(c)]:
            parsed.warnings.append(f"{table.label}: not imported: column {', '.join(left_out)}. --map can add one.")

    def _would_be_missed(self, column: Column) -> bool:
        word = self.columns[self.layout["expression"][0]]
        # With no meaning found, even a column of numbers after the word may have been it.
        may_be_the_meaning = not (word.is_mixed or self._has_meanings or column.name) and column.index > word.index
        return (may_be_the_meaning and any(column.sample)) or not column_traits.adds_nothing(word, column)

    def read_all(self) -> list[Entry]:
        """The entry of each usable row, which is also added to the result. The others are noted as skipped."""
        usable = []
        for line in self.table.lines:
            try:
                entry = self._entry(line)
            except Unusable as reason:
                self.parsed.skip(self.table.file, line, str(reason))
            else:
                self.parsed.entries.append(entry)
                usable.append(entry)
        return usable

    def columns_of(self, *fields: str) -> set[int]:
        """The indexes of the columns that hold any of these fields."""
        indexes: set[int] = set()
        for field in fields:
            indexes.update(self.layout.get(field, ()))
        return indexes

    def cell(self, line: Line, index: int) -> str:
        text = line.cells[index] if index < len(line.cells) else ""
        return plain_text(text, has_html=self.table.has_html) if self.table.from_anki else text

    def _entry(self, line: Line) -> Entry:
        line = self._without_overflow(line)
        values = {
            field: ("、" if field == "reading" else "\n").join(filter(None, (self.cell(line, i) for i in indexes)))
            for field, indexes in self.layout.items()
            if field != "meaning"
        }
        word, beside_word = self._read_word(values.pop("expression"), values.get("reading", ""))
        if not normalize_expression(word.expression) and values.get("example") and self.table.from_anki:
            word = cells.read_word(values.pop("example"))
        _check_word(word)
        values |= {"expression": word.expression, "reading": word.reading}
        if beside_word:
            self._add_back(beside_word, self.layout["expression"][0], values)
        for index in (*self.layout.get("meaning", ()), *self._spare_meanings):
            if index not in self._spare_meanings or not any(map(values.get, columns.MEANINGS)):
                self._add_back(self._read_back(self.cell(line, index), index, values), index, values)
        if "example" in values:
            values["example"] = cells.without_furigana(values["example"])
        item_type = self._list_type or _row_type(word)
        return make_entry(self.table.file, line.number, values, item_type, word.spellings, self.parsed)

    def _without_overflow(self, line: Line) -> Line:
        """A row longer than its header has an unquoted separator in it, which is harmless only in the last column."""
        width = len(self.columns)
        if len(line.cells) <= width:
            return line
        if not any(width - 1 in self.layout.get(field, ()) for field in (*columns.MEANINGS, "notes")):
            raise Unusable("it has more cells than the header; put a cell that holds the separator in quotes")
        return Line(line.number, [*line.cells[: width - 1], ", ".join(filter(None, line.cells[width - 1 :]))])

    def _read_word(self, cell: str, reading: str) -> tuple[cells.Word, mixed_cells.Back | None]:
        """The word, and what shares its cell. A phrase that only has a space or line break in it stays whole."""
        column = self.columns[self.layout["expression"][0]]
        written, rest = mixed_cells.split_word(cell) if column.is_mixed else (cell, "")
        if column.is_mixed and is_kana(reading) and not has_japanese(cell):
            written, rest = reading, cell
        word = cells.read_word(written, reading)
        if not rest:
            return word, None
        back = mixed_cells.read_back(
            word.expression, rest, is_beside_word=True, takes_example="example" not in self.layout
        )
        language = language_of(back.meaning)
        if self._has_meanings:
            is_gloss = column.role != "expression" and "\n" in cell and language in ("en", "zh")
        else:
            is_gloss = language != "ja"
        return (word, back) if is_gloss or not back.meaning else (cells.read_word(cell, reading), None)

    def _read_back(self, text: str, index: int, values: dict[str, str]) -> mixed_cells.Back:
        word, reading, whole = values["expression"], values["reading"], mixed_cells.Back("", text, "", "")
        if self.columns[index].role != headers.UNTELLING:
            return whole if reading else mixed_cells.read_definition(word, text)
        takes_example = "example" not in self.layout and "example" not in values
        back = mixed_cells.read_back(word, text, is_beside_word=False, takes_example=takes_example)
        return whole if readings_conflict(reading, back.reading) else back

    def _add_back(self, back: mixed_cells.Back, index: int, values: dict[str, str]) -> None:
        """Add a meaning in the field of its language, and whatever came with it."""
        meaning = back.meaning
        values["reading"] = values["reading"] or back.reading
        if back.example:
            values |= {"example": back.example, "example_translation": back.translation}
        field = f"meaning_{language_of(meaning) or self._kanji_language(index)}"
        # Decks give a meaning in simplified and again in traditional characters.
        if meaning and fold_characters(meaning) != fold_characters(values.get(field, "")):
            values[field] = ", ".join(filter(None, [values.get(field), meaning]))


def make_entry(
    file: str, row: int, values: dict[str, str], item_type: str, spellings: list[str], parsed: Parsed
) -> Entry:
    """An entry within the limits. `item_type` stands in where the values name none."""
    if any(map(DAMAGED_TEXT.search, values.values())):
        raise Unusable("it holds characters that were damaged when the file was saved")
    if not normalize_expression(values["expression"]):
        raise Unusable("its word is empty")
    for field, value in values.items():
        limit = _LIMITS.get(field, MEANING_LIMIT if field.startswith("meaning") else TEXT_LIMIT)
        if len(value) > limit:
            values[field] = clip(value, limit)
            parsed.warnings.append(f"{file}, row {row}: {field} was clipped to {limit:,} characters.")
    tags = clipped_tags(cells.tags_in(values.get("tags", "")))
    return Entry(
        file=file,
        row=row,
        expression=values["expression"],
        item_type=_one_of(ITEM_TYPES, values.get("item_type")) or item_type,
        source=values.get("source") or file,
        fields={
            name: text for name, text in values.items() if text and name.startswith(("reading", "meaning", "notes"))
        },
        spellings=[clip(spelling, WORD_LIMIT) for spelling in spellings],
        tags=tags,
        jlpt_level=cells.level_in(values.get("jlpt_level", "")) or cells.easiest_level(tags),
        status=_one_of(STATUSES, values.get("status")),
        example=values.get("example") or None,
        example_translation=values.get("example_translation") or None,
        example_source=_one_of(EXAMPLE_SOURCES, values.get("example_source")) or "imported",
    )


def clipped_tags(tags: list[str]) -> list[str]:
    return [clip(DAMAGED_TEXT.sub("", tag), WORD_LIMIT) for tag in tags[:_MOST_TAGS]]


def _one_of(choices: tuple[str, ...], value: str | None) -> str | None:
    return value.lower() if value and value.lower() in choices else None


def _check_word(word: cells.Word) -> None:
    if not normalize_expression(word.expression):
        raise Unusable("its word is empty")
    if re.search(r"\?(?!$)|^\?", word.expression) and not cells.is_sentence(word.expression):
        raise Unusable("its word has ? where the file's encoding lost a character; save the list as UTF-8")
    is_chinese = not word.reading and not count_kana(word.expression) and language_of(word.expression) == "zh"
    if is_chinese or not has_japanese(word.expression + word.reading):
        raise Unusable("its word is not Japanese")


def _kanji_language(column: Column) -> str:
    """A meaning in bare kanji is in the language of its neighbours."""
    meanings = (next((line for line in lines if not is_kana(line)), lines[0]) for lines in column.glosses)
    languages = [language_of(meaning) for meaning in meanings if meaning]
    return "ja" if languages.count("ja") > max(languages.count("zh"), languages.count(None)) else "zh"


def _row_type(word: cells.Word) -> str:
    if cells.is_pattern(word.expression) and not word.reading:
        return "grammar"
    return "phrase" if cells.is_sentence(word.expression) else "vocabulary"


def _list_type(table: Table, layout: Layout, found: list[Column]) -> str | None:
    """grammar or kanji, if the whole list is that."""
    word = found[layout["expression"][0]]
    readings = [found[index] for index in layout.get("reading", ())]
    title = PurePath(table.label).name.lower()
    titled_grammar = re.search("grammar|文法|语法|文型|bunpo", title) and (word.share(cells.is_pattern) or not readings)
    if headers.names_grammar(word.name) or titled_grammar or word.share(cells.is_pattern) > 0.6:
        return "grammar"
    if not word.holds_single_kanji:
        return None
    lists_on_and_kun = any(
        headers.names_kanji_reading(column.name) or column.mostly(_has_on_reading) for column in found
    )
    says_kanji = headers.names_kanji(word.name) or re.search("kanji|漢字|汉字", title)
    is_long_and_unnamed = word.role != "expression" and len(table.lines) >= _FEW_ROWS and not readings
    return "kanji" if lists_on_and_kun or says_kanji or is_long_and_unnamed else None


def _has_on_reading(cell: str) -> bool:
    return is_kana(cell[:1]) and to_hiragana(cell[:1]) != cell[:1]
