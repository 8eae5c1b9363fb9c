"""The score of an answer. Anki's first scheduler had no Hard in learning steps, so its Good was button 2.

An upgrade renumbers the log. But a package may name the wrong scheduler, and Anki imports such a one as it is, so one
log can hold both numberings. An answer is therefore read like the nearest one that only one of them can have made.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from .rows import RevlogRow

_SCORE_BY_BUTTON = {1: 1, 2: 3, 3: 4, 4: 5}
_SCORE_BY_BUTTON_OF_THREE = {1: 1, 2: 4, 3: 5, 4: 5}
# 2018-01-01, before which there was only the first scheduler.
_SECOND_SCHEDULER_MS = 1_514_764_800_000

# Conditions on `revlog`. Hard never ends the steps, and FSRS's difficulty in `factor` stays below any ease.
SHOWS_THREE = f"""type IN (0, 2) AND ease = 2
    AND (id < {_SECOND_SCHEDULER_MS} OR (type = 0 AND ivl > 0 AND lastIvl < 0 AND factor >= 1300))"""
# Easy always ends them.
SHOWS_FOUR = "type IN (0, 2) AND (ease = 4 OR (ease = 3 AND ivl < 0))"


class Sign(NamedTuple):
    """How many buttons there were at a time."""

    time_ms: int
    has_three: bool


class Buttons:
    def __init__(self, signs: Sequence[Sign]) -> None:
        """There must be at least one sign."""
        self._signs = sorted(signs)
        self._ever_three = any(sign.has_three for sign in signs)

    def score(self, answer: RevlogRow) -> int:
        if self._ever_three and answer.is_step and self._nearest_sign(answer.id).has_three:
            return _SCORE_BY_BUTTON_OF_THREE[answer.button]
        return _SCORE_BY_BUTTON[answer.button]

    def _nearest_sign(self, time_ms: int) -> Sign:
        place = bisect_left(self._signs, Sign(time_ms, False))
        neighbours = self._signs[max(place - 1, 0) : place + 1]
        return min(neighbours, key=lambda sign: abs(sign.time_ms - time_ms))
