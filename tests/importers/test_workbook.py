import zipfile
from datetime import date, time, timedelta

import openpyxl
import pytest
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from japanese_learning_mcp.importers.lists import sheet_xml, workbook

DAY = date(2026, 1, 2)
SERIAL = 46024
SHOWN = [
    (DAY, 'm"月"d"日"', "1月2日"),
    (DAY, 'm"月"d"日";@', "1月2日"),
    (DAY, r"yyyy\-mm\-dd", "2026-01-02"),
    (DAY, "d-mmm-yy", "2-Jan-26"),
    (DAY, "dddd, mmmm d", "Friday, January 2"),
    (DAY, '[$-411]ggge"年"m"月"d"日"(aaa)', "令和8年1月2日(金)"),
    (date(1989, 1, 7), "[$-411]ge.m.d", "S64.1.7"),
    (DAY, "[$-804]aaaa", "星期五"),
    (DAY, r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy", "2026年1月2日"),
    (date(2026, 10, 21), '[DBNum1][$-804]yyyy"年"m"月"d"日"', "二〇二六年十月二十一日"),
    (3, 'd"日"', "3日"),
    (time(15, 5), "h:mm", "15:05"),
    (time(15, 5), "h:mm AM/PM", "3:05 PM"),
    (time(0, 5, 9), 'mm"分"ss"秒"', "05分09秒"),
    (time(9), '[$-411]AM/PMh"時"', "午前9時"),
    (timedelta(hours=30), "[h]:mm", "30:00"),
    (0.3, "0%", "30%"),
    (0.125, "0.0%", "12.5%"),
    (2.675, "0.00", "2.68"),
    (2.5, "0", "3"),
    (0.5, "#.##", ".5"),
    (1.5, "0.0#", "1.5"),
    (1234567, "#,##0", "1,234,567"),
    (1234567, '#,##0,"千"', "1,235千"),
    (7, "000", "007"),
    (1000001, "000-0000", "100-0001"),
    (100, '0"円"', "100円"),
    (3, '"第"General"課"', "第3課"),
    (1500, "[$¥-411]#,##0", "¥1,500"),
    (-5, "0.0", "-5.0"),
    (-5, '0;[Red]"▲"0', "▲5"),
    (0, '0;-0;"なし"', "なし"),
    (20000, '[>=10000]0"以上";0', "20000以上"),
    (0.5, "# ?/?", "1/2"),
    (1.25, "# ?/4", "1 1/4"),
    (12, "0_);[Red](0)", "12"),
    (100.0, "General", "100"),
    (0.1 + 0.2, "General", "0.3"),
    (12, "@", "12"),
    ("田中", '@"さん"', "田中さん"),
    ("鏡", "0.00", "鏡"),
    (True, "General", "TRUE"),
    (False, "General", "FALSE"),
    ("#DIV/0!", "General", ""),
    ("#NUM!", "General", ""),
    ("#1", "General", "#1"),
]


@pytest.fixture
def book():
    return openpyxl.Workbook()


@pytest.fixture
def saved_rows(book, tmp_path):
    def save_and_read():
        book.save(tmp_path / "list.xlsx")
        with zipfile.ZipFile(tmp_path / "list.xlsx") as archive:
            [lines] = workbook.read_sheets(tmp_path / "list.xlsx", archive).values()
        return [line.cells for line in lines]

    return save_and_read


def test_cells_are_read_as_they_are_shown(book, saved_rows):
    for row, (value, number_format, _) in enumerate(SHOWN, start=1):
        book.active.cell(row, 1, value).number_format = number_format
        book.active.cell(row, 2, number_format)
    assert saved_rows() == [[shown, number_format] for _, number_format, shown in SHOWN]


@pytest.mark.parametrize(
    ("charset", "shown"),
    [
        (128, ["2026/1/2", "2026年1月2日", "1月2日", "R8.1.2", "令和8年1月2日", "15時00分"]),
        (134, ["2026/1/2", "2026年1月2日", "1月2日", "2026年1月", "1月2日", "15时00分"]),
        (None, ["2026/1/2", "2026年1月2日", "1月2日", "2026年1月", "1月2日", "15時00分"]),
    ],
)
def test_built_in_formats_follow_the_language_of_the_workbook(book, saved_rows, charset, shown):
    book._fonts[0] = Font(name="any", charset=charset)
    for column, format_id in enumerate([14, 31, 56, 57, 58, 32], start=1):
        cell = book.active.cell(1, column, SERIAL + 0.625)
        cell.number_format = "0"
        cell._style.numFmtId = format_id
    assert saved_rows() == [shown]


def test_dates_may_count_from_1904(book, saved_rows):
    book.epoch = CALENDAR_MAC_1904
    book.active.cell(1, 1, DAY).number_format = "yyyy/m/d"
    assert saved_rows() == [["2026/1/2"]]


def test_any_error_is_empty(book, saved_rows):
    book.active.append(["#BUSY!", "鏡"])
    book.active["A1"].data_type = "e"
    assert saved_rows() == [["", "鏡"]]


@pytest.mark.parametrize("chunk", [1 << 20, 64])
def test_a_merged_cell_counts_for_its_rows_but_a_title_stays_one_cell(book, saved_rows, monkeypatch, chunk):
    monkeypatch.setattr(sheet_xml, "_CHUNK", chunk)
    for row in (["単語帳"], [], ["N5", "在る", "to be"], [None, "有る"], [None, "鏡", "mirror"], [None, "窓"]):
        book.active.append(row)
    for cells in ("A1:C2", "A3:A5", "C3:C4"):
        book.active.merge_cells(cells)
    assert saved_rows() == [
        ["単語帳"],
        ["N5", "在る", "to be"],
        ["N5", "有る", "to be"],
        ["N5", "鏡", "mirror"],
        ["", "窓"],
    ]
