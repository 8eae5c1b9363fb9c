"""Whether the learner's pace reaches their exam, why, and what would change that."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from japanese_learning_mcp import clock
from japanese_learning_mcp.models.terms import LEVELS, MOST_NEW_PER_DAY, PASS_SCORE, UNLEARNED_STAGES
from japanese_learning_mcp.models.tutor_results import Goal, GoalCause
from japanese_learning_mcp.services.study.queue import overdue_count
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

from . import syllabus_coverage, tally, workload
from .period import Period, first_study_day

_FEWEST_ITEMS = 100
_FEWEST_STUDY_DAYS = 3
_LEAST_SAVED_SHARE = 0.5
# At the default retention about one review in ten fails, and the queue mends that by itself.
_USUAL_FAILING_SHARE = 0.1
_FARTHEST_FINISH_DAYS = 100 * 365
_COUNTED = f"status <> 'archived' AND +jlpt_level {IN_LIST}"


class Standing(NamedTuple):
    """Counts of the items up to the target level."""

    saved: int
    # Neither mastered nor passed at their latest review. Of those, `failing` had been passed before.
    remaining: int
    failing: int
    at_level: int
    in_backlog: int

    @property
    def holding(self) -> int:
        return self.saved - self.remaining


class _Verdict(NamedTuple):
    on_track: bool | None
    cause: GoalCause
    # A sentence without its full stop.
    reason: str


def standing(txn: Txn, groups: Iterable[tally.Group]) -> Standing:
    target = txn.profile.target_level
    levels = _levels_up_to(target)
    counted = [group for group in groups if group.status != "archived" and group.level in levels]
    return Standing(
        saved=sum(group.items for group in counted),
        remaining=sum(group.items for group in counted if group.stage in UNLEARNED_STAGES),
        failing=sum(group.items for group in counted if group.stage == "failed"),
        at_level=sum(group.items for group in counted if target in (None, group.level)),
        in_backlog=sum(group.items for group in counted if group.status == "backlog"),
    )


def goal(txn: Txn, period: Period, groups: Iterable[tally.Group]) -> Goal | None:
    """The pace needed, against that of `period`. None without an exam date."""
    exam_date = txn.profile.exam_date
    if not exam_date:
        return None
    target = txn.profile.target_level
    counts = standing(txn, groups)
    first_day = _first_counted_day(txn, period)
    pace = _pace(txn, first_day, period.last_day)
    days_left = clock.days_between(txn.today, exam_date)
    listed = syllabus_coverage.coverage(txn, target) if target else None
    result: Goal = {
        "target_level": target,
        "exam_date": exam_date,
        "days_left": days_left,
        "remaining": counts.remaining,
        "needed_per_day": None,
        "actual_per_day": round(pace, 2),
        "finish_date": _finish_date(txn, counts.remaining, pace),
        "on_track": None,
        "cause": "exam_passed",
        "reason": "The exam date has passed, so there is no verdict until a new one is set.",
        "syllabus": listed.up_to_level if listed else None,
        "note": "The exam date has passed.",
    }
    if days_left < 0:
        return result
    needed = counts.remaining / max(days_left, 1)
    days = max(1, clock.days_between(first_day, txn.today) + 1)
    verdict = _overdue(txn) or _too_little_to_tell(txn, counts) or _by_pace(counts, pace, days, needed)
    if verdict.cause == "pace" and not verdict.on_track:
        # Today is not over, and must not turn the verdict each morning.
        until_today = _pace(txn, first_day, clock.add_days(txn.today, -1))
        if until_today >= needed:
            reason = f"Up to yesterday {_figures(until_today, needed)}, which holds once today's are learned too"
            verdict = _Verdict(True, "pace", reason)
    if verdict.on_track and listed and listed.saved_at_level < _LEAST_SAVED_SHARE:
        verdict = _Verdict(
            None,
            "few_listed_words",
            f"The pace covers what is saved, but that is only {math.floor(100 * listed.saved_at_level)}% of the {target} "
            f"words, so import the {str(target).lower()}-words list for a verdict",
        )
    result["needed_per_day"] = round(needed, 2)
    result["on_track"] = verdict.on_track
    result["cause"] = verdict.cause
    result["reason"] = f"{verdict.reason}{_about_new_per_day(txn, counts, needed, days_left)}."
    result["note"] = (
        f"remaining counts the never passed and the last failed among {counts.saved:,} saved items up to this level "
        "or of none, not the syllabus."
    )
    if counts.at_level < _FEWEST_ITEMS:
        result["note"] += f" Only {counts.at_level} are at the level itself: suggest importing a word list."
    return result


def _pace(txn: Txn, first_day: str, last_day: str) -> float:
    """Items learned a day. One that has been failed since is not learned."""
    sql = f"""SELECT count(*) FROM item_state
              WHERE first_pass_day BETWEEN ? AND ? AND stage NOT IN {UNLEARNED_STAGES} AND {_COUNTED}"""
    learned = txn.count(sql, (first_day, last_day, as_json(_levels_up_to(txn.profile.target_level))))
    return learned / max(1, clock.days_between(first_day, min(last_day, txn.today)) + 1)


def _first_counted_day(txn: Txn, period: Period) -> str:
    began = first_study_day(txn) or txn.today
    # A word that is taught on one day is first passed on the next, so a beginner's first day can have no pass.
    best_score = txn.value("SELECT max(score) FROM reviews WHERE study_day = ? AND withdrawn_by IS NULL", (began,))
    if best_score is not None and best_score < PASS_SCORE:
        began = clock.add_days(began, 1)
    return max(began, period.first_day)


def _finish_date(txn: Txn, remaining: int, pace: float) -> str | None:
    if not remaining:
        return txn.today
    if remaining > pace * _FARTHEST_FINISH_DAYS:
        return None
    return clock.add_days(txn.today, math.ceil(round(remaining / pace, 6)))


def _overdue(txn: Txn) -> _Verdict | None:
    overdue = overdue_count(txn)
    reviewed = workload.reviews_in_a_week(txn) if overdue else 0
    if overdue <= reviewed:
        return None
    late = "1 item is" if overdue == 1 else f"{overdue:,} items are"
    done = "1 review" if reviewed == 1 else f"{reviewed:,} reviews"
    return _Verdict(False, "overdue", f"{late} overdue, more than the {done} of the last week, so work those off first")


def _too_little_to_tell(txn: Txn, counts: Standing) -> _Verdict | None:
    if counts.at_level < _FEWEST_ITEMS:
        reason = f"Only {counts.at_level} items are at the level itself, too few for a verdict, so import a word list"
        return _Verdict(None, "few_items", reason)
    if _study_days(txn) < _FEWEST_STUDY_DAYS:
        return _Verdict(None, "few_days", f"A verdict needs study on {_FEWEST_STUDY_DAYS} days, so keep studying")
    return None


def _study_days(txn: Txn) -> int:
    """Counted only as far as a verdict needs."""
    day = ""
    for count in range(_FEWEST_STUDY_DAYS):
        day = first_study_day(txn, after=day) or ""
        if not day:
            return count
    return _FEWEST_STUDY_DAYS


def _by_pace(counts: Standing, pace: float, days: int, needed: float) -> _Verdict:
    if counts.failing > counts.holding:
        reason = (
            f"{counts.failing:,} items failed their latest review and only {counts.holding:,} hold, so relearn those"
        )
        return _Verdict(False, "failing", reason)
    if counts.remaining == counts.failing <= _USUAL_FAILING_SHARE * counts.saved:
        return _Verdict(True, "all_learned", "Every saved item has been learned, so keeping up the reviews is enough")
    figures = f"In the last {days} day(s) {_figures(pace, needed)}"
    if pace >= needed:
        return _Verdict(True, "pace", f"{figures}, which holds as long as the reviews are kept up")
    return _Verdict(
        False, "pace", f"{figures}, so begin more new items, mark what is known as mastered, or move the exam"
    )


def _figures(pace: float, needed: float) -> str:
    return f"{round(pace, 2):g} items were learned a day and {round(needed, 2):g} are needed"


def _about_new_per_day(txn: Txn, counts: Standing, needed: float, days_left: int) -> str:
    """The rest of the sentence, if the backlog cannot be begun in time however much the learner studies."""
    allowed = txn.profile.new_per_day
    in_backlog = counts.in_backlog
    if in_backlog and txn.profile.external_sources:
        sql = f"SELECT count(*) FROM item_state WHERE status = 'backlog' AND is_left_out = 0 AND {_COUNTED}"
        in_backlog = txn.count(sql, (as_json(_levels_up_to(txn.profile.target_level)),))
    if in_backlog <= allowed * max(days_left, 1) or needed > MOST_NEW_PER_DAY:
        return ""
    return (
        f"; new_per_day is {allowed}, too few for the queue to begin them in time, so raise it to {math.ceil(needed):,}"
    )


def _levels_up_to(target: str | None) -> Sequence[str]:
    if not target:
        return LEVELS
    # An item of unknown level is one the learner met and chose to study, so it counts too.
    return [*LEVELS[: LEVELS.index(target) + 1], "unknown"]
