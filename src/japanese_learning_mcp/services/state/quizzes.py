"""Quizzes and cards as the check on grading: which passes they bore out, and when an item is owed one."""

from collections import Counter
from collections.abc import Sequence

from japanese_learning_mcp.store.rows import Check, Review

_CONVERSATION_DAYS_BETWEEN_QUIZZES = 2


def needs_quiz(reviews: Sequence[Review]) -> bool:
    """Whether conversation alone has passed it on two study days. An imported review was a card."""
    days = set()
    for review in reversed(reviews):
        if review.context != "conversation":
            break
        if review.passed:
            days.add(review.study_day)
    return len(days) >= _CONVERSATION_DAYS_BETWEEN_QUIZZES


def checks_of(reviews: Sequence[Review]) -> set[Check]:
    """Each pass is checked once, by the first quiz or card on a later day."""
    unchecked: list[Review] = []
    passes: Counter[tuple[str, str]] = Counter()
    held: Counter[tuple[str, str]] = Counter()
    for review in reviews:
        if review.context in ("quiz", "cards"):
            while unchecked and unchecked[0].study_day < review.study_day:
                key = (review.study_day, str(unchecked.pop(0).context))
                passes[key] += 1
                held[key] += review.passed
        if review.context and review.passed:
            unchecked.append(review)
    return {Check(day, context, count, held[day, context]) for (day, context), count in passes.items()}
