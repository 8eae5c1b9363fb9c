"""Where reviews are made, and whether the passes of each place stand up to a later quiz."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from japanese_learning_mcp.models.terms import CONTEXTS, Context
from japanese_learning_mcp.models.tutor_results import ContextFigures
from japanese_learning_mcp.store.txn import Txn

from .period import last_days

_FEWEST_CASES = 20
# A pass is checked weeks after it was given, so a week's checks are too few to judge by.
_FEWEST_DAYS = 90
_LEAST_GAP = 0.03
_STANDARD_ERRORS = 2.5


class _Checked(NamedTuple):
    passes: int = 0
    held: int = 0

    @property
    def share(self) -> float | None:
        return self.held / self.passes if self.passes >= _FEWEST_CASES else None


def figures(txn: Txn, days: int, reviews: Mapping[Context, int]) -> dict[str, ContextFigures]:
    """`reviews` has the number of the period's reviews in each context."""
    checked = _checked(txn, days)
    found: dict[str, ContextFigures] = {}
    for context in CONTEXTS:
        share = checked[context].share
        found[context] = {"reviews": reviews[context], "held": None if share is None else round(share, 3)}
    return found


def too_kind(txn: Txn, days: int = _FEWEST_DAYS) -> str | None:
    """Advice, if passes given in conversation fail their check more often than chance explains."""
    checked = _checked(txn, days)
    talked = checked["conversation"]
    if talked.share is None:
        return None
    quizzed = _Checked(*map(sum, zip(checked["quiz"], checked["cards"], strict=True)))
    if quizzed.share is None:
        expected = txn.profile.desired_retention
        variance = expected * (1 - expected) / talked.passes
        yardstick = f"about {expected:.0%} should"
    else:
        expected = quizzed.share
        pooled = (talked.held + quizzed.held) / (talked.passes + quizzed.passes)
        variance = pooled * (1 - pooled) * (1 / talked.passes + 1 / quizzed.passes)
        yardstick = f"{expected:.0%} of quiz passes did"
    if expected - talked.share < max(_LEAST_GAP, _STANDARD_ERRORS * math.sqrt(variance)):
        return None
    return (
        f"Conversation seems to be graded too kindly: {talked.share:.0%} of its passes held at their next quiz, while "
        f"{yardstick}. Pass a word only if the learner produced it unprompted or showed that they understood it; a hint "
        "or a question about it is a failure."
    )


def _checked(txn: Txn, days: int) -> dict[str, _Checked]:
    checked: dict[str, _Checked] = dict.fromkeys(CONTEXTS, _Checked())
    sums = ", ".join(f"sum({each}) FILTER (WHERE context = '{name}')" for name in CONTEXTS for each in _Checked._fields)
    [totals] = txn.rows(f"SELECT {sums} FROM checks WHERE day BETWEEN ? AND ?", last_days(txn, max(days, _FEWEST_DAYS)))
    for context, passes, held in zip(CONTEXTS, totals[::2], totals[1::2], strict=True):
        checked[context] = _Checked(passes or 0, held or 0)
    return checked
