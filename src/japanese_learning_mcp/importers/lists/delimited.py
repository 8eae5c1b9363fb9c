"""Splitting a text list into rows and cells, whichever separator it uses."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers.fields import columns, evidence, headers, romanised
from japanese_learning_mcp.importers.fields.cells import could_read, is_known_reading, with_word_set_apart
from japanese_learning_mcp.importers.fields.column_traits import columns_of, mean
from japanese_learning_mcp.importers.parsed import MOST_COLUMNS, MOST_TEXT_BYTES, Line, Table, check_row_count
from japanese_learning_mcp.japanese.normalize import KANA, KANJI, TILDES, has_japanese, is_kana

_QUOTING = ("\t", ",", ";", "|")
_PLAIN = ("，", "；", "｜", " - ", " – ", " — ", "——", "::", "：", ":", "=", "、", "・", "/", "／")
_WITHIN_JAPANESE = ("、", "・", "/", "／")
_USED_IN_MEANINGS = (",", ";", "，", "；", "、", "・", "/", "／", " - ", "：", ":", "  ")
_SPACES = " "
# Columns that are lined up with spaces, as opposed to a word and whatever follows it.
_GAPS = "  "
_SAMPLE_LINES = 200
_SCORED_ROWS = 30
_SAMPLE_COLUMNS = 30
# The lead of a separator that spreadsheets write, over one that may as well stand within a cell.
_USUAL = 1.5
# Excel's own way of naming the separator.
_DECLARATION = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
# macOS can save が as か and a mark. Composing whole cells would also replace the old forms of some kanji.
_VOICED_IN_TWO = re.compile("[ぁ-ヿ][\u3099\u309a]")
# Quizlet offers a semicolon between cards.
_ROWS_IN_ONE_LINE = re.compile(rf"(?>[{KANJI}{KANA}{TILDES}]++[,\t][^;\r\n]++(?:;|$)){{3,}}+")
_ENGLISH_FIRST = re.compile(f"([A-Za-z][ -~]{{0,200}})\\s([{KANJI}{KANA}]+)(?:\\s+([{KANA}]+))?")
_READING_THEN_MORE = re.compile(rf"[{KANA}]+\s+[^\s{KANA}]")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_BULLET = r"(?:(?:\d+[.、)]|[-*•])\s+)?"
_DASH = r"(?:[-–—→=:：]+>?\s+)?"
_SPACED_ROW = re.compile(rf"{_BULLET}((?:\d+\s+)?\S+)\s*(?:([{KANA}]+)(?:\s+|$))?{_DASH}(.*)")
_BRACKETS_THEN_GLOSS = re.compile(rf"{_BULLET}([^\s(（]+ ?[(（][^)）]+[)）])\s*{_DASH}(.*)")


def read_lines(text: str, separator: str | None = None, first_number: int = 1) -> list[Line]:
    """The rows that hold anything, each with the number of the line where it starts."""
    if declared := _DECLARATION.match(text):
        separator = declared[1]
        # Its line end stays, so that the rows keep their numbers.
        text = text[declared.end() - 1 :]
    if not separator and _ROWS_IN_ONE_LINE.fullmatch(text.strip()):
        text = text.replace(";", "\n")
    separator = separator or _separator(text)
    if separator in (*_QUOTING, ":"):
        try:
            return _collect(_quoted_rows(text, separator, first_number), separator)
        except _BadQuote as error:
            # With a tab or bar nobody has to quote, so there the marks are part of the text.
            if separator in ",;":
                raise UserError(
                    f'a quotation mark (") in the row at line {error.line} is not closed properly'
                ) from None
    # Splitting a line at its spaces is slow, and without quoting each line that holds a word is a row.
    check_row_count(count_with_words(io.StringIO(text, newline=None)) - 1)
    return _collect(_plain_rows(text, separator, first_number), separator)


def count_with_words(lines: Iterable[str]) -> int:
    """How many hold a letter or a digit."""
    return sum(1 for line in lines if _LETTER_OR_DIGIT.search(line))


class _BadQuote(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def _collect(rows: Iterator[Line], separator: str) -> list[Line]:
    lines = []
    for row in rows:
        if line := tidy_line(row.number, row.cells):
            # A program that pads its rows with empty cells also quotes a cell that holds the separator.
            may_spill = separator in _USED_IN_MEANINGS and len(line.cells) == len(row.cells)
            lines.append(Line(line.number, line.cells, may_spill))
            check_row_count(len(lines) - 1)
    return lines


def tidy_line(number: int, cells: list[str]) -> Line | None:
    """The row without padding or empty cells at its end, or None if nothing is left."""
    cells = [_VOICED_IN_TWO.sub(_composed, cell).replace("\xa0", " ").strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) > MOST_COLUMNS:
        raise UserError(f"row {number} has more than {MOST_COLUMNS} columns, which is the limit")
    return Line(number, cells) if cells else None


def _composed(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[0])


def _quoted_rows(text: str, separator: str, first_number: int) -> Iterator[Line]:
    csv.field_size_limit(MOST_TEXT_BYTES)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    number = first_number
    try:
        for cells in reader:
            yield Line(number, cells)
            number = first_number + reader.line_num
    except csv.Error:
        raise _BadQuote(number) from None


def _plain_rows(text: str, separator: str, first_number: int) -> Iterator[Line]:
    for number, line in enumerate(io.StringIO(text, newline=None), start=first_number):
        yield Line(number, _plain_cells(line, separator))


def _plain_cells(line: str, separator: str) -> list[str]:
    if separator == _GAPS:
        return re.split(r"\s{2,}|[\t\u3000]", line.strip())
    return _spaced_cells(line.strip()) if separator == _SPACES else line.split(separator)


def _spaced_cells(line: str) -> list[str]:
    """A word, perhaps its reading, and a meaning that may hold spaces of its own."""
    words = line.split()
    if _is_header(words):
        return words
    if (bracketed := _BRACKETS_THEN_GLOSS.fullmatch(line)) and romanised.word_and_reading(bracketed[1]):
        return [bracketed[1], "", bracketed[2]]
    parts = _ENGLISH_FIRST.fullmatch(line) or _SPACED_ROW.fullmatch(with_word_set_apart(line))
    if not parts:
        return []
    first, second, rest = parts.groups(default="")
    spelled, _, meaning = rest.partition(" ")
    if not second and meaning and is_kana(first) and could_read(spelled, first) and is_known_reading(spelled, first):
        return [spelled, first, meaning]
    return [first, second, rest]


def _is_header(names: list[str]) -> bool:
    fields = set(map(headers.field_of, names))
    return len(fields) > 1 and None not in fields


def _separator(text: str) -> str:
    lines = (line[:2_000] for line in io.StringIO(text[:1_000_000], newline=None) if line.strip())
    sample = list(islice(lines, _SAMPLE_LINES))
    if not sample or 2 * sum("\t" in line.strip() for line in sample) > len(sample):
        return "\t"
    scores = {separator: _score(sample, separator) for separator in (*_QUOTING, *_PLAIN, _SPACES, _GAPS)}
    return max(scores, key=scores.__getitem__)


def _score(sample: list[str], separator: str) -> float:
    """That of the best layout of the columns that a separator gives, if it splits most rows."""
    if separator in _QUOTING:
        rows = list(csv.reader(sample, delimiter=separator, skipinitialspace=True))
    else:
        rows = [_plain_cells(line, separator) for line in sample]
    lines = [Line(0, [cell.strip() for cell in row[:_SAMPLE_COLUMNS]]) for row in rows]
    split = [line for line in lines if len(line.filled) > 1 or (len(line.cells) > 1 and separator in _QUOTING)]
    share_split = len(split) / len(lines)
    if share_split < 0.5:
        return 0
    # In `鞄/かばん bag/case` the slash only joins a word to its reading.
    if separator in _WITHIN_JAPANESE and mean(bool(_READING_THEN_MORE.match(line.cell(1))) for line in split) > 0.5:
        return 0
    header = split.pop(0).cells if _is_header(split[0].filled) else None
    table = Table("", "", header, split[:: len(split) // _SCORED_ROWS + 1])
    found = columns.layouts(table, columns_of(table), {})
    if not found:
        return _USUAL if separator in _QUOTING else 0.1
    best = found[0]
    gives_more = best.columns("reading") or any(column.language != "ja" for column in best.columns(*columns.MEANINGS))
    if separator in _WITHIN_JAPANESE and not gives_more:
        return 0
    score = max(best.score, 0.1)
    if not best.columns("reading"):
        # A reading that stays with its word counts as one that opens the meaning does.
        score += evidence.READING_IN_CELL * mean(bool(word.reading) for word in best.words)
    if separator in _QUOTING and best.word.share(_runs_on) <= 0.3:
        score += _USUAL
    return score * (1 + share_split)


def _runs_on(cell: str) -> bool:
    """In `食べる to eat, to live on` the comma is not the separator."""
    return has_japanese(cell) and bool(re.search(r"[\s：]", cell)) and evidence.word_grade(cell) <= 0
