"""Telling a learner when reviews have become a burden, and the way out."""

import math
import statistics

from japanese_learning_mcp.clock import DAY, days_between
from japanese_learning_mcp.services.review_service import INTERVAL_SECONDS
from japanese_learning_mcp.services.state import due_dates, histories
from japanese_learning_mcp.services.study.queue import overdue_count
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.txn import Txn

from .period import last_days

HEAVY_REVIEWS_PER_DAY = 50
_TYPICAL_WAIT_DAYS = INTERVAL_SECONDS[4] // DAY
_SAMPLE = 25
_BREAK_DAYS = 5
_LIGHT_QUEUE = 20
_LARGE_BACKLOG = 100
_CATCH_UP_DAYS = 14
_MOST_EXTRA_PER_DAY = 60


def reviews_in_a_week(txn: Txn) -> int:
    """In the last seven days. Answers imported from Anki show no work on this queue if decks are still reviewed there."""
    sql = "SELECT count(*) FROM reviews WHERE study_day BETWEEN ? AND ? AND withdrawn_by IS NULL"
    if txn.profile.external_sources:
        sql += " AND anki_id IS NULL"
    return txn.count(sql, last_days(txn, 7))


def way_back(txn: Txn, days_away: int, due_count: int) -> str | None:
    """After a break, or under a large backlog: how much to do a day, and for how long."""
    if days_away >= _BREAK_DAYS and due_count > _LIGHT_QUEUE:
        opening = "Back after a break"
    elif due_count >= _LARGE_BACKLOG and overdue_count(txn) >= _LARGE_BACKLOG:
        opening = "A large backlog"
    else:
        return None
    per_day = min(max(_LIGHT_QUEUE, math.ceil(due_count / _CATCH_UP_DAYS)), _MOST_EXTRA_PER_DAY)
    return (
        f"{opening}: do not try to clear everything. Nothing is lost by being late. Take about {per_day} a day in the "
        "queue's order, by get_due_reviews or plan_practice, and hold back new items. On top of what newly falls due, "
        f"that clears the {due_count:,} in {math.ceil(due_count / per_day):,} days."
    )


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
    sql = """SELECT item FROM item_state WHERE item >= ? AND +status = 'learning' AND NOT is_left_out
             AND due_at IS NOT NULL ORDER BY item LIMIT 1"""
    sample: set[int] = set()
    for step in range(_SAMPLE):
        sample.update(txn.column(sql, (last * step // _SAMPLE,)))
    waits = []
    for history in histories.of_families(txn, items.families(txn, sorted(sample))):
        # An item that has its date from Anki may have no review.
        schedule = due_dates.Schedule(history, txn.profile)
        if schedule.reviews:
            trace = schedule.trace
            waits.append(days_between(trace.last_day, trace.due_day))
    if not waits:
        return "None of a sample of them has been reviewed yet."
    return (
        f"In a sample of {len(waits)} of them, the median wait under FSRS would be {statistics.median(waits):.0f} days."
    )
