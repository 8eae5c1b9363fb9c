"""The figures behind `get_progress`, the stats resource and the dashboard."""

from collections import Counter
from typing import NamedTuple

from japanese_learning_mcp import clock
from japanese_learning_mcp.models.arguments import GetProgress
from japanese_learning_mcp.models.results import Mastery
from japanese_learning_mcp.models.terms import LEVELS, PASS_SCORE, SKILLS, STATUSES
from japanese_learning_mcp.models.tutor_results import DayLoad, DayReviews, Progress
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.study.queue import queue_at
from japanese_learning_mcp.store.txn import Txn

from . import workload
from .goal import goal
from .period import Period, last_days

SWITCH_TO_FSRS = 'If the learner agrees, call update_profile with scheduler="fsrs".'
# Failures in a period that name their kind, but filed no mistake for want of a wrong answer.
UNFILED_FAILURES = f"""INDEXED BY reviews_with_error_type
    WHERE study_day BETWEEN ? AND ? AND withdrawn_by IS NULL AND score < {PASS_SCORE} AND error_type IS NOT NULL
    AND NOT EXISTS (
        SELECT 1 FROM mistakes m WHERE m.item = reviews.item AND m.at = reviews.at AND m.review = reviews.seq)"""
_LOAD_DAYS = 14
_STUDY_TABLES = ("reviews", "mistakes", "sessions")


class _DayCount(NamedTuple):
    day: str
    reviews: int
    passes: int


def get_progress(txn: Txn, sent: GetProgress) -> Progress:
    """The figures, with advice if the fixed table has become a burden."""
    result = progress(txn, sent.days)
    heavy = workload.heavy_load(txn)
    if heavy:
        result["advice"] = f"{heavy} {workload.fsrs_outlook(txn)} {SWITCH_TO_FSRS}"
    return result


def progress(txn: Txn, days: int) -> Progress:
    """The figures for the last `days` study days, today included."""
    period = last_days(txn, days)
    counts = _review_counts(txn, period)
    reviews = sum(count.reviews for count in counts)
    passes = sum(count.passes for count in counts)
    by_level, by_status = _item_counts(txn)
    practised_count, mastery = mean_mastery(txn)
    queue = queue_at(txn, txn.now)
    sql = "SELECT problem_type FROM mistakes WHERE study_day BETWEEN ? AND ? AND withdrawn_by IS NULL"
    mistakes = Counter(txn.column(sql, period))
    mistakes.update(txn.column(f"SELECT error_type FROM reviews {UNFILED_FAILURES}", period))
    return {
        "today": txn.today,
        "days": days,
        "reviews": reviews,
        "pass_rate": round(passes / reviews, 3) if reviews else None,
        "by_day": list(map(_day_reviews, counts)),
        "streak": _streak(txn),
        "item_count": sum(by_status.values()),
        "practised_count": practised_count,
        "mastery": mastery,
        "items_by_level": by_level,
        "items_by_status": by_status,
        "mistakes_by_type": dict(mistakes.most_common()),
        "due_count": queue.due_count(),
        "new_count": queue.new_count(),
        "coming_load": _coming_load(txn),
        "goal": goal(txn, period, days),
    }


def mean_mastery(txn: Txn) -> tuple[int, Mastery]:
    """How many items were practised in any skill, and the means over them. A skill never tried shows as a gap."""
    means = ", ".join(f"coalesce(sum({skill}) / 1e6 / sum(practised), 0.0)" for skill in SKILLS)
    sql = f"SELECT coalesce(sum(practised), 0), {means} FROM level_tally WHERE status <> 'archived'"
    [(count, *values)] = txn.rows(sql)
    return count, views.rounded_mastery(dict(zip(SKILLS, values, strict=True)))


def last_study_day(txn: Txn) -> str | None:
    """The last day with a review, a mistake or a session."""
    where = "withdrawn_by IS NULL AND study_day <= ?"
    bound = (last_days(txn, 1).last_day,)
    latest = [txn.value(f"SELECT max(study_day) FROM {table} WHERE {where}", bound) for table in _STUDY_TABLES]
    return max(filter(None, latest), default=None)


def _review_counts(txn: Txn, period: Period) -> list[_DayCount]:
    sql = f"""SELECT study_day, count(*), sum(score >= {PASS_SCORE}) FROM reviews
              WHERE study_day BETWEEN ? AND ? AND withdrawn_by IS NULL GROUP BY study_day"""
    return list(map(_DayCount._make, txn.rows(sql, period)))


def _day_reviews(count: _DayCount) -> DayReviews:
    return {"day": count.day, "reviews": count.reviews, "pass_rate": round(count.passes / count.reviews, 3)}


def _item_counts(txn: Txn) -> tuple[dict[str, dict[str, int]], dict[str, int]]:
    """By level and status for the levels that have items, and by status alone."""
    by_level: dict[str, dict[str, int]] = {level: {} for level in LEVELS}
    by_status = dict.fromkeys(STATUSES, 0)
    for status, level, count in txn.rows("SELECT status, jlpt_level, items FROM level_tally"):
        by_level[level][status] = count
        by_status[status] += count
    return {level: counts for level, counts in by_level.items() if counts}, by_status


def _streak(txn: Txn) -> int:
    """Days of study in a row. Today does not break it until it is over."""
    studied = " OR ".join(
        f"EXISTS (SELECT 1 FROM {table} WHERE study_day = day AND withdrawn_by IS NULL)" for table in _STUDY_TABLES
    )
    sql = f"""
        WITH RECURSIVE run (day) AS (
            SELECT ?1 UNION ALL SELECT date(day, '-1 day') FROM run WHERE day = ?1 OR {studied})
        SELECT count(*) FROM run WHERE {studied}"""
    return txn.count(sql, (txn.today,))


def _coming_load(txn: Txn) -> list[DayLoad]:
    """Today's figure includes whatever is overdue."""
    load: list[DayLoad] = []
    counted = 0
    for ahead in range(_LOAD_DAYS):
        day = clock.add_days(txn.today, ahead)
        due_by_then = queue_at(txn, clock.day_end(day, txn.zone)).due_count()
        load.append({"day": day, "due": due_by_then - counted})
        counted = due_by_then
    return load
