"""Workbooks with many empty rows, or too many filled ones."""

import re
import zipfile

import openpyxl
import pytest
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers import parsed
from japanese_learning_mcp.importers.lists import sheet_xml, workbook

STRINGS = "<si><t>橋</t></si><si><t/></si><si><r><t>は</t></r><r><t>し</t></r></si>"
# In each, @ stands for the row's number.
EMPTY = {
    "row format": '<row r="@" s="1" customFormat="1" ht="30"/>',
    "row with an end tag": '<row ht="30" r="@"></row>',
    "styled cells": '<row r="@"><c r="A@" s="1"/><c r="B@" s="1" t="n" /><c r="C@" s="1"></c></row>',
    "no numbers": '<row><c s="1"/></row>',
    "indented": "\n  <row r='@'>\n    <c s='1'/>\n  </row>",
    "blank strings": '<row r="@"><c t="s"><v>1</v></c><c t="inlineStr"><is><t> </t></is></c></row>',
    "formulas": '<row r="@"><c t="str"><f>T(B@)</f><v></v></c><c t="e"><f t="shared" si="0"/><v>#N/A</v></c></row>',
}
FILLED = {
    "shared": '<row r="@"><c r="A@" t="s"><v>0</v></c><c r="B@" t="s"><v>2</v></c><c r="C@" s="1"/></row>',
    "inline": '<row><c t="inlineStr"><is><t>橋</t></is></c><c t="inlineStr"><is><t> はし</t></is></c></row>\n',
    "formulas": '<row r="@"><c t="str"><f>X@</f><v>橋</v></c><c t="str"><f t="shared" si="0"/><v>はし</v></c></row>',
    "CDATA": '<row><c t="str"><v><![CDATA[橋]]></v></c><c t="str"><v><![CDATA[はし]]></v></c></row>',
}
WORD = ["橋", "はし"]


def numbered(rows):
    return "".join(row.replace("@", str(number)) for number, row in enumerate(rows, start=1))


def part(root, content, prefix):
    if not prefix:
        return f'<{root} xmlns="{SHEET_MAIN_NS}">{content}</{root}>'
    return re.sub(r"(</?)(?=\w)", rf"\1{prefix}:", f'<{root} xmlns:{prefix}="{SHEET_MAIN_NS}">{content}</{root}>')


@pytest.fixture
def read(tmp_path):
    def save_and_read(*sheets, prefix="", above="", below="", encoding="utf-8", hidden=()):
        book = openpyxl.Workbook()
        book.remove(book.active)
        parts = {"xl/strings.xml": part("sst", STRINGS, prefix)}
        for number, rows in enumerate(sheets, start=1):
            book.create_sheet().sheet_state = "hidden" if number in hidden else "visible"
            xml = part("worksheet", f"{above}<sheetData>{numbered(rows)}</sheetData>{below}", prefix)
            parts[f"xl/worksheets/sheet{number}.xml"] = xml.encode(encoding)
        book.save(tmp_path / "frame.xlsx")
        with zipfile.ZipFile(tmp_path / "frame.xlsx") as frame:
            members = {name: frame.read(name) for name in frame.namelist()}
        types = members["[Content_Types].xml"].decode()
        strings_type = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/>'
        parts["[Content_Types].xml"] = types.replace("<Override", strings_type + "<Override", 1)
        with zipfile.ZipFile(tmp_path / "list.xlsx", "w") as archive:
            for name, content in (members | parts).items():
                archive.writestr(name, content)
        with zipfile.ZipFile(tmp_path / "list.xlsx") as archive:
            found = workbook.read_sheets(tmp_path / "list.xlsx", archive)
        return [(line.number, line.cells) for lines in found.values() for line in lines]

    return save_and_read


@pytest.fixture
def parsed_rows(monkeypatch):
    rows = []
    parse_row = WorkSheetParser.parse_row

    def noted_parse(parser, row):
        rows.append(row)
        return parse_row(parser, row)

    monkeypatch.setattr(WorkSheetParser, "parse_row", noted_parse)
    return rows


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(sheet_xml, "_CHUNK", 97)
    monkeypatch.setattr(sheet_xml, "_LONGEST_ELEMENT", 400)


@pytest.mark.parametrize("prefix", ["", "x"])
@pytest.mark.parametrize("empty", EMPTY.values(), ids=EMPTY)
def test_empty_rows_are_neither_parsed_nor_counted(read, parsed_rows, monkeypatch, empty, prefix):
    monkeypatch.setattr(parsed, "MOST_ROWS", 10)
    rows = [empty] * 500
    for filled in FILLED.values():
        rows += [filled, *[empty] * 499]
    assert read(rows, rows, prefix=prefix) == [(501, WORD), (1001, WORD), (1501, WORD), (2001, WORD)] * 2
    assert len(parsed_rows) < 20


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("filled", FILLED.values(), ids=FILLED)
def test_rows_keep_their_numbers_wherever_the_xml_is_cut(read, filled):
    rows = []
    expected = []
    for count, empty in enumerate([*EMPTY.values()] * 3):
        rows += [*[empty] * count, filled]
        expected.append((len(rows), WORD))
    assert read(rows) == expected


@pytest.mark.parametrize("size", ["A1", "A1:XFD1048576", "nonsense"])
def test_the_declared_size_does_not_matter(read, size):
    assert read([FILLED["shared"]] * 2, above=f'<dimension ref="{size}"/>') == [(1, WORD), (2, WORD)]


def test_a_merged_column_fills_only_the_rows_of_words(read):
    meaning = '<row r="@"><c r="B@" t="str"><v>bridge</v></c></row>'
    rows = [FILLED["shared"], *[EMPTY["styled cells"]] * 98, meaning, EMPTY["row format"]]
    merges = '<mergeCells><mergeCell ref="A1:A1048576"/></mergeCells>'
    assert read(rows, below=merges) == [(1, WORD), (100, ["橋", "bridge"])]


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("0", "0"),
        (">", ">"),
        ("&#27211;", "橋"),
        ("#N/A!", "#N/A!"),
        ("<![CDATA[" + "<row/>" * 40 + "]]>", "<row/>" * 40),
        ("<![CDATA[<f>a</f>]]>", "<f>a</f>"),
        ("<!-- </sheetData><row/> -->橋", "橋"),
        ("橋" * 300, "橋" * 300),
    ],
    ids=range(8),
)
def test_no_text_is_taken_for_emptiness(read, written, text):
    empties = [EMPTY["no numbers"]] * 30
    row = f'<row><c t="str"><v>{written}</v></c></row>'
    assert read([*empties, row, *empties, FILLED["inline"]]) == [(31, [text]), (62, WORD)]


def test_a_sheet_in_utf_16_is_read(read):
    assert read([EMPTY["row format"], FILLED["shared"]], encoding="utf-16") == [(2, WORD)]


def test_rows_out_of_order_are_all_read(read):
    rows = [FILLED["shared"].replace("@", number) for number in "312"]
    assert read(rows) == [(1, WORD), (2, WORD), (3, WORD)]


def test_a_row_beyond_the_last_is_refused(read):
    with pytest.raises(UserError, match="beyond Excel's last"):
        read([FILLED["shared"].replace("@", "1048577")])


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("prefix", ["", "x"])
@pytest.mark.parametrize("filled", FILLED.values(), ids=FILLED)
def test_one_row_too_many_is_refused_before_any_is_parsed(read, parsed_rows, monkeypatch, filled, prefix):
    monkeypatch.setattr(parsed, "MOST_ROWS", 20)
    half = [filled] * 11
    assert len(read(half, half, half * 9, prefix=prefix, hidden=[3])) == 22
    parsed_rows.clear()
    monkeypatch.delattr(ExcelReader, "read_strings")
    with pytest.raises(UserError, match="more than 20 rows"):
        read(half, [*half, filled], prefix=prefix)
    assert not parsed_rows
