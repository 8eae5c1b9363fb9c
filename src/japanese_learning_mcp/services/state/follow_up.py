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
    if not causes:
        return None
    causes.sort(key=attrgetter("follow_up.at", "change"))
    later_passes = _Passes(passes)
    unanswered = (cause.follow_up for cause in reversed(causes) if not later_passes.answer(cause))
    newest = next(unanswered, None)
    if newest is None or newest.reason != "focus":
        return newest
    # A focus mark says less than the slip that is still open behind it.
    behind = next(unanswered, None)
    if behind and behind.is_current(newest.at):
        return behind._replace(at=newest.at)
    return newest


class _Passes:
    """Tells whether a cause has been answered, in a time that does not grow with the history."""

    def __init__(self, passes: Sequence[Review]) -> None:
        self._earlier = list(passes)
        # For each skill, the last change that saved a pass in it, among those looked at so far.
        self._last_change: dict[Skill, int] = dict.fromkeys(SKILLS, 0)

    def answer(self, cause: _Cause) -> bool:
        """Whether a pass was no earlier than the cause, and was saved later. Ask about the newest cause first."""
        while self._earlier and self._earlier[-1].at >= cause.follow_up.at:
            review = self._earlier.pop()
            for skill in shown_by(review.review_type, review.context):
                self._last_change[skill] = max(self._last_change[skill], review.change)
        return any(self._last_change[skill] > cause.change for skill in cause.ended_by)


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
                if skill not in shown_by(review.review_type, review.context):
                    pushed_out[skill] = failure
            waiting.clear()
        elif review.id not in history.excused:
            # Of causes with one time the last wins, and after a mixed failure that should be the first skill.
            for skill in reversed(failed_skills(history.item, review)):
                waiting[skill] = review
    filed = {mistake.review: mistake.seq for mistake in history.mistakes}
    for skill, failure in pushed_out.items():
        yield _Cause(FollowUp(failure.at, "failed_skill", skill, filed.get(failure.seq)), failure.change, [skill])
