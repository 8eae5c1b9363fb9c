"""Where reviews are made, and whether the passes of each place stand up to a later quiz."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from japanese_learning_mcp.models.terms import CONTEXTS, PASS_SCORE, Context
from japanese_learning_mcp.models.tutor_results import ContextFigures
from japanese_learning_mcp.store.txn import Txn

from .period import Period, last_days

_FEWEST_CASES = 20
# A pass is checked weeks after it was given, so a week's checks are too few to judge by.
_FEWEST_DAYS = 90
_LEAST_GAP = 0.02
_STANDARD_ERRORS = 2
# Conversation that fails under this share of what the schedule should fail is suspiciously mild.
_MILD_SHARE_OF_FAILURES = 2 / 3
# The fixed table's long first waits can put `held` 0.2 under the pass rate of a strict tutor.
_GLARING_GAP = 0.3


class _Share(NamedTuple):
    cases: int = 0
    passed: int = 0
    # One quiz may check two passes, which then stand or fall together.
    trials: int = 0

    @property
    def share(self) -> float | None:
        return self.passed / self.cases if self.cases >= _FEWEST_CASES else None


def figures(txn: Txn, days: int, reviews: Mapping[Context, int]) -> dict[str, ContextFigures]:
    """`reviews` has the number of the period's reviews in each context."""
    checked = _checked(txn, days)
    found: dict[str, ContextFigures] = {}
    for context in CONTEXTS:
        share = checked[context].share
        found[context] = {"reviews": reviews[context], "held": None if share is None else round(share, 3)}
    return found


def too_kind(txn: Txn, days: int = _FEWEST_DAYS) -> str | None:
    """Advice, if passes given in conversation fail their check more often than chance or a weak memory explains."""
    talked = _checked(txn, days)["conversation"]
    retention = txn.profile.desired_retention
    if talked.share is None or not _is_clearly_under(talked, retention):
        return None
    # A learner who simply forgets more fails more everywhere. Kind grading shows as failing only at the check.
    answered = _answers_in_conversation(txn, days)
    if answered.share is None or not _is_clearly_under(talked, answered.share, answered.cases):
        return None
    is_mild = 1 - answered.share < _MILD_SHARE_OF_FAILURES * (1 - retention)
    if not is_mild and answered.share - talked.share < _GLARING_GAP:
        return None
    return (
        f"Conversation seems to be graded too kindly: only {talked.share:.0%} of its passes held at their next quiz. "
        "Pass a word only if the learner produced it unprompted or showed that they understood it; a hint or a "
        "question about it is a failure."
    )


def _is_clearly_under(found: _Share, expected: float, its_cases: float = math.inf) -> bool:
    """`its_cases` is how many cases `expected` was measured on."""
    share = found.passed / found.cases
    middle = (share + expected) / 2
    error = math.sqrt(middle * (1 - middle) * (1 / found.trials + 1 / its_cases))
    return expected - share >= max(_LEAST_GAP, _STANDARD_ERRORS * error)


def _answers_in_conversation(txn: Txn, days: int) -> _Share:
    sql = f"""SELECT count(*), total(score >= {PASS_SCORE}) FROM reviews
              WHERE study_day BETWEEN ? AND ? AND withdrawn_by IS NULL AND context = 'conversation'"""
    [(cases, passed)] = txn.rows(sql, _window(txn, days))
    return _Share(cases, int(passed))


def _window(txn: Txn, days: int) -> Period:
    return last_days(txn, max(days, _FEWEST_DAYS))


def _checked(txn: Txn, days: int) -> dict[str, _Share]:
    """For each context, its passes that were checked in the window, and how many of them held."""
    checked: dict[str, _Share] = dict.fromkeys(CONTEXTS, _Share())
    sql = """SELECT context, sum(passes), sum(held), count(*) FROM checks
             WHERE day BETWEEN ? AND ? GROUP BY day, context"""
    for context, passes, held, trials in txn.rows(sql, _window(txn, days)):
        before = checked[context]
        checked[context] = _Share(before.cases + passes, before.passed + held, before.trials + trials)
    return checked
