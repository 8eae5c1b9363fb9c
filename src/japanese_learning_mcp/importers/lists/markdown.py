"""The tables of a Markdown file, and what stands between them."""

import io
import re
from collections import Counter
from typing import NamedTuple

from japanese_learning_mcp.errors import clip
from japanese_learning_mcp.importers.parsed import MOST_ROWS, Line, Parsed, check_row_count
from japanese_learning_mcp.japanese.normalize import has_japanese, is_kana

from . import delimited
from .fences import FENCE
from .markdown_inline import text_of
from .sheets import Sheet, check_table_count, named_fields

_FRONT_MATTER = re.compile(
    r"\A\s*+(---|\+\+\+) *\n[A-Za-z_][\w-]* *[:=].*\n(?:.*\n){0,100}?(?:\1|\.\.\.) *$", re.MULTILINE
)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_BAR = re.compile(r"(?<!\\)\|")
# The row of dashes below a header.
_DASHES = re.compile(r"(?=.*\|)(?=.*[-—–])[-—–:|\s]+")
_DASHES_IN_TEXT = re.compile(r"^(?=.*\|)(?=.*-)[-:| >]+\r?$", re.MULTILINE)
_OPENS_IN_BOLD = re.compile(r"(?:[-*+] |\d+[.)] )?\*\*[^*]+\*\*")
_RULE = re.compile(r"\s*(?:[-*_=] *){3,}\s*")
_HEADING = re.compile(r" {0,3}#{1,6}\s+(.*)")
_QUOTE_MARKS = re.compile(r"^[\s>]*")
# A bullet, a short word with something after it, or any line that does not end like prose.
_LIKE_AN_ENTRY = re.compile(r"(?:[-*+]|\d+[.)])\s|[・•]|[^\s，。、]{1,12}[\s,:：(（【=]+\S|.*[^。.：:！!？?]$")
_LONGEST_NAME = 40


class Page(NamedTuple):
    """A Markdown file without its front matter, comments, rules and fences."""

    tables: list[Sheet]
    # Each is one cell, as it was written.
    other_lines: list[Line]


class _Table(NamedTuple):
    heading: str
    # The row above the dashes, unless it is empty or missing.
    top: Line | None
    rows: list[Line]
    width: int


def is_markdown(text: str) -> bool:
    """Whether it is mostly tables, or entries that open in bold. Another kind of list may quote these in a cell."""
    has_table = "|" in text and _DASHES_IN_TEXT.search(text)
    if not has_table and "**" not in text:
        return False
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    in_tables = sum("|" in line for line in lines) if has_table else 0
    in_bold = len(list(filter(_OPENS_IN_BOLD.match, lines)))
    return 2 * max(in_tables, in_bold) > len(lines)


def read_page(text: str) -> Page:
    """Tables that have the same header come back as one."""
    lines = _source_lines(text)
    _check_size(lines)
    tables: list[_Table] = []
    others = []
    heading = ""
    row_count = 0
    is_in_table = False
    for index, source in enumerate(lines):
        line = _QUOTE_MARKS.sub("", source).rstrip()
        is_top = _is_top(lines, index, is_in_table=is_in_table)
        # Bars that go on after a gap or a heading are meant as rows, though they are not shown as such.
        is_row = _BAR.search(line) if is_in_table else tables and line.startswith("|")
        if _DASHES.fullmatch(line):
            continue
        if is_top or (is_row and not _HEADING.match(line)):
            cells = _cells(line)
            row = delimited.tidy_line(index + 1, cells)
            if is_top or not (is_in_table or len(cells) == tables[-1].width):
                tables.append(_Table(heading, row if is_top else None, [], len(cells)))
            if row and not is_top:
                tables[-1].rows.append(row)
                row_count += 1
                check_row_count(row_count)
            is_in_table = True
            continue
        is_in_table = False
        if title := _HEADING.match(line):
            heading = clip(text_of(title[1]), _LONGEST_NAME)
        if line and not FENCE.fullmatch(line) and not _RULE.fullmatch(line):
            others.append(Line(index + 1, [source]))
    return Page(_joined(tables), others)


def _check_size(lines: list[str]) -> None:
    """Counted beforehand, since taking the markup out of so many rows is slow."""
    if len(lines) <= MOST_ROWS:
        return
    with_bars = [line for line in lines if "|" in line]
    table_count = sum(1 for line in with_bars if _DASHES.fullmatch(_QUOTE_MARKS.sub("", line)))
    if table_count:
        check_row_count(delimited.count_with_words(with_bars) - table_count)
    else:
        entries = (line for line in lines if has_japanese(line) and not line.lstrip().startswith(("#", ">")))
        check_row_count(delimited.count_with_words(entries) - 1)


def _source_lines(text: str) -> list[str]:
    text = io.StringIO(text, newline=None).read()
    for hidden in (_FRONT_MATTER, _COMMENT):
        text = hidden.sub(_line_ends, text)
    return text.split("\n")


def _line_ends(hidden: re.Match[str]) -> str:
    return "\n" * hidden[0].count("\n")


def _is_top(lines: list[str], index: int, *, is_in_table: bool) -> bool:
    """Whether a table begins here. Dashes within one only rule it off, unless a new header stands above them."""
    below = lines[index + 1] if index + 1 < len(lines) else ""
    if "|" not in lines[index] or not _DASHES.fullmatch(_QUOTE_MARKS.sub("", below)):
        return False
    return not is_in_table or len(named_fields([cell.strip() for cell in _cells(lines[index].strip())])) > 1


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [text_of(cell.replace("\\|", "|")) for cell in cells]


def _joined(tables: list[_Table]) -> list[Sheet]:
    uses = Counter(tuple(table.top.cells) for table in tables if table.top)
    sheets = []
    index_by_header: dict[tuple[str, ...], int] = {}
    for table in tables:
        names = tuple(table.top.cells) if table.top else ()
        if table.top is None:
            sheets.append(Sheet(table.heading, None, table.rows))
        elif uses[names] == 1 and not _is_surely_header(table.top):
            sheets.append(Sheet(table.heading, None, [table.top, *table.rows]))
        elif names in index_by_header:
            first = sheets[index_by_header[names]]
            first.lines.extend(table.rows)
            if first.name != table.heading:
                sheets[index_by_header[names]] = first._replace(name="")
        else:
            index_by_header[names] = len(sheets)
            unnamed = [""] * (table.width - len(names))
            sheets.append(Sheet(table.heading, [*names, *unnamed], table.rows))
    check_table_count(len(sheets))
    return [sheet for sheet in sheets if sheet.lines]


def _is_surely_header(top: Line) -> bool:
    """Markdown demands a header, so people who have none put their first word there."""
    if len(named_fields(top.filled)) > 1:
        return True
    unknown = [cell for cell in top.filled if not named_fields([cell])]
    if not unknown or not named_fields(top.filled[1:]):
        return False
    # 动词 beside 意思 is a header, and so is ます形. 訳す beside 翻译 is a word.
    return not any(is_kana(cell[-1]) for cell in unknown) and len(unknown) == len(top.filled) - 1


def likely_entries(lines: list[Line]) -> list[Line]:
    """Those that hold Japanese and are neither headings nor prose."""
    entries = []
    for line in lines:
        text = _QUOTE_MARKS.sub("", line.text).rstrip()
        if has_japanese(text) and not _HEADING.match(text) and _LIKE_AN_ENTRY.match(text):
            entries.append(line)
    return entries


def as_plain_list(file: str, lines: list[Line], parsed: Parsed) -> list[Line]:
    """The lines split into cells. Headings and quotations are noted as skipped."""
    texts = [""] * (lines[-1].number if lines else 0)
    entry_mark = _heading_mark_of_entries(lines)
    for line in lines:
        if entry_mark and line.text.startswith(entry_mark):
            texts[line.number - 1] = text_of(line.text.removeprefix(entry_mark)).replace("\n", " ")
        elif _HEADING.match(line.text):
            parsed.skip(file, line, "it looks like a heading, not a word")
        elif line.text.lstrip().startswith(">"):
            parsed.skip(file, line, "it is a quotation, not a row of the list")
        else:
            cells = map(text_of, line.text.split("\t"))
            texts[line.number - 1] = "\t".join(cells).replace("\n", " ")
    return delimited.read_lines("\n".join(texts))


def _heading_mark_of_entries(lines: list[Line]) -> str:
    """Such as `## `, if most of the Japanese stands in headings of that level, as in an index of grammar."""
    japanese = [line.text for line in lines if has_japanese(line.text)]
    marks = Counter(text.partition(" ")[0] for text in japanese if _HEADING.match(text))
    for mark, count in marks.items():
        if count > 1 and 2 * count > len(japanese):
            return f"{mark} "
    return ""
