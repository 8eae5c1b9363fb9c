"""Laying out the dashboard's charts."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from japanese_learning_mcp.clock import add_days, days_between
from japanese_learning_mcp.japanese.characters import folds_touching
from japanese_learning_mcp.models.records import Dashboard
from japanese_learning_mcp.models.results import Confusion
from japanese_learning_mcp.models.terms import ITEM_TYPES, LEVELS, SKILLS, STATUSES
from japanese_learning_mcp.models.tutor_results import DayReviews

from .rendering import render

_SHADES = 4
_FEWEST_WEEKS = 18
_MOST_WEEKS = 52
_MOST_MONTHS = 120
# In pixels.
_ROW_HEIGHT = 56
_LEAST_BOW = 22
_BOW_PER_ROW = 16
_MOST_BOW = 70


class Day(NamedTuple):
    day: str
    reviews: int
    shade: int


class Month(NamedTuple):
    month: str
    reviews: int


class Word(NamedTuple):
    text: str
    y: int


class Arrow(NamedTuple):
    confusion: Confusion
    start_y: int
    end_y: int
    # Signed: arrows down bow to the right and arrows up to the left, so the two directions never overlap.
    bow: int


class Cluster(NamedTuple):
    """One drawing: a column of words that were mixed up, with an arrow for each mix-up."""

    words: list[Word]
    arrows: list[Arrow]
    height: int


def render_dashboard(data: Dashboard) -> str:
    """One HTML page that needs no other file and no network."""
    return render(
        "dashboard.html",
        data.briefing["profile"]["language"],
        **data._asdict(),
        calendar=_calendar(data.year["by_day"], data.year["today"]),
        months=_months(data.reviews_by_month, data.year["today"]),
        clusters=[_cluster(group) for group in _connected(data.confusions)],
        characters=folds_touching("".join(item["expression"] for item in data.items)),
        skills=SKILLS,
        item_types=ITEM_TYPES,
        levels=LEVELS,
        statuses=STATUSES,
    )


def _calendar(by_day: Sequence[DayReviews], today: str) -> list[list[Day]]:
    """Weeks from Monday, reaching back as far as there is history."""
    counts = {day["day"]: day["reviews"] for day in by_day}
    oldest = min(counts, default=today)
    weeks = days_between(oldest, today) // 7 + 2
    weeks = min(max(weeks, _FEWEST_WEEKS), _MOST_WEEKS)
    this_monday = add_days(today, -date.fromisoformat(today).weekday())
    first = add_days(this_monday, -7 * (weeks - 1))
    busy = _reviews_on_a_busy_day(counts)
    days = []
    for offset in range(days_between(first, today) + 1):
        day = add_days(first, offset)
        reviews = counts.get(day, 0)
        shade = min(math.ceil(_SHADES * reviews / busy), _SHADES)
        days.append(Day(day, reviews, shade))
    return [days[start : start + 7] for start in range(0, len(days), 7)]


def _reviews_on_a_busy_day(counts: Mapping[str, int]) -> int:
    """The 90th percentile, since one marathon day should not wash out all the others."""
    if not counts:
        return 1
    return sorted(counts.values())[len(counts) * 9 // 10]


def _months(counts: Mapping[str, int], today: str) -> list[Month]:
    """Each month from the first with a review, the empty ones too."""
    first = _month_number(min(counts, default=today))
    months = []
    for number in range(first, _month_number(today) + 1):
        year, months_into_it = divmod(number, 12)
        month = f"{year}-{months_into_it + 1:02}"
        months.append(Month(month, counts.get(month, 0)))
    return months[-_MOST_MONTHS:]


def _month_number(month_or_day: str) -> int:
    year, month = month_or_day.split("-")[:2]
    return int(year) * 12 + int(month) - 1


def _words_in(confusions: Sequence[Confusion]) -> dict[str, str]:
    """By item id, or by its own text for a word that is not saved."""
    words = {}
    for confusion in confusions:
        other = confusion["confused_with"]
        words[confusion["item_id"]] = confusion["expression"]
        words[confusion["confused_with_id"] or other] = other
    return words


def _connected(confusions: Sequence[Confusion]) -> list[list[Confusion]]:
    """Groups that share no word with one another, the most often confused first."""
    groups: list[list[Confusion]] = []
    for confusion in confusions:
        ends = _words_in([confusion]).keys()
        joined = []
        apart = []
        for group in groups:
            if ends.isdisjoint(_words_in(group)):
                apart.append(group)
            else:
                joined.extend(group)
        groups = [*apart, [*joined, confusion]]
    return sorted(groups, key=_times_confused, reverse=True)


def _times_confused(group: Sequence[Confusion]) -> int:
    return sum(confusion["count"] for confusion in group)


def _cluster(group: Sequence[Confusion]) -> Cluster:
    words = {}
    for row, (key, text) in enumerate(_words_in(group).items()):
        words[key] = Word(text, y=row * _ROW_HEIGHT + _ROW_HEIGHT // 2)
    arrows = []
    for confusion in group:
        start, end = _words_in([confusion])
        arrows.append(_arrow(confusion, words[start].y, words[end].y))
    return Cluster(list(words.values()), arrows, height=len(words) * _ROW_HEIGHT)


def _arrow(confusion: Confusion, start_y: int, end_y: int) -> Arrow:
    rows = abs(end_y - start_y) // _ROW_HEIGHT
    bow = min(_LEAST_BOW + _BOW_PER_ROW * rows, _MOST_BOW)
    return Arrow(confusion, start_y, end_y, bow if end_y > start_y else -bow)
