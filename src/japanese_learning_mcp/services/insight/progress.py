"""The figures behind `get_progress`, the stats resource and the dashboard."""

from collections import Counter

from japanese_learning_mcp import clock
from japanese_learning_mcp.models.arguments import GetProgress
from japanese_learning_mcp.models.results import Mastery
from japanese_learning_mcp.models.terms import LEVELS, PASS_SCORE, SKILLS, STATUSES
from japanese_learning_mcp.models.tutor_results import DayLoad, Goal, Progress
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.study.queue import Queue
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

from . import workload

SWITCH_TO_FSRS = 'If the learner agrees, call update_profile with scheduler="fsrs".'
_LOAD_DAYS = 14
_FEWEST_FOR_A_VERDICT = 100
_STUDY_TABLES = ("reviews", "mistakes", "sessions")


def get_progress(txn: Txn, sent: GetProgress) -> Progress:
    result = progress(txn, sent.days)
    if heavy := workload.heavy_load(txn):
        result["advice"] = f"{heavy} {workload.fsrs_outlook(txn)} {SWITCH_TO_FSRS}"
    return result


def progress(txn: Txn, days: int) -> Progress:
    first_day = clock.add_days(txn.today, 1 - days)
    counts = _review_counts(txn, first_day)
    reviews, passes = sum(count[1] for count in counts), sum(count[2] for count in counts)
    by_level = _items_by_level(txn)
    by_status = {status: sum(level.get(status, 0) for level in by_level.values()) for status in STATUSES}
    practised_count, mastery = mean_mastery(txn)
    queue = Queue(txn, txn.now)
    mistakes = txn.column(
        "SELECT problem_type FROM mistakes WHERE study_day >= ? AND withdrawn_by IS NULL", (first_day,)
    )
    return {
        "today": txn.today,
        "days": days,
        "reviews": reviews,
        "pass_rate": round(passes / reviews, 3) if reviews else None,
        "by_day": [{"day": day, "reviews": total, "pass_rate": round(good / total, 3)} for day, total, good in counts],
        "streak": _streak(txn),
        "item_count": sum(by_status.values()),
        "practised_count": practised_count,
        "mastery": mastery,
        "items_by_level": by_level,
        "items_by_status": by_status,
        "mistakes_by_type": dict(Counter(mistakes).most_common()),
        "due_count": queue.due_count(),
        "new_count": queue.new_count(),
        "coming_load": _coming_load(txn),
        "goal": _goal(txn, first_day, days),
    }


def _review_counts(txn: Txn, first_day: str) -> list[tuple[str, int, int]]:
    sql = f"""SELECT study_day, count(*), sum(score >= {PASS_SCORE}) FROM reviews
              WHERE study_day >= ? AND withdrawn_by IS NULL GROUP BY study_day"""
    return [tuple(row) for row in txn.rows(sql, (first_day,))]


def mean_mastery(txn: Txn) -> tuple[int, Mastery]:
    """Over all items practised in any skill, so that a skill never tried shows as the gap it is."""
    means = ", ".join(f"sum({skill}) / 1e6 / sum(practised) AS {skill}" for skill in SKILLS)
    row = txn.rows(f"SELECT coalesce(sum(practised), 0) AS count, {means} FROM level_tally WHERE status <> 'archived'")[
        0
    ]
    return row["count"], views.mastery(row)


def _items_by_level(txn: Txn) -> dict[str, dict[str, int]]:
    by_level: dict[str, dict[str, int]] = {level: {} for level in LEVELS}
    for status, level, count in txn.rows("SELECT status, jlpt_level, items FROM level_tally"):
        by_level[level][status] = count
    return {level: counts for level, counts in by_level.items() if counts}


def last_study_day(txn: Txn) -> str | None:
    latest = (txn.value(f"SELECT max(study_day) FROM {table} WHERE withdrawn_by IS NULL") for table in _STUDY_TABLES)
    return max(filter(None, latest), default=None)


def _streak(txn: Txn) -> int:
    """Days of study in a row. Today does not break it until it is over."""
    studied = " OR ".join(
        f"EXISTS (SELECT 1 FROM {table} WHERE study_day = day AND withdrawn_by IS NULL)" for table in _STUDY_TABLES
    )
    sql = f"""
        WITH RECURSIVE run (day) AS (
            SELECT ?1 UNION ALL SELECT date(day, '-1 day') FROM run WHERE day = ?1 OR {studied})
        SELECT count(*) FROM run WHERE {studied}"""
    return int(txn.value(sql, (txn.today,)))


def _coming_load(txn: Txn) -> list[DayLoad]:
    """Today's figure includes whatever is overdue."""
    days = [clock.add_days(txn.today, ahead) for ahead in range(_LOAD_DAYS)]
    totals = [0, *(Queue(txn, clock.day_end(day, txn.zone)).due_count() for day in days)]
    return [{"day": day, "due": totals[index + 1] - totals[index]} for index, day in enumerate(days)]


def _goal(txn: Txn, first_day: str, days: int) -> Goal | None:
    exam_date, target = txn.profile["exam_date"], txn.profile["target_level"]
    if not exam_date:
        return None
    # An item of unknown level is one the learner met and chose to study, so it counts too.
    levels = [*LEVELS[: LEVELS.index(target) + 1], "unknown"] if target else LEVELS
    counted = f"status <> 'archived' AND +jlpt_level {IN_LIST}"
    totals = "total(items), total((status <> 'mastered') * never_passed), total((jlpt_level = coalesce(?, jlpt_level)) * items)"
    saved, remaining, at_level = map(
        int, txn.rows(f"SELECT {totals} FROM level_tally WHERE {counted}", (target, as_json(levels)))[0]
    )
    learned = txn.value(
        f"SELECT count(*) FROM item_state WHERE first_pass_day >= ? AND {counted}", (first_day, as_json(levels))
    )
    days_left = clock.days_between(txn.today, exam_date)
    needed = remaining / max(days_left, 1) if days_left >= 0 else None
    note = (
        f"remaining counts the never passed among {saved:,} saved items up to this level or of none, not the syllabus."
    )
    if at_level < _FEWEST_FOR_A_VERDICT:
        note += f" Only {at_level} are at the level itself, too few for a verdict: suggest importing a word list."
    return {
        "target_level": target,
        "exam_date": exam_date,
        "days_left": days_left,
        "remaining": remaining,
        "needed_per_day": None if needed is None else round(needed, 2),
        "actual_per_day": round(learned / days, 2),
        "on_track": None if needed is None or at_level < _FEWEST_FOR_A_VERDICT else learned / days >= needed,
        "note": "The exam date has passed." if needed is None else note,
    }
