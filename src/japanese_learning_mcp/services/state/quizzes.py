"""Quizzes and cards as the check on grading: which passes they bore out, and when an item is owed one."""

from collections import deque
from collections.abc import Container, Sequence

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


def checks_of(reviews: Sequence[Review], excused: Container[str]) -> set[Check]:
    """Each pass is checked once, by the first quiz or card on a later day. An excused failure checks nothing."""
    unchecked: deque[Review] = deque()
    checks: dict[tuple[str, str], Check] = {}
    for review in reviews:
        is_check = review.context in ("quiz", "cards") and review.id not in excused
        while is_check and unchecked and unchecked[0].study_day < review.study_day:
            key = (review.study_day, str(unchecked.popleft().context))
            _, _, passes, held = checks.get(key) or Check(*key, 0, 0)
            checks[key] = Check(*key, passes + 1, held + review.passed)
        if review.context and review.passed:
            unchecked.append(review)
    return set(checks.values())
