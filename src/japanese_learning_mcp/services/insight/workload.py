"""Telling a learner when the fixed table has become a burden."""

import statistics

from japanese_learning_mcp.clock import DAY, days_between
from japanese_learning_mcp.services.review_service import INTERVAL_SECONDS
from japanese_learning_mcp.services.state import derived, due_dates
from japanese_learning_mcp.store.txn import Txn

HEAVY_REVIEWS_PER_DAY = 50
_TYPICAL_WAIT_DAYS = INTERVAL_SECONDS[4] // DAY
_SAMPLE = 25


def heavy_load(txn: Txn) -> str | None:
    """What the fixed table costs this learner and what FSRS would change, or None while it is light."""
    in_rotation = txn.count("SELECT sum(items) FROM due_tally WHERE day >= 0")
    per_day = round(in_rotation / _TYPICAL_WAIT_DAYS)
    if txn.profile.scheduler != "fixed" or per_day < HEAVY_REVIEWS_PER_DAY:
        return None
    return (
        f"Heavy load: the fixed table never waits over 30 days, so {in_rotation:,} items mean about {per_day:,} reviews "
        "a day for good. FSRS spaces well-known items out to months. Switching recomputes due dates from history, and "
        "switching back restores them."
    )


def fsrs_outlook(txn: Txn) -> str:
    """The wait that FSRS would give, measured on items spread through the memory."""
    last = txn.value("SELECT max(item) FROM item_state")
    sql = "SELECT item FROM item_state WHERE item >= ? AND +status = 'learning' AND due_at IS NOT NULL ORDER BY item LIMIT 1"
    sample: set[int] = set()
    for step in range(_SAMPLE):
        sample.update(txn.column(sql, (last * step // _SAMPLE,)))
    waits = []
    for seq in sample:
        # An item that has its date from Anki may have no review.
        if reviews := due_dates.Schedule(derived.history_of(txn, seq), txn.profile).reviews:
            due_day = due_dates.fsrs_due_day(reviews, txn.profile.desired_retention)
            waits.append(days_between(reviews[-1].study_day, due_day))
    if not waits:
        return "None of a sample of them has been reviewed yet."
    return (
        f"In a sample of {len(waits)} of them, the median wait under FSRS would be {statistics.median(waits):.0f} days."
    )
