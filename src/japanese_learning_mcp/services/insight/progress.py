"""The figures behind `get_progress`, the stats resource and the dashboard."""

from collections import Counter
from collections.abc import Iterable

from japanese_learning_mcp import clock
from japanese_learning_mcp.models.arguments import GetProgress
from japanese_learning_mcp.models.records import DayCount
from japanese_learning_mcp.models.results import Mastery
from japanese_learning_mcp.models.terms import CONTEXTS, LEVELS, PASS_SCORE, SKILLS, STATUSES
from japanese_learning_mcp.models.tutor_results import DayLoad, DayReviews, Progress
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.study.queue import queue_at
from japanese_learning_mcp.store.findings import REAL_MISTAKE
from japanese_learning_mcp.store.txn import Txn

from . import contexts, knowledge, tally, workload
from .goal import goal
from .period import STUDY_TABLES, Period, last_days

SWITCH_TO_FSRS = 'If the learner agrees, call update_profile with scheduler="fsrs".'
# Failures in a period that name their kind, but filed no mistake for want of a wrong answer.
UNFILED_FAILURES = f"""INDEXED BY reviews_with_error_type
    WHERE study_day BETWEEN ? AND ? AND withdrawn_by IS NULL AND score < {PASS_SCORE} AND error_type IS NOT NULL
    AND NOT EXISTS (
        SELECT 1 FROM mistakes m WHERE m.item = reviews.item AND m.at = reviews.at AND m.review = reviews.seq)"""
_LOAD_DAYS = 14


def get_progress(txn: Txn, sent: GetProgress) -> Progress:
    """The figures, with advice if grading is too kind or the fixed table has become a burden."""
    result = progress(txn, sent.days)
    advice = [contexts.too_kind(txn, sent.days)]
    heavy = workload.heavy_load(txn)
    if heavy:
        advice += [heavy, workload.fsrs_outlook(txn), SWITCH_TO_FSRS]
    result["advice"] = views.joined(advice)
    return result


def progress(txn: Txn, days: int, *, with_goal: bool = True) -> Progress:
    """The figures for the last `days` study days, today included. The goal costs more than all the rest."""
    period = last_days(txn, days)
    counts = review_counts(txn, period)
    reviews = sum(count.reviews for count in counts)
    passes = sum(count.passes for count in counts)
    groups = tally.groups(txn)
    by_level, by_status = _item_counts(groups)
    practised_count, mastery = mean_mastery(txn)
    queue = queue_at(txn, txn.now)
    sql = f"SELECT problem_type FROM mistakes WHERE study_day BETWEEN ? AND ? AND {REAL_MISTAKE}"
    mistakes = Counter(txn.column(sql, period))
    mistakes.update(txn.column(f"SELECT error_type FROM reviews {UNFILED_FAILURES}", period))
    by_context = {context: sum(getattr(count, context) for count in counts) for context in CONTEXTS}
    return {
        "remembered": knowledge.remembered(txn),
        "stages": knowledge.stages(groups),
        "skills": knowledge.skills(txn),
        "contexts": contexts.figures(txn, days, by_context),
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
        "goal": goal(txn, period, groups) if with_goal else None,
    }


def mean_mastery(txn: Txn) -> tuple[int, Mastery]:
    """How many items were practised in any skill, and the means over them. A skill never tried shows as a gap."""
    means = ", ".join(f"coalesce(sum({skill}) / 1e6 / sum(practised), 0.0)" for skill in SKILLS)
    sql = f"SELECT coalesce(sum(practised), 0), {means} FROM level_tally WHERE status <> 'archived'"
    [(count, *values)] = txn.rows(sql)
    return count, views.rounded_mastery(dict(zip(SKILLS, values, strict=True)))


def review_counts(txn: Txn, period: Period) -> list[DayCount]:
    """The days that had any, in order."""
    by_context = ", ".join(f"sum(context IS '{context}')" for context in CONTEXTS)
    sql = f"""SELECT study_day, count(*), sum(score >= {PASS_SCORE}), {by_context} FROM reviews
              WHERE study_day BETWEEN ? AND ? AND withdrawn_by IS NULL GROUP BY study_day"""
    return list(map(DayCount._make, txn.rows(sql, period)))


def _day_reviews(count: DayCount) -> DayReviews:
    return {"day": count.day, "reviews": count.reviews, "pass_rate": round(count.passes / count.reviews, 3)}


def _item_counts(groups: Iterable[tally.Group]) -> tuple[dict[str, dict[str, int]], dict[str, int]]:
    """By level and status for the levels that have items, and by status alone."""
    by_level: dict[str, dict[str, int]] = {level: {} for level in LEVELS}
    by_status = dict.fromkeys(STATUSES, 0)
    for group in groups:
        of_level = by_level[group.level]
        of_level[group.status] = of_level.get(group.status, 0) + group.items
        by_status[group.status] += group.items
    return {level: counts for level, counts in by_level.items() if counts}, by_status


def _streak(txn: Txn) -> int:
    """Days of study in a row. Today does not break it until it is over."""
    studied = " OR ".join(
        f"EXISTS (SELECT 1 FROM {table} WHERE study_day = day AND withdrawn_by IS NULL)" for table in STUDY_TABLES
    )
    # The run ends with the first day that had no study.
    sql = f"""WITH RECURSIVE run (day) AS (SELECT ? UNION ALL SELECT date(day, '-1 day') FROM run WHERE {studied})
              SELECT count(*) - 1 FROM run"""
    return txn.count(sql, (txn.today,)) or txn.count(sql, (clock.add_days(txn.today, -1),))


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
