"""The shapes of the dashboard's charts. Positions are percentages of the plot, from its left and its bottom."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate, count
from typing import Literal, NamedTuple

from japanese_learning_mcp.clock import add_days, days_between
from japanese_learning_mcp.models.dashboard import Learned
from japanese_learning_mcp.models.records import DayCount

Unit = Literal["day", "week", "month", "quarter", "year"]

_UNITS: tuple[Unit, ...] = ("day", "week", "month", "quarter", "year")
_MOST_GRID_STEPS = 5
_MOST_POINTS = 180
# So many figures fit side by side on the narrowest phone.
_MOST_PERIODS = 14
_CALENDAR_WEEKS = 26
_SHADES = 4


class Point(NamedTuple):
    x: float
    y: float


class LearnedChart(NamedTuple):
    """Running totals. `line` is all that was learned, and `known_line` the part that was known before."""

    line: list[Point]
    known_line: list[Point]
    ticks: range
    # Those at the left end, in the middle and at the right end.
    days: list[str]
    by_review: int
    known_before: int


class Timeline(NamedTuple):
    """All reviews, added up by the shortest unit of which few enough reach back to the first."""

    unit: Unit
    # Each has its first day as `day`.
    periods: list[DayCount]
    ticks: range


class CalendarDay(NamedTuple):
    day: str
    reviews: int
    shade: int


class Calendar(NamedTuple):
    weeks: list[list[CalendarDay]]
    # The fewest reviews that give each shade, from the lightest that is not blank.
    thresholds: list[int]


def ticks_up_to(peak: int) -> range:
    """Round numbers from 0 to the first that is not under `peak`."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * _MOST_GRID_STEPS >= peak)
    return range(0, max(peak, 1) + step, step)


def learned_chart(learned: Learned, today: str) -> LearnedChart | None:
    """From the eve of the first day on which anything was learned."""
    first = min([*learned.by_review, *learned.known_before], default=None)
    if first is None:
        return None
    # An even number of days, so that one of them lies in the middle.
    half = days_between(first, today) // 2 + 1
    days = [add_days(today, offset) for offset in range(-2 * half, 1)]
    known = list(accumulate(learned.known_before.get(day, 0) for day in days))
    by_review = list(accumulate(learned.by_review.get(day, 0) for day in days))
    totals = [sum(parts) for parts in zip(known, by_review, strict=True)]
    ticks = ticks_up_to(totals[-1])
    labelled = [days[0], days[half], today]
    return LearnedChart(_line(totals, ticks[-1]), _line(known, ticks[-1]), ticks, labelled, by_review[-1], known[-1])


def _line(values: Sequence[int], top: int) -> list[Point]:
    last = len(values) - 1
    places = [*range(0, last, math.ceil(last / _MOST_POINTS)), last]
    return [Point(round(100 * place / last, 2), round(100 * values[place] / top, 2)) for place in places]


def added_up(first_day: str, counts: Sequence[DayCount]) -> DayCount:
    return DayCount(
        day=first_day,
        reviews=sum(each.reviews for each in counts),
        passes=sum(each.passes for each in counts),
        quiz=sum(each.quiz for each in counts),
        conversation=sum(each.conversation for each in counts),
        cards=sum(each.cards for each in counts),
    )


def by_context(counted: DayCount) -> dict[str, int]:
    """The parts of a column of reviews, from the bottom."""
    parts = {"conversation": counted.conversation, "cards": counted.cards, "quiz": counted.quiz}
    return parts | {"no_context": counted.reviews - sum(parts.values())}


def timeline(by_day: Sequence[DayCount], today: str) -> Timeline | None:
    if not by_day:
        return None
    first = by_day[0].day
    for unit in _UNITS:
        starts = _period_starts(first, today, unit)
        if starts[0] <= first:
            break
    grouped: dict[str, list[DayCount]] = defaultdict(list)
    for counted in by_day:
        grouped[_start_of(min(counted.day, today), unit)].append(counted)
    periods = [added_up(start, grouped[start]) for start in starts]
    return Timeline(unit, periods, ticks_up_to(max(period.reviews for period in periods)))


def _period_starts(first: str, today: str, unit: Unit) -> list[str]:
    """Back from today, until `first` is covered or there is no room for more."""
    starts = [_start_of(today, unit)]
    while starts[0] > first and len(starts) < _MOST_PERIODS:
        starts.insert(0, _start_of(add_days(starts[0], -1), unit))
    return starts


def _start_of(day: str, unit: Unit) -> str:
    parts = date.fromisoformat(day)
    if unit == "day":
        return day
    if unit == "week":
        return add_days(day, -parts.weekday())
    months = {"month": 1, "quarter": 3, "year": 12}[unit]
    return date(parts.year, parts.month - (parts.month - 1) % months, 1).isoformat()


def calendar(by_day: Sequence[DayCount], today: str) -> Calendar:
    """Half a year, in weeks from Monday."""
    first = add_days(_start_of(today, "week"), -7 * (_CALENDAR_WEEKS - 1))
    counts = {each.day: each.reviews for each in by_day if first <= each.day <= today}
    step = math.ceil(_reviews_on_a_busy_day(counts) / _SHADES)
    days = []
    for offset in range(days_between(first, today) + 1):
        day = add_days(first, offset)
        reviews = counts.get(day, 0)
        days.append(CalendarDay(day, reviews, shade=min(math.ceil(reviews / step), _SHADES)))
    weeks = [days[start : start + 7] for start in range(0, len(days), 7)]
    return Calendar(weeks, [1 + shade * step for shade in range(_SHADES)])


def _reviews_on_a_busy_day(counts: Mapping[str, int]) -> int:
    """The 90th percentile, since one marathon day should not wash out all the others."""
    if not counts:
        return 1
    return sorted(counts.values())[len(counts) * 9 // 10]
