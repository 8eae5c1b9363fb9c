"""Reading the visible sheets of an .xlsx workbook, with each cell as it is shown."""

import warnings
import zipfile
from collections import defaultdict
from collections.abc import Container, Iterator
from datetime import date, time, timedelta
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import IO, Any, NamedTuple

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers.parsed import MOST_COLUMNS, MOST_TEXT_BYTES, Line, check_row_count

from . import cell_formats, sheet_xml
from .delimited import tidy_line

# A workbook gives only the id of a built-in format. What these show depends on the language of Excel.
_JAPANESE_FORMATS = {
    14: "yyyy/m/d",
    22: "yyyy/m/d h:mm",
    30: "m/d/yy",
    31: "yyyy年m月d日",
    32: "h時mm分",
    33: "h時mm分ss秒",
    **dict.fromkeys((27, 36, 50, 57), "ge.m.d"),
    **dict.fromkeys((28, 29, 51, 54, 58), "ggge年m月d日"),
    **dict.fromkeys((34, 52, 55), "yyyy年m月"),
    **dict.fromkeys((35, 53, 56), "m月d日"),
}
# Four ids are times of day in Chinese and dates in Japanese, and the value tells which was meant.
_OTHER_FORMATS = {
    **_JAPANESE_FORMATS,
    **dict.fromkeys((27, 36, 50, 57), "yyyy年m月"),
    **dict.fromkeys((28, 29, 51, 54, 58), "m月d日"),
    **dict.fromkeys((34, 55), "[<1]上午/下午h时mm分;yyyy年m月"),
    **dict.fromkeys((35, 56), "[<1]上午/下午h时mm分ss秒;m月d日"),
}
_CHINESE_FORMATS = {**_OTHER_FORMATS, 30: "m-d-yy", 32: "h时mm分", 33: "h时mm分ss秒"}
# The language is not saved, but the character set of the default font follows it.
_FORMATS_BY_CHARSET = {128: _JAPANESE_FORMATS, 134: _CHINESE_FORMATS}


class _Merge(NamedTuple):
    """A merged cell that reaches down from its first row. Its text goes into its first column only."""

    column: int
    last_row: int


class _Row(NamedTuple):
    number: int
    # Up to the last that is not empty.
    texts: list[str]


def read_sheets(path: Path, archive: zipfile.ZipFile) -> dict[str, list[Line]]:
    """The lines of each visible sheet that holds anything, by its name."""
    _check_size(archive)
    try:
        with warnings.catch_warnings(), path.open("rb") as file:
            # They are about looks and extensions, which are not read.
            warnings.simplefilter("ignore")
            sheets = _Workbook(file, archive).read()
    except UserError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and number parsers raise.
        raise UserError(f"the workbook is damaged ({type(error).__name__}). Save it again, or as CSV") from error
    return {name: lines for name, lines in sheets.items() if lines}


def _check_size(archive: zipfile.ZipFile) -> None:
    for member in archive.infolist():
        is_held_whole = member.filename.endswith(".xml") and not member.filename.startswith("xl/worksheets/")
        if is_held_whole and member.file_size > MOST_TEXT_BYTES:
            raise UserError("its text takes more than 256 MB, which is the limit. Split it into smaller files")


class _Workbook:
    """Takes the steps of `load_workbook` one by one, since that parses every string and any sheet of unstated size."""

    def __init__(self, file: IO[bytes], archive: zipfile.ZipFile) -> None:
        # Imported here so that only reading a workbook pays for it.
        from openpyxl.reader.excel import ExcelReader
        from openpyxl.styles.stylesheet import apply_stylesheet

        self._archive = archive
        self._reader: Any = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        self._reader.read_manifest()
        self._reader.read_workbook()
        self._book: Any = self._reader.wb
        apply_stylesheet(archive, self._book)
        self._format_of = cache(self._format_of_uncached)

    def read(self) -> dict[str, list[Line]]:
        members = self._visible_sheets()
        self._check_row_count(list(members.values()))
        self._reader.read_strings()
        blank_strings = [index for index, text in enumerate(self._reader.shared_strings) if not text.strip()]
        return {name: self._lines(member, blank_strings) for name, member in members.items()}

    def _visible_sheets(self) -> dict[str, str]:
        """Each one's name in the archive, by its title."""
        members = {}
        for sheet, link in self._reader.parser.find_sheets():
            if sheet.state == "visible" and "chartsheet" not in link.Type and link.target in self._reader.valid_files:
                members[sheet.name] = link.target
        return members

    def _check_row_count(self, members: list[str]) -> None:
        """Before anything long is parsed. Each sheet may have a header."""
        from openpyxl.xml.constants import SHARED_STRINGS

        blank_strings = []
        if strings := self._reader.package.find(SHARED_STRINGS):
            with self._archive.open(strings.PartName[1:]) as source:
                blank_strings = list(sheet_xml.blank_strings_in(source))
        total = 0
        for member in members:
            in_sheet = 0
            with self._archive.open(member) as source:
                for count in sheet_xml.count_filled_rows(source, blank_strings):
                    in_sheet += count
                    check_row_count(total + in_sheet - 1)
            total += max(in_sheet - 1, 0)

    def _lines(self, member: str, blank_strings: list[int]) -> list[Line]:
        with self._archive.open(member) as source:
            rows = sorted(self._rows(sheet_xml.FilledRows(source, blank_strings)), key=attrgetter("number"))
        with self._archive.open(member) as source:
            merges = _merges_by_first_row(source, {row.number for row in rows})
        _fill_merged_cells(rows, merges)
        return list(filter(None, (tidy_line(row.number, row.texts) for row in rows)))

    def _rows(self, source: sheet_xml.FilledRows) -> Iterator[_Row]:
        """A row with nothing of its own is left out. It is at most the lower part of a tall one."""
        count = 0
        for number, cells in self._parsed_rows(source):
            sheet_xml.check_row_number(number)
            texts = {}
            for cell in cells:
                if cell["column"] <= MOST_COLUMNS and (text := self._text(cell)):
                    texts[cell["column"]] = text
            if texts:
                yield _Row(number, [texts.get(column, "") for column in range(1, max(texts) + 1)])
                count += 1
                check_row_count(count - 1)

    def _parsed_rows(self, source: sheet_xml.FilledRows) -> Iterator[tuple[int, list[dict[str, Any]]]]:
        """Whatever size the sheet declares. Some programs declare too little, which would drop rows silently."""
        from openpyxl.worksheet._reader import DATA_TAG, ROW_TAG, WorkSheetParser
        from openpyxl.xml.functions import iterparse

        parser = WorkSheetParser(
            source,
            self._reader.shared_strings,
            data_only=True,
            epoch=self._book.epoch,
            date_formats=self._book._date_formats,
            timedelta_formats=self._book._timedelta_formats,
        )
        for _, element in iterparse(source):
            if element.tag == ROW_TAG:
                yield parser.parse_row(element)
                element.clear()
                parser.row_dimensions.clear()
            elif element.tag == DATA_TAG:
                return

    def _text(self, cell: dict[str, Any]) -> str:
        value = cell["value"]
        if value is None or cell["data_type"] == "e" or value in sheet_xml.ERRORS_AS_TEXT:
            return ""
        if isinstance(value, bool):
            return str(value).upper()
        number_format = self._format_of(cell["style_id"])
        if isinstance(value, str):
            # Excel writes a carriage return inside a cell this way.
            return cell_formats.shown_text(value.replace("_x000D_", ""), number_format)
        if isinstance(value, date | time | timedelta):
            from openpyxl.utils.datetime import to_excel

            value = to_excel(value, self._book.epoch)  # type: ignore[no-untyped-call]
        return cell_formats.shown_number(value, number_format, self._book.epoch)

    def _format_of_uncached(self, style_id: int) -> str:
        from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE

        fonts = self._book._fonts
        local_formats = _FORMATS_BY_CHARSET.get(fonts[0].charset, _OTHER_FORMATS) if fonts else _OTHER_FORMATS
        try:
            format_id = self._book._cell_styles[style_id].numFmtId
            if format_id >= BUILTIN_FORMATS_MAX_SIZE:
                return str(self._book._number_formats[format_id - BUILTIN_FORMATS_MAX_SIZE])
        except IndexError:
            # Some programs number their cells' styles and save none.
            return "General"
        return local_formats.get(format_id) or BUILTIN_FORMATS.get(format_id, "General")


def _merges_by_first_row(source: IO[bytes], filled_rows: Container[int]) -> dict[int, set[_Merge]]:
    from openpyxl.utils import column_index_from_string

    merges = defaultdict(set)
    for letters, first_row, last_row in sheet_xml.merged_cells(source):
        if last_row > first_row and first_row in filled_rows:
            column = column_index_from_string(letters)
            if column <= MOST_COLUMNS:
                merges[first_row].add(_Merge(column, last_row))
    return merges


def _fill_merged_cells(rows: list[_Row], merges: dict[int, set[_Merge]]) -> None:
    reaching_down: dict[_Merge, str] = {}
    for number, texts in rows:
        for merge, text in list(reaching_down.items()):
            if merge.last_row < number:
                del reaching_down[merge]
            else:
                texts += [""] * (merge.column - len(texts))
                texts[merge.column - 1] = text
        for merge in merges.get(number, ()):
            reaching_down[merge] = texts[merge.column - 1] if merge.column <= len(texts) else ""
