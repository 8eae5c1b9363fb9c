"""FSRS's model of a memory: how stable a history has made it, and how likely it is to be recalled on a day.

FSRS's curve, (1 + factor * elapsed / stability) ** decay, equals weight * (today - origin) ** decay, where the origin lies
stability / factor days before the last review. In that form the curves of many items can be added up ahead of time.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from japanese_learning_mcp.store.rows import Review

if TYPE_CHECKING:
    import fsrs

_RATING = {0: 1, 1: 1, 2: 1, 3: 2, 4: 3, 5: 4}
# Stability is the number of days after which recall has fallen to this.
_RECALL_AT_STABILITY = 0.9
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
    import fsrs

    scheduler = _scheduler(retention)
    card = fsrs.Card(card_id=1)
    day = ""
    outcomes_today: set[bool] = set()
    for review in reviews:
        # Travelling west can date a later review a day earlier; FSRS would take that as negative time.
        if review.study_day > day:
            day = review.study_day
            outcomes_today.clear()
            # FSRS floors elapsed time to 24 hours, so it is shown whole study days.
            moment = datetime.fromisoformat(day).replace(tzinfo=UTC)
        # Anki's repeats are spaced steps, which FSRS was fitted on. A repeat in a chat may follow its answer at once.
        if review.anki_id or review.passed not in outcomes_today:
            outcomes_today.add(review.passed)
            card, _ = scheduler.review_card(card, fsrs.Rating(_RATING[review.score]), moment)
    assert card.stability is not None, "a reviewed card has one"
    return Trace(card.stability, day, card.due.date().isoformat())


def curve_of(trace: Trace) -> Curve:
    factor = _RECALL_AT_STABILITY ** (1 / _decay()) - 1
    distance = max(1, round(trace.stability / factor * _TICKS_PER_DAY))
    step = 1 << max(0, distance.bit_length() - _ORIGIN_BITS)
    last = _ticks(trace.last_day)
    origin = round((last - distance) / step) * step
    return Curve(origin, round((last - origin) ** -_decay() * _WEIGHT_UNIT))


def remembered(curves: Iterable[tuple[int, int, int]], day: str) -> float:
    """How many would be recalled on that day. Each entry is an origin, a number of items, and their summed weight."""
    now = _ticks(day)
    total = 0.0
    for origin, items, weight in curves:
        if origin >= now:
            total += items
        else:
            # A review that a wrong clock dated after today would count for more than one.
            total += min(items, weight / _WEIGHT_UNIT * (now - origin) ** _decay())
    return total


def _ticks(day: str) -> int:
    return date.fromisoformat(day).toordinal() * _TICKS_PER_DAY


@cache
def _decay() -> float:
    return -_scheduler(_RECALL_AT_STABILITY).parameters[20]


@lru_cache(maxsize=4)
def _scheduler(retention: float) -> "fsrs.Scheduler":
    import fsrs

    return fsrs.Scheduler(desired_retention=retention, learning_steps=(), relearning_steps=(), enable_fuzzing=False)
