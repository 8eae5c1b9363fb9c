"""Word lists and workbooks of the shapes that are hardest to import."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import openpyxl
from openpyxl.styles import Font

_KANA_FOR_DIGITS = str.maketrans("0123456789", "かきくけこさしすせそ")
_SHEET = "xl/worksheets/sheet1.xml"
_SHEET_OPENING = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'


def one_word(rows: int) -> str:
    """CSV in which every row gives the same word another example and another tag."""
    lines = [f"経済,けいざい,economy,経済の本を{row}冊読んだ。,lesson{row}" for row in range(rows)]
    return "\n".join(["expression,reading,meaning,example,tags", *lines])


def one_spelling(rows: int) -> str:
    """CSV in which every row gives the same spelling another reading."""
    lines = [f"生,な{str(row).translate(_KANA_FOR_DIGITS)},sense {row}" for row in range(rows)]
    return "\n".join(["expression,reading,meaning", *lines])


def write_workbook(path: Path, words: int, empty_rows: int) -> None:
    """Every row has a height and a format of its own, and ends in an empty cell that is formatted too."""
    filled = ((f"語{number}", f"word {number}") for number in range(words))
    rows = chain([("expression", "meaning")], filled, [("", "")] * empty_rows)
    # Only the sheet is written here, because openpyxl would take a minute over it.
    with zipfile.ZipFile(_workbook_with_one_style()) as model, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        for name in model.namelist():
            if name != _SHEET:
                book.writestr(name, model.read(name))
        with io.TextIOWrapper(book.open(_SHEET, "w"), encoding="utf-8") as sheet:
            sheet.writelines(_sheet_xml(rows))


def _workbook_with_one_style() -> io.BytesIO:
    book = openpyxl.Workbook()
    book.active["A1"].font = Font(bold=True)
    file = io.BytesIO()
    book.save(file)
    return file


def _sheet_xml(rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    yield _SHEET_OPENING
    for number, (word, meaning) in enumerate(rows, start=1):
        cells = _cell(f"A{number}", word) + _cell(f"B{number}", meaning) + _cell(f"C{number}", "")
        yield f'<row r="{number}" s="1" customFormat="1" ht="20" customHeight="1">{cells}</row>'
    yield "</sheetData></worksheet>"


def _cell(place: str, text: str) -> str:
    if not text:
        return f'<c r="{place}" s="1"/>'
    return f'<c r="{place}" s="1" t="inlineStr"><is><t>{text}</t></is></c>'
