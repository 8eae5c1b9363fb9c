"""Word lists, workbooks and exports of the shapes that cost the most."""

import io
import json
import random
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from uuid import uuid4

import openpyxl
from openpyxl.styles import Font

from japanese_learning_mcp.clock import DAY, iso, system_clock

Row = dict[str, object]

WORD = "経済"
_DAYS_OF_HISTORY = 1_000
_SKILLS = ("recognition", "recall", "listening", "speaking", "usage")
_KANA_FOR_DIGITS = str.maketrans("0123456789", "かきくけこさしすせそ")
_SHEET = "xl/worksheets/sheet1.xml"
_SHEET_OPENING = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'


def one_word(rows: int) -> str:
    """CSV in which every row gives the same word another example and another tag."""
    lines = [f"{WORD},けいざい,economy,{WORD}の本を{row}冊読んだ。,lesson{row}" for row in range(rows)]
    return "\n".join(["expression,reading,meaning,example,tags", *lines])


def one_spelling(rows: int) -> str:
    """CSV in which every row gives the same spelling another reading."""
    lines = [f"生,な{str(row).translate(_KANA_FOR_DIGITS)},sense {row}" for row in range(rows)]
    return "\n".join(["expression,reading,meaning", *lines])


def long_history(reviews: int, mistakes: int) -> str:
    """A JSONL export of `WORD` alone. Each review and mistake is a change of its own, as a tutor's would be."""
    began = system_clock() - _DAYS_OF_HISTORY * DAY
    item = {"item_type": "vocabulary", "expression": WORD, "jlpt_level": "unknown", "chosen_status": "learning"}
    item |= {"status_at": began, "status_change": 1, "updated_at": began}
    changes = [_change(1, began)]
    rows = [
        {"table": "profile", "seq": 1},
        _export_row("items", 1, item | {"created_at": began, "change": 1}),
        {"table": "edits", "seq": 1, "target": "items", "target_seq": 1, "patch": item, "change": 1},
    ]
    events = _events(reviews, mistakes)
    for seq, (table, values) in enumerate(events, start=2):
        at = began + seq * _DAYS_OF_HISTORY * DAY // (len(events) + 2)
        changes.append(_change(seq, at))
        rows.append(_export_row(table, seq, values | {"item": 1, "at": at, "study_day": iso(at)[:10], "change": seq}))
    header = {"format": "japanese-learning-mcp", "format_version": 2}
    return "\n".join(map(json.dumps, [header, *changes, *rows, {"rows": len(changes) + len(rows)}]))


def _events(reviews: int, mistakes: int) -> list[tuple[str, Row]]:
    """They end with a pass in each skill, because anything left open would end the search for a follow-up early."""
    chance = random.Random(4)
    last_passes = [("reviews", {"review_type": skill, "score": 4}) for skill in _SKILLS[:reviews]]
    slip = {"activity_type": "speaking", "problem_type": "particle", "user_answer": f"{WORD}を好きです。"}
    events = [("mistakes", slip)] * mistakes
    for _ in range(reviews - len(last_passes)):
        events.append(("reviews", {"review_type": chance.choice(_SKILLS), "score": chance.randrange(1, 6)}))
    chance.shuffle(events)
    return events + last_passes


def _change(seq: int, at: int) -> Row:
    return _export_row("changes", seq, {"operation": "record_session", "made_at": at, "timezone": "Etc/UTC"})


def _export_row(table: str, seq: int, values: Row) -> Row:
    return {"table": table, "seq": seq, "id": str(uuid4()), **values}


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
