"""The rules of a review: what a score does to mastery, and when the fixed table asks again."""

from japanese_learning_mcp.clock import DAY, MINUTE
from japanese_learning_mcp.models.terms import SKILLS, ReviewType, Skill

INTERVAL_SECONDS = {0: 10 * MINUTE, 1: 1 * DAY, 2: 3 * DAY, 3: 7 * DAY, 4: 14 * DAY, 5: 30 * DAY}
TOP_SCORE = 5
RISE_SHARE = 0.25
FALL_SHARE = 0.35


def next_due_at(reviewed_at: int, score: int) -> int:
    """When the fixed table asks again."""
    return reviewed_at + INTERVAL_SECONDS[score]


def moved_mastery(mastery: float, score: int) -> float:
    """Mastery after a review: part of the way to the score's share of the top score, and faster down than up."""
    target = score / TOP_SCORE
    share = RISE_SHARE if target > mastery else FALL_SHARE
    return mastery + share * (target - mastery)


def skills_of(review_type: ReviewType) -> tuple[Skill, ...]:
    """The skills that a review of this type moves."""
    return SKILLS if review_type == "mixed" else (review_type,)
