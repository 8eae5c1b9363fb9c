"""A list printed in two or three blocks across the page, as one long list."""

from collections import Counter
from itertools import islice

from japanese_learning_mcp.importers.fields import cells, mixed_cells
from japanese_learning_mcp.importers.parsed import MOST_ROWS, Line, check_row_count
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import has_japanese, is_kana

_SAMPLE_ROWS = 100
_FEWEST_ROWS = 3


def stacked(header: list[str] | None, lines: list[Line]) -> tuple[list[str] | None, list[Line]]:
    size = _repeat(header) if header else _unnamed_repeat(lines[:_SAMPLE_ROWS])
    if not size:
        return header, lines
    width = max((len(line.cells) for line in lines), default=0)
    blocks = (Line(line.number, line.cells[start : start + size]) for start in range(0, width, size) for line in lines)
    filled = list(islice((block for block in blocks if any(block.cells)), MOST_ROWS + 1))
    check_row_count(len(filled))
    return header[:size] if header else None, filled


def _repeat(names: list[str]) -> int | None:
    """The width of a block, if the names repeat. An empty column may stand between blocks."""
    for size in range(2, len(names) // 2 + 2):
        is_whole = not any(names[len(names) % size or size : size])
        if size < len(names) and is_whole and names[size:] == names[:-size] and len({*names} - {""}) > 1:
            return size
    return None


def _unnamed_repeat(lines: list[Line]) -> int | None:
    width = max((len(line.cells) for line in lines), default=0)
    columns = [
        [line.cells[index] for line in lines if line.cells[index : index + 1] not in ([], [""])]
        for index in range(width)
    ]
    kinds = list(map(_kind, columns))
    size = _repeat(kinds) if len(lines) >= _FEWEST_ROWS and kinds[0] == "word" else None
    if not size:
        return None
    # A word and its meaning look the same beside an example or a definition with its translation.
    quoted = sum(mixed_cells.quotes(line.cells[0], line.cells[size]) for line in lines if len(line.cells) > size)
    listed = sum(dictionary.is_dictionary_form(cells.read_word(cell).expression) for cell in columns[size])
    return size if 2 * quoted < len(columns[size]) < 2 * listed else None


def _kind(column: list[str]) -> str:
    if not column:
        return ""
    if all(map(is_kana, column)):
        return "kana"
    languages = Counter(map(language_of, column))
    is_japanese = languages["ja"] > languages["zh"] and all(map(has_japanese, column))
    return "word" if is_japanese and not any(map(cells.is_sentence, column)) else "other"
