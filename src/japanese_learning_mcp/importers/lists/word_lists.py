"""Word lists as people save them: with or without a header, under a title, with headings in between."""

import re
from collections import Counter

from japanese_learning_mcp.exporters import csv
from japanese_learning_mcp.importers.fields import headers
from japanese_learning_mcp.importers.fields.columns import NoWords
from japanese_learning_mcp.importers.fields.entries import EntryReader
from japanese_learning_mcp.importers.parsed import Line, Options, Parsed, Table
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import has_japanese, is_kana, to_hiragana

from . import own_csv, side_by_side

_HEADER_REACH = 20
_TITLE_LINES = 3
_JAPANESE = {"Japanese", "日语", "日語", "日文", "日本語"}
_HEADING = re.compile(
    r"[#■●◆★=]|[\d０-９].*[課课章回級级]|第.+[課课章]|単語|单词|語彙|词汇|生词|リスト|一覧|一览|合[計计]|[总總]计|[A-Za-z]\d|[A-Za-z]{3}"
)


def read_list(file: str, lines: list[Line], options: Options, parsed: Parsed) -> None:
    if lines and lines[0].cells == list(csv.COLUMNS):
        own_csv.read_back(file, lines[1:], parsed)
        return
    lines = _paired(_japanese_first(lines))
    start = _header_index(lines)
    header = lines[start].cells if start is not None else None
    header, body = side_by_side.stacked(header, lines[start + 1 :] if start is not None else lines)
    if start:
        parsed.warnings.append(f"{file}: the {start} line(s) above the header were taken for a title.")
    is_wide = 2 * sum(_filled(line) > 1 for line in body) > len(body)
    rows = []
    for line in body:
        if line.cells == header:
            parsed.skip(file, line, "it repeats the header")
        elif _is_heading(line, is_wide, is_first=line is lines[0]):
            parsed.skip(file, line, "it looks like a heading, not a word")
        else:
            rows.append(line)
    if not rows:
        raise NoWords("it has no rows of words")
    EntryReader(Table(file, file, header, rows), options.columns, parsed).read_all()


def _filled(line: Line) -> int:
    return sum(map(bool, line.cells))


def _japanese_first(lines: list[Line]) -> list[Line]:
    """A translator's saved phrases, whose rows name two languages and then give the text in each."""
    if len(lines) < 2 or not all(len(line.cells) == 4 and _JAPANESE.intersection(line.cells[:2]) for line in lines):
        return lines
    return [Line(number, row[2:] if row[0] in _JAPANESE else row[:1:-1]) for number, row in lines]


def _paired(lines: list[Line]) -> list[Line]:
    """A list that gives each meaning the line below its word, as rows of two."""

    def foreign(half: list[Line]) -> int:
        return sum(language_of(line.cells[0]) in ("en", "zh") for line in half)

    words, meanings = lines[::2], lines[1::2]
    if len(words) != len(meanings) or any(len(line.cells) > 1 for line in lines):
        return lines
    if foreign(words) or 2 * foreign(meanings) < len(meanings):
        return lines
    return [Line(word.number, word.cells + meaning.cells) for word, meaning in zip(words, meanings, strict=True)]


def _is_heading(line: Line, is_wide: bool, *, is_first: bool) -> bool:
    text = "".join(line.cells)
    is_alone = _filled(line) == 1 and is_wide
    if is_alone and is_first and len(text) > 2 and dictionary.available() and not dictionary.is_dictionary_form(text):
        return True
    return text.startswith("# ") or (is_alone and bool(_HEADING.search(text)) and text not in ("単語", "語彙", "合計"))


def _header_index(lines: list[Line]) -> int | None:
    usual_width = Counter(map(_filled, lines[:200])).most_common(1)[0][0] if lines else 0
    for index, line in enumerate(lines[:_TITLE_LINES]):
        named = [headers.field_of(cell) for cell in line.cells if cell]
        if all(named) and len(set(named)) > 2:
            return index
    for index, line in enumerate(lines[:_HEADER_REACH]):
        if _filled(line) == 1 and usual_width > 1:
            continue
        fields = [headers.field_of(cell) for cell in line.cells if cell]
        unknown = [cell for cell in line.cells if cell and not headers.field_of(cell)]
        if any(is_kana(cell) and to_hiragana(cell) == cell for cell in unknown):
            return None
        known = set(filter(None, fields))
        # 単語,word is a row: a header does not name one field twice and nothing else.
        if len(known) > 1 or (
            len(known) == 1 and len(fields) - len(unknown) == 1 and _may_head(line, lines[index + 1 :])
        ):
            return index
        if _filled(line) >= usual_width and _heads_readings(line, lines[index + 1 : index + 50]):
            return index
        if _filled(line) >= usual_width and has_japanese("".join(line.cells)):
            return None
    return None


def _may_head(line: Line, below: list[Line]) -> bool:
    """With one known name only, the row may as well be 言葉,language or 橋,note."""
    others = [cell for cell in line.cells if cell and not headers.field_of(cell)]
    name = next(cell for cell in line.cells if headers.field_of(cell))
    if not others:
        return True
    is_english = name.isascii() and not has_japanese("".join(others))
    return is_english or _heads_readings(line, below[:50]) or _heads_numbers(line, below[:50])


def _heads_numbers(line: Line, below: list[Line]) -> bool:
    return len(below) > 1 and not line.cells[0].isdigit() and all(row.cells[0].isdigit() for row in below)


def _heads_readings(line: Line, below: list[Line]) -> bool:
    """Whether a cell that is not kana stands above a column of nothing but kana, beside a column of words."""

    def column(index: int) -> list[str]:
        return [row.cells[index] for row in below if index < len(row.cells) and row.cells[index]]

    kana_columns = [
        index for index in range(len(line.cells)) if len(column(index)) > 1 and all(map(is_kana, column(index)))
    ]
    if not has_japanese("".join(line.cells)):
        return any(has_japanese("".join(row.cells)) for row in below) and not re.search(r"\d{2}", "".join(line.cells))
    return len(line.cells) > 2 and any(
        index > 0 and line.cells[index] and not re.search("[ぁ-ヿ]", line.cells[index]) for index in kana_columns
    )
