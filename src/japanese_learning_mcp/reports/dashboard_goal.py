"""The exam goal as the learner is told it. `goal.reason` is English, and is addressed to the tutor."""

import math
from typing import Literal, NamedTuple

from japanese_learning_mcp.clock import days_between
from japanese_learning_mcp.models.terms import MOST_NEW_PER_DAY
from japanese_learning_mcp.models.tutor_results import Goal

from .dashboard_wording import Pace, Wording


class Outlook(NamedTuple):
    verdict: str
    tone: Literal["good", "warm", ""]
    # What to say to the tutor about it.
    request: str | None
    # None once nothing remains, or the exam is over.
    needed: Pace | None
    actual: Pace
    days_to_finish: int | None


def outlook(goal: Goal, today: str, new_per_day: int, wording: Wording) -> Outlook:
    finish = goal["finish_date"]
    needed, actual = _paces(goal, wording)
    return Outlook(
        verdict=wording.labels[_verdict(goal)],
        tone=_tone(goal["on_track"]),
        request=_request(goal, new_per_day, wording),
        needed=needed,
        actual=actual,
        days_to_finish=days_between(today, finish) if finish else None,
    )


def _verdict(goal: Goal) -> str:
    if goal["cause"] != "pace" or not goal["on_track"]:
        return f"goal_{goal['cause']}"
    if goal["actual_per_day"] < (goal["needed_per_day"] or 0):
        return "goal_on_track_until_today"
    return "goal_on_track"


def _tone(on_track: bool | None) -> Literal["good", "warm", ""]:
    if on_track is None:
        return ""
    return "good" if on_track else "warm"


def _request(goal: Goal, new_per_day: int, wording: Wording) -> str | None:
    cause = goal["cause"]
    if goal["on_track"] or cause == "few_days":
        return None
    if cause in ("few_items", "few_listed_words") and goal["target_level"]:
        return wording.labels["say_add_list"].format(goal["target_level"])
    needed = math.ceil(goal["needed_per_day"] or 0)
    if cause == "pace" and new_per_day < needed <= MOST_NEW_PER_DAY:
        return wording.count("say_more_new", needed)
    return wording.labels["say_goal" if cause in ("exam_passed", "few_items") else "say_catch_up"]


def _paces(goal: Goal, wording: Wording) -> tuple[Pace | None, Pace]:
    """What is needed, and what is done."""
    per_day = goal["actual_per_day"]
    needed_per_day = goal["needed_per_day"]
    a_day = wording.labels["a_day"]
    actual = wording.pace(per_day) if per_day else Pace("0", a_day)
    if needed_per_day is None or not goal["remaining"]:
        return None, actual
    needed = wording.pace(needed_per_day)
    # "Behind" must not stand over two equal figures.
    if needed == actual and per_day < needed_per_day:
        return Pace(f"{needed_per_day:g}", a_day), Pace(f"{per_day:g}", a_day)
    return needed, actual
