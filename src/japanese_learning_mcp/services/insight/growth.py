"""How the memory has grown: what was learned when, how firm each level is, and each day's reviews."""

from collections import Counter

from japanese_learning_mcp import clock
from japanese_learning_mcp.models.dashboard import Growth, Learned
from japanese_learning_mcp.models.terms import LEVELS, UNLEARNED_STAGES
from japanese_learning_mcp.store.txn import Txn

from . import progress
from .period import last_days


def growth(txn: Txn) -> Growth:
    ever = last_days(txn, 1)._replace(first_day="")
    return Growth(
        words=_learned(txn, kana=False),
        kana=_learned(txn, kana=True),
        stages=_stages_by_level(txn),
        by_day=progress.review_counts(txn, ever),
    )


def _learned(txn: Txn, *, kana: bool) -> Learned:
    sql = f"""SELECT first_pass_day,
                     CASE WHEN stage = 'mastered' THEN (SELECT status_at FROM items WHERE seq = item) END, count(*)
              FROM item_state WHERE status <> 'archived' AND stage NOT IN {UNLEARNED_STAGES} AND (item_type = 'kana') = ?
              GROUP BY 1, 2"""
    today = txn.today
    by_review: Counter[str] = Counter()
    known_before: Counter[str] = Counter()
    for passed_on, marked_at, count in txn.rows(sql, (kana,)):
        marked_on = clock.study_day(marked_at, txn.zone) if marked_at else None
        # A wrong clock may have dated either after today.
        if marked_on and (passed_on is None or marked_on < passed_on):
            known_before[min(marked_on, today)] += count
        else:
            by_review[min(passed_on, today)] += count
    return Learned(dict(by_review), dict(known_before))


def _stages_by_level(txn: Txn) -> dict[str, dict[str, int]]:
    """As in `get_progress`, an item whose latest review failed is fresh."""
    sql = """SELECT CASE item_type WHEN 'kana' THEN 'kana' ELSE jlpt_level END,
                    CASE stage WHEN 'failed' THEN 'fresh' ELSE stage END, count(*)
             FROM item_state WHERE status <> 'archived' GROUP BY 1, 2"""
    by_level: dict[str, dict[str, int]] = {level: {} for level in ("kana", *LEVELS)}
    for level, stage, count in txn.rows(sql):
        by_level[level][stage] = count
    return {level: counts for level, counts in by_level.items() if counts}
