"""The dashboard's rounding, and what it makes of the goal."""

import pytest

from japanese_learning_mcp.reports.dashboard_goal import outlook
from japanese_learning_mcp.reports.dashboard_wording import Wording
from japanese_learning_mcp.reports.rendering import labels

ENGLISH = Wording(labels("dashboard", "en"))
BEHIND = {
    "target_level": "N3",
    "remaining": 900,
    "needed_per_day": 12.3,
    "actual_per_day": 4.0,
    "finish_date": "2026-10-13",
    "on_track": False,
    "cause": "pace",
}


def told(**changes):
    return outlook(BEHIND | changes, "2026-03-02", 10, ENGLISH)


@pytest.mark.parametrize(
    ("part", "whole", "percent"),
    [(249, 250, 99), (99_999, 100_000, 99), (7, 7, 100), (1, 900, 1), (0, 5, 0), (2, 3, 67)],
)
def test_a_percentage_is_100_only_for_all_and_0_only_for_none(part, whole, percent):
    assert ENGLISH.percent(part, whole) == percent


@pytest.mark.parametrize(
    ("per_day", "said"),
    [
        (1234.5, "1,234 a day"),
        (12.3, "12 a day"),
        (4.0, "4 a day"),
        (5.11, "5.1 a day"),
        (0.3, "2 a week"),
        (0.0, "< 1 a week"),
    ],
)
def test_the_pace_that_is_needed_is_rounded_as_a_person_would(per_day, said):
    assert " ".join(told(needed_per_day=per_day).needed) == said


def test_no_pace_is_needed_once_nothing_remains():
    assert told(remaining=0, needed_per_day=0.0, on_track=True, cause="all_learned").needed is None


def test_behind_never_stands_over_two_equal_figures():
    shown = told(needed_per_day=12.3, actual_per_day=12.14)
    assert (shown.needed.figure, shown.actual.figure) == ("12.3", "12.14")


def test_on_track_under_a_lower_pace_is_explained():
    assert "once today's new words" in told(on_track=True).verdict


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({}, "Give me 13 new words a day."),
        ({"needed_per_day": 8.0}, "Help me get back on track for my exam."),
        ({"cause": "overdue"}, "Help me get back on track for my exam."),
        ({"cause": "failing"}, "Help me get back on track for my exam."),
        ({"cause": "few_items", "on_track": None}, "Add the N3 words."),
        ({"cause": "few_listed_words", "on_track": None}, "Add the N3 words."),
        ({"cause": "few_items", "on_track": None, "target_level": None}, "Help me set my JLPT level and exam date."),
        (
            {"cause": "exam_passed", "on_track": None, "needed_per_day": None},
            "Help me set my JLPT level and exam date.",
        ),
        ({"cause": "few_days", "on_track": None}, None),
    ],
)
def test_each_verdict_says_what_to_ask_for(changes, sentence):
    assert told(**changes).request == sentence


@pytest.mark.parametrize(
    ("days", "said"), [(0, "Today"), (1, "tomorrow"), (187, "in 187 days"), (9391, "in about 26 years")]
)
def test_a_distance_is_given_in_a_fitting_unit(days, said):
    assert ENGLISH.ahead(days) == said


def test_dates_are_written_in_the_pages_language():
    assert ENGLISH.day("2026-03-02") == "2 Mar 2026"
    assert Wording(labels("dashboard", "zh")).day("2026-03-02") == "2026年3月2日"
