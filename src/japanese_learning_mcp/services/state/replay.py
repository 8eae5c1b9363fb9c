"""An item's state as a pure function of its history.

A new review, a back-dated one, undo, merge, import and a change of scheduler all come down to this.
"""

from collections.abc import Sequence
from typing import NamedTuple

from japanese_learning_mcp.models.terms import PRODUCTIVE_SKILLS, SKILLS, UNLEARNED_STAGES, Skill, Stage, Status
from japanese_learning_mcp.services.review_service import skills_of
from japanese_learning_mcp.store.rows import Check, ItemRow, ItemState, Mistake, Profile, Review

from . import due_dates, forgetting, quizzes, skills
from .follow_up import follow_up_of
from .item_history import History

_GROWING_FROM_DAYS = 7
_SOLID_FROM_DAYS = 30


class Replayed(NamedTuple):
    state: ItemState
    checks: set[Check]


def replayed(history: History, profile: Profile) -> Replayed:
    """Where the item stands after all of its history, under the profile's scheduler."""
    schedule = due_dates.Schedule(history, profile)
    return Replayed(_item_state(history, profile, schedule), quizzes.checks_of(schedule.reviews, history.excused))


def _item_state(history: History, profile: Profile, schedule: due_dates.Schedule) -> ItemState:
    reviews = history.reviews
    passes = [review for review in reviews if review.passed]
    mastery = skills.mastery_of(history)
    remembered = schedule.reviews
    status = _status(history.item, reviews)
    state = ItemState(
        status=status,
        due_at=schedule.item_due_at(),
        last_score=remembered[-1].score if remembered else None,
        next_skill=skills.next_skill(history.item, remembered, mastery, profile.skills),
        practised=False,
        lapses=_lapses(reviews),
        begun_day=_begun_day(history.item, reviews),
        first_pass_day=passes[0].study_day if passes else None,
        last_pass_day=passes[-1].study_day if passes else None,
        needs_quiz=quizzes.needs_quiz(reviews),
        is_external=history.is_external,
        is_left_out=history.is_external and not _was_failed_here(remembered),
        stage=_stage(status, schedule),
        curve_origin=None,
        curve_weight=None,
        settled_day=_settled_day(passes),
        confused_at=None,
        passive_gap=None,
        follow_up=None,
        mastery=mastery,
        skill_due_at=schedule.skill_due_at(),
        skill_score=_latest_scores(remembered),
    )
    # An archived item counts in no figure, and is brought up nowhere.
    if state.status != "archived":
        state.practised = bool(reviews or history.settings)
        state.confused_at = _open_confusion_at(history, state.settled_day)
        state.passive_gap = skills.passive_gap(mastery)
        state.follow_up = follow_up_of(history, passes, state.next_skill)
        state.curve_origin, state.curve_weight = _curve(history.item, state.stage, schedule) or (None, None)
    return state


def confusion_is_open(mistake: Mistake, settled_day: str | None) -> bool:
    """Whether the wanted item has yet to be produced rightly on two later days."""
    return settled_day is None or settled_day <= mistake.study_day


def _stage(status: Status, schedule: due_dates.Schedule) -> Stage:
    if status == "mastered":
        return "mastered"
    if not any(review.passed for review in schedule.reviews):
        return "waiting"
    if not schedule.reviews[-1].passed:
        return "failed"
    stability = schedule.trace.stability
    if stability < _GROWING_FROM_DAYS:
        return "fresh"
    return "growing" if stability < _SOLID_FROM_DAYS else "solid"


def _curve(item: ItemRow, stage: Stage, schedule: due_dates.Schedule) -> forgetting.Curve | None:
    if item.is_kana or stage in UNLEARNED_STAGES:
        return None
    return forgetting.NEVER_FORGOTTEN if stage == "mastered" else forgetting.curve_of(schedule.trace)


def _was_failed_here(reviews: Sequence[Review]) -> bool:
    """Whether a failure since its last pass was made here rather than imported."""
    for review in reversed(reviews):
        if review.passed:
            return False
        if not review.anki_id:
            return True
    return False


def _latest_scores(reviews: Sequence[Review]) -> dict[Skill, int | None]:
    scores: dict[Skill, int | None] = dict.fromkeys(SKILLS)
    for review in reviews:
        for skill in skills_of(review.review_type):
            scores[skill] = review.score
    return scores


def _status(item: ItemRow, reviews: Sequence[Review]) -> Status:
    """The chosen status, unless a later review has begun a backlog item or failed a mastered one."""
    if item.chosen_status == "backlog" and any(_entered_since(review, item.status_change) for review in reviews):
        return "learning"
    if item.chosen_status == "mastered" and any(_fails_since_chosen(review, item) for review in reviews):
        return "learning"
    return item.chosen_status


def _fails_since_chosen(review: Review, item: ItemRow) -> bool:
    if review.passed or review.at < item.status_at:
        return False
    return review.at > item.status_at or _entered_since(review, item.status_change)


def _begun_day(item: ItemRow, reviews: Sequence[Review]) -> str | None:
    """The study day of the first review since the item was put in the backlog."""
    if not item.backlog_change:
        return None
    for review in reviews:
        if _entered_since(review, item.backlog_change):
            # A word that was marked as known is not begun by using it.
            was_known = item.chosen_status == "mastered" and _entered_since(review, item.status_change)
            return None if was_known else review.study_day
    return None


def _entered_since(review: Review, change: int) -> bool:
    # An import that is told a status means it, whatever history it brings along.
    return review.change > change or (review.change == change and not review.anki_id)


def _lapses(reviews: Sequence[Review]) -> int:
    """The days that began with a failure, once the item had been passed."""
    lapses = 0
    ever_passed = False
    days: set[str] = set()
    for review in reviews:
        if review.passed:
            ever_passed = True
        elif ever_passed and review.study_day not in days:
            lapses += 1
        days.add(review.study_day)
    return lapses


def _settled_day(passes: Sequence[Review]) -> str | None:
    """The last day but one with a productive pass: confusions from before it have had their two."""
    days = sorted({review.study_day for review in passes if review.tests_any(PRODUCTIVE_SKILLS)})
    return days[-2] if len(days) > 1 else None


def _open_confusion_at(history: History, settled_day: str | None) -> int | None:
    for mistake in reversed(history.real_mistakes):
        # Two items that were confused and then merged are one word.
        names_another = mistake.confused_text or mistake.confused_item not in (None, *history.family)
        if names_another and confusion_is_open(mistake, settled_day):
            return mistake.at
    return None
