"""Reading the visible sheets of an .xlsx workbook."""

import warnings
import zipfile
from contextlib import closing
from pathlib import Path
from typing import Any

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers.parsed import MOST_COLUMNS, MOST_TEXT_BYTES, Line, check_row_count

from .delimited import tidy_line

_FORMULA_ERRORS = ("#N/A", "#NAME?", "#REF!", "#VALUE!")
_LAST_ROW = 1 << 20


def read_sheets(path: Path, archive: zipfile.ZipFile) -> dict[str, list[Line]]:
    """The lines of each visible sheet that holds anything, by its name."""
    # Imported here so that only reading a workbook pays for it.
    import openpyxl

    _check_size(archive)
    try:
        with warnings.catch_warnings(), path.open("rb") as file:
            # They are about styles and extensions, which are not read.
            warnings.simplefilter("ignore")
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                sheets = {sheet.title: _lines(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}
    except UserError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and number parsers raise.
        raise UserError(f"the workbook is damaged ({type(error).__name__}). Save it again, or as CSV") from error
    return {name: lines for name, lines in sheets.items() if lines}


def _check_size(archive: zipfile.ZipFile) -> None:
    """Counting row tags is a hundred times quicker than finding out by parsing them."""
    for member in archive.infolist():
        if member.filename.startswith("xl/worksheets/") and member.filename.endswith(".xml"):
            filled_rows = 0
            with archive.open(member) as sheet:
                while chunk := sheet.read(1 << 20):
                    filled_rows += chunk.count(b"</c></row>")
                    check_row_count(filled_rows - 1)
        elif member.filename.endswith(".xml") and member.file_size > MOST_TEXT_BYTES:
            raise UserError("its text takes more than 256 MB, which is the limit. Split it into smaller files")


def _lines(sheet: Any) -> list[Line]:
    # Some programs declare a size that is too small, which would drop rows silently.
    sheet.reset_dimensions()
    lines = []
    for number, values in enumerate(sheet.iter_rows(values_only=True, max_col=MOST_COLUMNS), start=1):
        if number > _LAST_ROW:
            raise UserError("the workbook is damaged: it has rows beyond Excel's last")
        if values.count(None) == len(values):
            continue
        line = tidy_line(number, [_text(value) for value in values])
        if line:
            lines.append(line)
            check_row_count(len(lines) - 1)
    return lines


def _text(value: object) -> str:
    if value is None or value in _FORMULA_ERRORS:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # Excel writes a carriage return inside a cell this way.
    return str(value).replace("_x000D_", "")
