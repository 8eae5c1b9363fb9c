"""An item's state as a pure function of its history.

A new review, a back-dated one, undo, merge, import and a change of scheduler all come down to this.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from japanese_learning_mcp.models.terms import FOLLOW_UP_SECONDS, PASS_SCORE, PROBLEMS_OF_USE, PRODUCTIVE_SKILLS, SKILLS
from japanese_learning_mcp.services.review_service import moved_mastery, skills_of
from japanese_learning_mcp.store.txn import Row

from . import due_dates

_QUEUE_SKILLS = ("recognition", "recall", "usage")
_SKILL_BY_ACTIVITY = {"speaking": "speaking", "writing": "usage", "listening": "listening", "reading": "recognition"}
# Two good recognitions reach this, and a single good production lifts an item out again.
_WELL_RECOGNISED = 0.34
_WEAK_PRODUCTION_SHARE = 0.5


class History(NamedTuple):
    """The live events of an item and of those merged into it, each list in order of time and then of entry."""

    item: Row
    reviews: Sequence[Row]
    settings: Sequence[Row]
    mistakes: Sequence[Row]
    family: Sequence[int]


class _FollowUp(NamedTuple):
    at: int
    change: int
    reason: str
    skill: str
    ended_by: Sequence[str]
    mistake: int | None


def item_state(history: History, profile: Mapping[str, Any]) -> dict[str, Any]:
    """The item's row of `item_state`."""
    item, reviews = history.item, history.reviews
    passes = [review for review in reviews if review["score"] >= PASS_SCORE]
    mastery = _mastery(history)
    status = _status(item, reviews)
    next_skill = _next_skill(reviews, mastery)
    settled_day = _settled_day(passes)
    active = status != "archived"
    follow_up = _follow_up(history, passes, next_skill) if active else None
    return {
        "item": item["seq"],
        **{column: item[column] for column in ("id", "item_type", "jlpt_level", "created_at")},
        "status": status,
        "next_skill": next_skill,
        "practised": int(active and bool(reviews or history.settings)),
        "lapses": _lapses(reviews),
        "begun_day": _begun_day(item, reviews),
        "first_pass_day": passes[0]["study_day"] if passes else None,
        "settled_day": settled_day,
        "confused_at": _open_confusion_at(history, settled_day) if active else None,
        "follow_up_at": follow_up and follow_up.at,
        "follow_up_reason": follow_up and follow_up.reason,
        "follow_up_skill": follow_up and follow_up.skill,
        "follow_up_mistake": follow_up and follow_up.mistake,
        "passive_gap": _passive_gap(mastery) if active else None,
        **mastery,
        **_schedule(reviews, profile),
    }


def confusion_is_open(mistake_day: str, settled_day: str | None) -> bool:
    return settled_day is None or settled_day <= mistake_day


def _mastery(history: History) -> dict[str, float]:
    mastery = dict.fromkeys(SKILLS, 0.0)
    events = [(True, setting) for setting in history.settings] + [(False, review) for review in history.reviews]
    if history.settings:
        # The sort is stable, so within one call a set value comes before the reviews.
        events.sort(key=lambda event: (event[1]["at"], event[1]["change"]))
    for is_setting, event in events:
        if is_setting:
            mastery[event["skill"]] = event["value"]
        else:
            for skill in skills_of(event["review_type"]):
                mastery[skill] = moved_mastery(mastery[skill], event["score"])
    return mastery


def _schedule(reviews: Sequence[Row], profile: Mapping[str, Any]) -> dict[str, int | None]:
    columns = ["due_at", "last_score", *(f"{skill}_{part}" for skill in SKILLS for part in ("due_at", "score"))]
    schedule: dict[str, int | None] = dict.fromkeys(columns)
    for review, due_at in zip(reviews, due_dates.due_times(reviews, profile), strict=True):
        schedule["due_at"], schedule["last_score"] = due_at, review["score"]
        for skill in skills_of(review["review_type"]):
            schedule[f"{skill}_due_at"], schedule[f"{skill}_score"] = due_at, review["score"]
    return schedule


def _status(item: Row, reviews: Sequence[Row]) -> str:
    chosen, chosen_at = item["chosen_status"], item["status_at"]
    if chosen == "backlog" and any(_entered_since(review, item["status_change"]) for review in reviews):
        return "learning"
    for review in reviews if chosen == "mastered" else ():
        is_later = review["at"] > chosen_at or (
            review["at"] == chosen_at and _entered_since(review, item["status_change"])
        )
        if is_later and review["score"] < PASS_SCORE:
            return "learning"
    return str(chosen)


def _begun_day(item: Row, reviews: Sequence[Row]) -> str | None:
    """The study day of the first review since the item was put in the backlog."""
    since = item["backlog_change"]
    first = next((review for review in reviews if _entered_since(review, since)), None) if since else None
    # A word that was marked as known is not begun by using it.
    if first is None or (item["chosen_status"] == "mastered" and _entered_since(first, item["status_change"])):
        return None
    return str(first["study_day"])


def _entered_since(review: Row, change: int) -> bool:
    # An import that is told a status means it, whatever history it brings along.
    return bool(review["change"] > change or (review["change"] == change and not review["anki_id"]))


def _next_skill(reviews: Sequence[Row], mastery: Mapping[str, float]) -> str:
    passed: set[str] = set()
    for review in reversed(reviews):
        if review["score"] >= PASS_SCORE:
            passed.update(skills_of(review["review_type"]))
            continue
        if still_failed := [skill for skill in _failed_skills(review) if skill not in passed]:
            return still_failed[0]
    never_passed = [skill for skill in _QUEUE_SKILLS if skill not in passed]
    return never_passed[0] if never_passed else min(_QUEUE_SKILLS, key=mastery.__getitem__)


def _failed_skills(failure: Row) -> Sequence[str]:
    # A mixed failure does not insist on listening or speaking, which a text chat may be unable to test.
    return _QUEUE_SKILLS if failure["review_type"] == "mixed" else (failure["review_type"],)


def _lapses(reviews: Sequence[Row]) -> int:
    lapses, ever_passed, days = 0, False, set()
    for review in reviews:
        passed = review["score"] >= PASS_SCORE
        if ever_passed and not passed and review["study_day"] not in days:
            lapses += 1
        days.add(review["study_day"])
        ever_passed = ever_passed or passed
    return lapses


def _settled_day(passes: Sequence[Row]) -> str | None:
    """The last day but one with a productive pass: confusions from before it have had their two."""
    days = sorted({review["study_day"] for review in passes if _tests_any(review, PRODUCTIVE_SKILLS)})
    return days[-2] if len(days) > 1 else None


def _tests_any(review: Row, skills: Sequence[str]) -> bool:
    return review["review_type"] == "mixed" or review["review_type"] in skills


def _open_confusion_at(history: History, settled_day: str | None) -> int | None:
    confusions = [
        m for m in history.mistakes if m["confused_text"] or m["confused_item"] not in (None, *history.family)
    ]
    return max((each["at"] for each in confusions if confusion_is_open(each["study_day"], settled_day)), default=None)


def _passive_gap(mastery: Mapping[str, float]) -> float | None:
    recognition, production = mastery["recognition"], max(mastery[skill] for skill in PRODUCTIVE_SKILLS)
    is_passive = recognition >= _WELL_RECOGNISED and production < recognition * _WEAK_PRODUCTION_SHARE
    return recognition - production if is_passive else None


def _follow_up(history: History, passes: Sequence[Row], next_skill: str) -> _FollowUp | None:
    """The newest cause that no pass has answered. It is also the last to expire."""
    causes = [*_marked(history, next_skill), *_failed_and_pushed_out(history)]
    newest_first = sorted(causes, key=lambda cause: (cause.at, cause.change))[::-1]
    unanswered = (cause for cause in newest_first if not _is_answered(cause, passes))
    newest = next(unanswered, None)
    # A focus mark says less than the slip that is still open behind it.
    behind = next(unanswered, None) if newest and newest.reason == "focus" else None
    if newest and behind and behind.at >= newest.at - FOLLOW_UP_SECONDS:
        return behind._replace(at=newest.at)
    return newest


def _is_answered(cause: _FollowUp, passes: Sequence[Row]) -> bool:
    later = (review for review in passes if review["at"] >= cause.at and review["change"] > cause.change)
    return any(_tests_any(review, cause.ended_by) for review in later)


def _marked(history: History, next_skill: str) -> Iterator[_FollowUp]:
    if history.item["focus_at"]:
        yield _FollowUp(history.item["focus_at"], history.item["focus_change"], "focus", next_skill, SKILLS, None)
    for mistake in history.mistakes:
        activity = mistake["activity_type"]
        if activity != "review":
            otherwise = "usage" if mistake["problem_type"] in PROBLEMS_OF_USE else "recall"
            skill = _SKILL_BY_ACTIVITY.get(activity, otherwise)
            ended_by = PRODUCTIVE_SKILLS if activity in ("speaking", "writing") else SKILLS
            yield _FollowUp(mistake["at"], mistake["change"], "mistake", skill, ended_by, mistake["seq"])


def _failed_and_pushed_out(history: History) -> Iterator[_FollowUp]:
    filed = {mistake["review"]: mistake["seq"] for mistake in history.mistakes}
    waiting: dict[str, Row] = {}
    pushed_out: dict[str, Row] = {}
    for review in history.reviews:
        if review["score"] >= PASS_SCORE:
            pushed_out |= {skill: failure for skill, failure in waiting.items() if not _tests_any(review, [skill])}
            waiting.clear()
        else:
            waiting |= dict.fromkeys(reversed(_failed_skills(review)), review)
    for skill, failure in pushed_out.items():
        yield _FollowUp(failure["at"], failure["change"], "failed_skill", skill, [skill], filed.get(failure["seq"]))
