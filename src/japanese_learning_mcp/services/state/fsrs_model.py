"""The formulas of FSRS-6 with its default parameters, as plain arithmetic.

Every replay runs them for each review, which the library `fsrs` is too slow for. The tests hold the two equal.
"""

from collections.abc import Iterable
from math import exp

AGAIN, HARD, GOOD, EASY = 1, 2, 3, 4
# The whole days since the review before, and the rating.
Answer = tuple[int, int]

DECAY = -0.1542
# It makes stability the number of days after which recall has fallen to 90%.
FACTOR: float = 0.9 ** (1 / DECAY) - 1

_LONGEST_WAIT_DAYS = 36_500
_LEAST_STABILITY = 0.001
_EASIEST = 1.0
_HARDEST = 10.0
_FIRST_STABILITY = {AGAIN: 0.212, HARD: 1.2931, GOOD: 2.3065, EASY: 8.2956}
_FIRST_DIFFICULTY = {rating: 7.4133 - exp(0.8334 * (rating - 1)) for rating in _FIRST_STABILITY}
_DIFFICULTY_STEP = {rating: 3.0194 * (GOOD - rating) / 9 for rating in _FIRST_STABILITY}
_PULL_TO_EASY = 0.001
_SAME_DAY_GROWTH = {rating: exp(0.5425 * (rating - GOOD + 0.0912)) for rating in _FIRST_STABILITY}
_GROWTH = {HARD: 0.6014 * exp(1.8722), GOOD: exp(1.8722), EASY: 1.8729 * exp(1.8722)}


def stability_after(answers: Iterable[Answer]) -> float:
    """There must be at least one."""
    later = iter(answers)
    _, rating = next(later)
    stability = _FIRST_STABILITY[rating]
    difficulty = max(_FIRST_DIFFICULTY[rating], _EASIEST)
    for days, rating in later:
        forgotten = 1 - (1 + FACTOR * days / stability) ** DECAY
        if not days:
            stability = _after_repeat(stability, rating)
        elif rating == AGAIN:
            stability = _after_lapse(stability, difficulty, forgotten)
        else:
            stability *= 1 + _GROWTH[rating] * (11 - difficulty) * stability**-0.1666 * (exp(0.796 * forgotten) - 1)
        difficulty += _DIFFICULTY_STEP[rating] * (_HARDEST - difficulty)
        difficulty += _PULL_TO_EASY * (_FIRST_DIFFICULTY[EASY] - difficulty)
        # No step goes past the hardest.
        if difficulty < _EASIEST:
            difficulty = _EASIEST
    return stability


def _after_repeat(stability: float, rating: int) -> float:
    growth: float = _SAME_DAY_GROWTH[rating] * stability**-0.0658
    if rating != AGAIN:
        growth = max(growth, 1.0)
    return max(stability * growth, _LEAST_STABILITY)


def _after_lapse(stability: float, difficulty: float, forgotten: float) -> float:
    relearned: float = 1.4835 * difficulty**-0.0614 * ((stability + 1) ** 0.2629 - 1) * exp(1.6483 * forgotten)
    return max(min(relearned, stability / _SAME_DAY_GROWTH[GOOD]), _LEAST_STABILITY)


def days_to_wait(stability: float, retention: float) -> int:
    """Until the chance of recall has fallen to `retention`."""
    days: int = round(stability / FACTOR * (retention ** (1 / DECAY) - 1))
    return min(max(days, 1), _LONGEST_WAIT_DAYS)
