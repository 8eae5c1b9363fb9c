"""Sheets on the built-in lists of every level, judged from the rendered page by `sheet_judge`."""

import copy
from collections import Counter

import pytest

import sheet_drills
from japanese_learning_mcp.importers.built_in import NAMES, read_lists
from japanese_learning_mcp.models.records import Question, Shortfall, Worksheet
from japanese_learning_mcp.reports.worksheet import render_worksheet
from sheet_judge import Judge, Row

GROUPS_FOR_AN_ORDER = 8
SKILLS = ("recognition", "recall", "usage")


@pytest.fixture(scope="module")
def listed():
    return read_lists(NAMES).entries


def chosen_groups(entries, offset):
    """Some groups from across each order, and then one from each list of kana or grammar."""
    groups = []
    for order in sheet_drills.ORDERS:
        every = sheet_drills.groups_of(entries, order)
        groups += every[offset :: len(every) // GROUPS_FOR_AN_ORDER]
    for name in NAMES:
        if not name.endswith(("words", "kanji")):
            groups.append(sheet_drills.groups_of([entry for entry in entries if entry.source == name], "spelling")[0])
    return groups


@pytest.mark.parametrize(("language", "offset"), [("en", 3), ("zh", 29)])
def test_every_sheet_is_fair(tutor, listed, language, offset):
    entries = copy.deepcopy(listed)
    groups = chosen_groups(entries, offset)
    for number, group in enumerate(groups):
        for entry in group:
            entry.tags.append(f"group{number}")
    saved = [entry for entry in entries if entry.tags]
    for entry in saved if language == "zh" else []:
        entry.fields.setdefault("meaning_zh", sheet_drills.stand_in_chinese(entry))
    tutor.update_profile(language=language)
    sheet_drills.save_as_due(tutor, saved, lambda number: SKILLS[number % len(SKILLS)])
    judge = Judge([sheet_drills.row_of(entry, language) for entry in entries])

    sheets = [sheet_drills.drill(tutor, f"group{number}") for number in range(len(groups))]

    assert [fault for sheet in sheets for fault in judge.faults(sheet.html, sheet.asked)] == []
    # An empty sheet would be fair too.
    kinds = Counter(question.kind for sheet in sheets for question in sheet.questions)
    assert kinds.total() > 18 * len(sheets)
    assert min(kinds[kind] for kind in ("reading", "meaning", "word", "gap")) > 30
    assert {entry.source for entry in saved} == set(NAMES)


HOUSE = Row("vocabulary", "家", "いえ", "house")
HOME = Row("vocabulary", "住宅", "じゅうたく", "house; housing")
BUY = Row("vocabulary", "買う", "かう", "to buy")


@pytest.mark.parametrize(
    ("question", "row", "fault"),
    [
        (Question("reading", "recognition", "家", "家", "いえ", hint="イエ"), HOUSE, "answer shown"),
        (Question("word", "recall", "買う", "买", "買う"), BUY, "answer shown"),
        (Question("word", "recall", "家", "house", "家"), HOUSE, "right answer refused"),
        (Question("gap", "usage", "買う", "車を＿＿。", "買った", "to buy", note="かった"), BUY, "cannot be answered"),
        (
            Question("choice", "recognition", "買う", "車を＿＿。", "買う", choices=("買う", "売る")),
            BUY,
            "cannot be answered",
        ),
        (Question("word", "usage", "買う", "to buy", "買う"), BUY, "wrong skill"),
    ],
)
def test_the_judge_finds_each_kind_of_fault(question, row, fault):
    html = render_worksheet(Worksheet("2026-03-02", "en", [question], 0, True, Shortfall()))
    assert [name for name, *_ in Judge([HOUSE, HOME, BUY]).faults(html, [row])] == [fault]
