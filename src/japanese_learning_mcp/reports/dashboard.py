"""Laying out the dashboard's charts."""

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
_FEWEST_WEEKS, _MOST_WEEKS = 18, 52
_MOST_MONTHS = 120
_ROW_HEIGHT = 56


class Day(NamedTuple):
    day: str
    reviews: int
    shade: int


class Arrow(NamedTuple):
    confusion: Confusion
    start_y: int
    end_y: int
    # Signed: arrows down bow to the right and arrows up to the left, so the two directions never overlap.
    bow: int


class Cluster(NamedTuple):
    words: list[tuple[str, int]]
    arrows: list[Arrow]
    height: int


def render_dashboard(data: Dashboard) -> str:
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
    weeks = min(max(days_between(min(counts, default=today), today) // 7 + 2, _FEWEST_WEEKS), _MOST_WEEKS)
    first = add_days(today, -date.fromisoformat(today).weekday() - 7 * (weeks - 1))
    # One marathon day should not wash out all the others.
    busy = sorted(counts.values())[len(counts) * 9 // 10] if counts else 1
    dates = [add_days(first, offset) for offset in range(days_between(first, today) + 1)]
    days = [Day(day, counts.get(day, 0), min(_SHADES, -(-_SHADES * counts.get(day, 0) // busy))) for day in dates]
    return [days[start : start + 7] for start in range(0, len(days), 7)]


def _months(counts: Mapping[str, int], today: str) -> list[tuple[str, int]]:
    def number(month: str) -> int:
        return int(month[:4]) * 12 + int(month[5:7]) - 1

    numbers = range(number(min(counts, default=today)), number(today) + 1)[-_MOST_MONTHS:]
    return [(month, counts.get(month, 0)) for month in (f"{n // 12}-{n % 12 + 1:02}" for n in numbers)]


def _ends(confusion: Confusion) -> dict[str, str]:
    other = confusion["confused_with"]
    return {confusion["item_id"]: confusion["expression"], confusion["confused_with_id"] or other: other}


def _connected(confusions: Sequence[Confusion]) -> list[list[Confusion]]:
    groups: list[list[Confusion]] = []
    for confusion in confusions:
        touching = [group for group in groups if any(_ends(each).keys() & _ends(confusion).keys() for each in group)]
        groups = [group for group in groups if group not in touching]
        groups.append([*(each for group in touching for each in group), confusion])
    return sorted(groups, key=lambda group: -sum(each["count"] for each in group))


def _cluster(group: Sequence[Confusion]) -> Cluster:
    words = {key: word for confusion in group for key, word in _ends(confusion).items()}
    ys = {key: row * _ROW_HEIGHT + _ROW_HEIGHT // 2 for row, key in enumerate(words)}
    arrows = []
    for confusion in group:
        start, end = (ys[key] for key in _ends(confusion))
        reach = min(22 + 16 * abs(end - start) // _ROW_HEIGHT, 70)
        arrows.append(Arrow(confusion, start, end, reach if end > start else -reach))
    return Cluster([(words[key], y) for key, y in ys.items()], arrows, len(words) * _ROW_HEIGHT)
