"""Why an item should come up again before it is due: a focus mark, a slip, or a failed skill left waiting."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from japanese_learning_mcp.models.terms import PROBLEMS_OF_USE, PRODUCTIVE_SKILLS, SKILLS, Skill
from japanese_learning_mcp.store.rows import FollowUp, Mistake, Review

from .item_history import History
from .skills import failed_skills, shown_by

_SKILL_BY_ACTIVITY: dict[str, Skill] = {
    "speaking": "speaking",
    "writing": "usage",
    "listening": "listening",
    "reading": "recognition",
}


class _Cause(NamedTuple):
    follow_up: FollowUp
    change: int
    # A later pass in any of these answers it.
    ended_by: Sequence[Skill]


def follow_up_of(history: History, passes: Sequence[Review], next_skill: Skill) -> FollowUp | None:
    """The newest cause that no pass has answered. It is also the last to expire."""
    causes = [*_focus(history, next_skill), *_slips(history), *_failed_and_pushed_out(history)]
    causes.sort(key=attrgetter("follow_up.at", "change"))
    unanswered = (cause.follow_up for cause in reversed(causes) if not _is_answered(cause, passes))
    newest = next(unanswered, None)
    if newest is None or newest.reason != "focus":
        return newest
    # A focus mark says less than the slip that is still open behind it.
    behind = next(unanswered, None)
    if behind and behind.is_current(newest.at):
        return behind._replace(at=newest.at)
    return newest


def _is_answered(cause: _Cause, passes: Sequence[Review]) -> bool:
    at = cause.follow_up.at
    return any(review.comes_after(at, cause.change) and _shows_any(review, cause.ended_by) for review in passes)


def _shows_any(review: Review, skills: Sequence[Skill]) -> bool:
    return any(skill in skills for skill in shown_by(review.review_type, review.context))


def _focus(history: History, next_skill: Skill) -> Iterator[_Cause]:
    item = history.item
    if item.focus_at and item.focus_change:
        yield _Cause(FollowUp(item.focus_at, "focus", next_skill, None), item.focus_change, SKILLS)


def _slips(history: History) -> Iterator[_Cause]:
    """Mistakes made outside a review. A failed review has moved the date already."""
    for mistake in history.real_mistakes:
        if mistake.activity_type == "review":
            continue
        ended_by = PRODUCTIVE_SKILLS if mistake.activity_type in ("speaking", "writing") else SKILLS
        skill = _skill_behind(mistake)
        if history.item.is_character:
            skill = "recall" if skill in PRODUCTIVE_SKILLS else "recognition"
        yield _Cause(FollowUp(mistake.at, "mistake", skill, mistake.seq), mistake.change, ended_by)


def _skill_behind(mistake: Mistake) -> Skill:
    if mistake.activity_type in _SKILL_BY_ACTIVITY:
        return _SKILL_BY_ACTIVITY[mistake.activity_type]
    return "usage" if mistake.problem_type in PROBLEMS_OF_USE else "recall"


def _failed_and_pushed_out(history: History) -> Iterator[_Cause]:
    """Failed skills whose early date was lost to a pass in another skill."""
    waiting: dict[Skill, Review] = {}
    pushed_out: dict[Skill, Review] = {}
    for review in history.reviews:
        if review.passed:
            for skill, failure in waiting.items():
                if not _shows_any(review, [skill]):
                    pushed_out[skill] = failure
            waiting.clear()
        elif review.id not in history.excused:
            # Of causes with one time the last wins, and after a mixed failure that should be the first skill.
            for skill in reversed(failed_skills(history.item, review)):
                waiting[skill] = review
    filed = {mistake.review: mistake.seq for mistake in history.mistakes}
    for skill, failure in pushed_out.items():
        yield _Cause(FollowUp(failure.at, "failed_skill", skill, filed.get(failure.seq)), failure.change, [skill])
