"""Splitting a text list into rows and cells, whichever separator it uses."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers.fields import headers
from japanese_learning_mcp.importers.fields.cells import could_read, is_known_reading, with_word_set_apart
from japanese_learning_mcp.importers.parsed import MOST_COLUMNS, MOST_TEXT_BYTES, Line, check_row_count
from japanese_learning_mcp.japanese.normalize import KANA, KANJI, TILDES, is_kana

_QUOTING = ("\t", ",", ";", "|")
_PLAIN = ("，", "；", "｜", " - ", " – ", " — ", "：", ":", "=", "、")
_SPACES = " "
_SAMPLE_LINES = 200
# macOS can save が as か and a mark. Composing whole cells would also replace the old forms of some kanji.
_VOICED_IN_TWO = re.compile("[ぁ-ヿ][\u3099\u309a]")
_ONE_THING = re.compile(f"[{KANJI}{KANA}{TILDES}]+(?: ?[(（【\\[][^()（）]{{1,30}}?[)）】\\]][{KANA}]*)?[⓪①-⑳]*|\\d+")
# Quizlet offers a semicolon between cards.
_ROWS_IN_ONE_LINE = re.compile(rf"(?:[{KANJI}{KANA}{TILDES}]++[,\t][^;\r\n]++(?:;|$)){{3,}}+")
_SPACED_JAPANESE = re.compile(f"[{KANJI}{KANA}。、]+(?:\\s[{KANJI}{KANA}。、]+)+")
_ENGLISH_FIRST = re.compile(f"([A-Za-z][ -~]{{0,200}})\\s([{KANJI}{KANA}]+)(?:\\s+([{KANA}]+))?")
_SPACED_ROW = re.compile(f"(?:(?:\\d+[.、)]?|[-*•])\\s+)?(\\S+)\\s*(?:([{KANA}]+)(?:\\s+|$))?(.*)")


def read_lines(text: str, separator: str | None = None, first_number: int = 1) -> list[Line]:
    """The rows that hold anything, each with the number of the line where it starts."""
    if declared := re.match(r'"?sep=(.)"?[\r\n]', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() - 1 :]
    if not separator and _ROWS_IN_ONE_LINE.fullmatch(text.strip()):
        text = text.replace(";", "\n")
    separator = separator or _separator(text)
    try:
        return _collect(_split(text, separator, quoted=separator in (*_QUOTING, ":")), first_number)
    except _BadQuote as error:
        if separator in ",;":
            raise UserError(
                f'a quotation mark (") in the row at line {error.line + first_number - 1} is not closed properly'
            ) from None
    # With a tab or bar nobody has to quote, so the marks are part of the text.
    return _collect(_split(text, separator, quoted=False), first_number)


class _BadQuote(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def _collect(rows: Iterator[Line], first_number: int) -> list[Line]:
    lines = []
    for number, cells in rows:
        if line := tidy_line(number + first_number - 1, cells):
            lines.append(line)
            check_row_count(len(lines) - 1)
    return lines


def tidy_line(number: int, cells: list[str]) -> Line | None:
    cells = [_VOICED_IN_TWO.sub(_composed, cell).replace("\xa0", " ").strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) > MOST_COLUMNS:
        raise UserError(f"row {number} has more than {MOST_COLUMNS} columns, which is the limit")
    return Line(number, cells) if cells else None


def _composed(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[0])


def _split(text: str, separator: str, *, quoted: bool) -> Iterator[Line]:
    if not quoted:
        for number, line in enumerate(io.StringIO(text, newline=None), start=1):
            yield Line(number, _spaced_cells(line.strip()) if separator == _SPACES else line.split(separator))
        return
    csv.field_size_limit(MOST_TEXT_BYTES)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield Line(start, cells)
            start = reader.line_num + 1
    except csv.Error:
        raise _BadQuote(start) from None


def _spaced_cells(line: str) -> list[str]:
    """A word, perhaps its reading, and a meaning that may hold spaces of its own."""
    words = line.split()
    if len(words) > 1 and all(map(headers.field_of, words)):
        return words
    parts = _ENGLISH_FIRST.fullmatch(line) or _SPACED_ROW.fullmatch(with_word_set_apart(line))
    if not parts:
        return []
    first, second, rest = (part or "" for part in parts.groups())
    spelled, _, meaning = rest.partition(" ")
    is_reading_first = not second and meaning and is_kana(first) and could_read(spelled, first)
    return [spelled, first, meaning] if is_reading_first and is_known_reading(spelled, first) else [first, second, rest]


def _separator(text: str) -> str:
    lines = (line[:2_000] for line in io.StringIO(text[:1_000_000], newline=None) if line.strip())
    sample = list(islice(lines, _SAMPLE_LINES))
    if 2 * sum("\t" in line.strip() for line in sample) > len(sample):
        return "\t"
    for separator in _QUOTING:
        names = [name.strip('" \n') for line in sample[:1] for name in line.split(separator)]
        if len(names) > 1 and all(map(headers.field_of, names)):
            return separator
    scores = {separator: _score(sample, separator) for separator in (*_QUOTING, *_PLAIN, _SPACES)}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else "\t"


def _score(sample: list[str], separator: str) -> float:
    """How well a separator sets words, readings and headers apart. Inside a meaning it sets nothing apart."""
    if separator == _SPACES:
        rows = [_spaced_cells(line.strip()) for line in sample]
    elif separator in _QUOTING:
        rows = list(csv.reader(sample, delimiter=separator, skipinitialspace=True))
    else:
        rows = [line.split(separator) for line in sample]
    split = [[cell.strip() for cell in row] for row in rows if len(row) > 1 and (separator in _QUOTING or any(row[1:]))]
    if not split or 2 * len(split) < len(rows):
        return 0
    clean = sum(bool(_ONE_THING.fullmatch(cell) or headers.field_of(cell)) for row in split for cell in row[:4])
    if separator in _QUOTING:
        clean += sum(bool(_SPACED_JAPANESE.fullmatch(row[0])) and row[1].isascii() for row in split)
    # In 食べる 吃，食用 either separator sets one thing apart, but only the space sets the word apart.
    openings = sum(bool(_ONE_THING.fullmatch(row[0])) for row in split)
    return (clean + 0.1 + openings / len(rows)) * (2 if separator in _QUOTING else 1)
