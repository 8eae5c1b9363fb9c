"""FSRS's model of a memory: how stable a history has made it, and how likely it is to be recalled on a day.

FSRS's curve, (1 + factor * elapsed / stability) ** decay, equals weight * (today - origin) ** decay, where the origin lies
stability / factor days before the last review. In that form the curves of many items can be added up ahead of time.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from japanese_learning_mcp.store.rows import Review

from . import fsrs_model
from .fsrs_model import AGAIN, DECAY, EASY, FACTOR, GOOD, HARD

_RATING = {0: AGAIN, 1: AGAIN, 2: AGAIN, 3: HARD, 4: GOOD, 5: EASY}
_TICKS_PER_DAY = 64
# An origin is rounded by at most 1/32 of its distance, which moves one item's chance by under 0.005.
_ORIGIN_BITS = 5
# Weights are whole millionths, so that adding one to a sum and taking it out again is exact.
_WEIGHT_UNIT = 1_000_000


class Trace(NamedTuple):
    """What FSRS makes of a history. Days are study days."""

    stability: float
    last_day: str
    due_day: str


class Curve(NamedTuple):
    origin: int
    weight: int


# Its origin is never reached.
NEVER_FORGOTTEN = Curve(origin=2**40, weight=0)


def trace_of(reviews: Sequence[Review], retention: float) -> Trace:
    """There must be reviews, in order of time. Only `due_day` depends on `retention`."""
    answers = []
    day = ""
    day_number = 0
    outcomes_today: set[bool] = set()
    for review in reviews:
        elapsed = 0
        # Travelling west can date a later review a day earlier; FSRS would take that as negative time.
        if review.study_day > day:
            day = review.study_day
            elapsed = date.fromisoformat(day).toordinal() - day_number
            day_number += elapsed
            outcomes_today.clear()
        # Anki's repeats are spaced steps, which FSRS was fitted on. A repeat in a chat may follow its answer at once.
        if review.anki_id or review.passed not in outcomes_today:
            outcomes_today.add(review.passed)
            answers.append((elapsed, _RATING[review.score]))
    stability = fsrs_model.stability_after(answers)
    due_day = date.fromordinal(day_number + fsrs_model.days_to_wait(stability, retention))
    return Trace(stability, day, due_day.isoformat())


def curve_of(trace: Trace) -> Curve:
    distance = max(1, round(trace.stability / FACTOR * _TICKS_PER_DAY))
    step = 1 << max(0, distance.bit_length() - _ORIGIN_BITS)
    last = _ticks(trace.last_day)
    origin = round((last - distance) / step) * step
    return Curve(origin, round((last - origin) ** -DECAY * _WEIGHT_UNIT))


def remembered(curves: Iterable[tuple[int, int, int]], day: str) -> float:
    """How many would be recalled on that day. Each entry is an origin, a number of items, and their summed weight."""
    now = _ticks(day)
    total = 0.0
    for origin, items, weight in curves:
        if origin >= now:
            total += items
        else:
            # A review that a wrong clock dated after today would count for more than one.
            total += min(items, weight / _WEIGHT_UNIT * (now - origin) ** DECAY)
    return total


def _ticks(day: str) -> int:
    return date.fromisoformat(day).toordinal() * _TICKS_PER_DAY
