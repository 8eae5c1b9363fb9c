"""What a history says about the five skills: their mastery, and which to test next."""

from collections.abc import Mapping, Sequence
from operator import attrgetter

from japanese_learning_mcp.models.terms import (
    CHARACTER_SKILLS,
    DEFAULT_SKILLS,
    PRODUCTIVE_SKILLS,
    SKILLS,
    Context,
    ReviewType,
    Skill,
)
from japanese_learning_mcp.services.review_service import moved_mastery, skills_of
from japanese_learning_mcp.store.rows import Headword, MasterySetting, Review

from .item_history import History

_SHOWN_IN_CONVERSATION: dict[ReviewType, Sequence[Skill]] = {
    "speaking": ("recognition", "recall", "usage", "speaking"),
    "usage": ("recognition", "recall", "usage"),
}
# Two good recognitions reach this, and a single good production lifts an item out again.
_WELL_RECOGNISED = 0.34
_WEAK_PRODUCTION_SHARE = 0.5


def mastery_of(history: History) -> dict[Skill, float]:
    mastery = dict.fromkeys(SKILLS, 0.0)
    events: list[MasterySetting | Review] = [*history.settings, *history.reviews]
    if history.settings:
        # The sort is stable, so within one call a set value comes before the reviews.
        events.sort(key=attrgetter("at", "change"))
    for event in events:
        if isinstance(event, MasterySetting):
            mastery[event.skill] = event.value
        else:
            for skill in skills_of(event.review_type):
                mastery[skill] = moved_mastery(mastery[skill], event.score)
    return mastery


def next_skill(
    item: Headword, reviews: Sequence[Review], mastery: Mapping[Skill, float], chosen: Sequence[Skill]
) -> Skill:
    """The latest skill that failed and has not passed since, else one of `chosen` never passed, else their weakest."""
    in_turn = chosen
    if item.is_character:
        in_turn = [skill for skill in chosen if skill in CHARACTER_SKILLS] or CHARACTER_SKILLS
    # A learner who has chosen their skills is asked no others.
    askable = SKILLS if chosen == DEFAULT_SKILLS else in_turn
    passed: set[Skill] = set()
    for review in reversed(reviews):
        if review.passed:
            passed.update(skills_of(review.review_type))
            continue
        for skill in failed_skills(item, review):
            if skill in askable and skill not in passed:
                return skill
    for skill in in_turn:
        if skill not in passed:
            return skill
    return min(in_turn, key=mastery.__getitem__)


def failed_skills(item: Headword, failure: Review) -> Sequence[Skill]:
    """The skills to test again after a failure."""
    if item.is_character:
        return [skill for skill in CHARACTER_SKILLS if failure.tests_any([skill])]
    # A mixed failure does not insist on listening or speaking, which a text chat may be unable to test.
    if failure.review_type == "mixed":
        return DEFAULT_SKILLS
    return (failure.review_type,)


def shown_by(review_type: ReviewType, context: Context | None) -> Sequence[Skill]:
    """The skills whose failure such a pass makes good. Whoever uses a word unprompted has also recalled it."""
    if context == "conversation":
        return _SHOWN_IN_CONVERSATION.get(review_type) or skills_of(review_type)
    return skills_of(review_type)


def passive_gap(mastery: Mapping[Skill, float]) -> float | None:
    """By how much recognition leads production, if the item is well recognised and hardly produced."""
    recognition = mastery["recognition"]
    production = max(mastery[skill] for skill in PRODUCTIVE_SKILLS)
    if recognition >= _WELL_RECOGNISED and production < recognition * _WEAK_PRODUCTION_SHARE:
        return recognition - production
    return None
