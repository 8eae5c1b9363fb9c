"""When each review in a history makes its item due. Pure: reviews and settings in, times out."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING

from japanese_learning_mcp import clock
from japanese_learning_mcp.services import review_service
from japanese_learning_mcp.store.rows import Profile, Review

if TYPE_CHECKING:
    import fsrs

_FSRS_RATING = {0: 1, 1: 1, 2: 1, 3: 2, 4: 3, 5: 4}


def due_times(reviews: Sequence[Review], profile: Profile) -> Iterator[int]:
    """One time for each review, which must be in order of time."""
    if profile.scheduler == "fsrs":
        for review, day in zip(reviews, fsrs_due_days(reviews, profile.desired_retention), strict=True):
            yield _imported_due(review) or _fsrs_due(review, day, profile.timezone)
    else:
        for review in reviews:
            yield _imported_due(review) or review_service.next_due_at(review.at, review.score)


def _imported_due(review: Review) -> int | None:
    if not review.anki_interval_seconds:
        return None
    return review.at + review.anki_interval_seconds


def _fsrs_due(review: Review, day: str, profile_zone: str | None) -> int:
    if review.score == 0:
        return review_service.next_due_at(review.at, 0)
    # Without a chosen zone, the one of the review's own change keeps a rebuild the same on any computer.
    zone = clock.zone_named(profile_zone or review.timezone)
    next_day = clock.add_days(clock.study_day(review.at, zone), 1)
    return clock.day_start(max(day, next_day), zone)


def fsrs_due_days(reviews: Sequence[Review], retention: float) -> Iterator[str]:
    """The study day that the item's FSRS memory names after each review."""
    import fsrs

    card = fsrs.Card(card_id=1)
    day = ""
    outcomes_today: set[bool] = set()
    for review in reviews:
        # Travelling west can date a later review a day earlier; FSRS would take that as negative time.
        if review.study_day > day:
            day = review.study_day
            outcomes_today.clear()
        if review.passed not in outcomes_today:
            outcomes_today.add(review.passed)
            # FSRS floors elapsed time to 24 hours, so it is shown whole study days.
            moment = datetime.fromisoformat(day).replace(tzinfo=UTC)
            card, _ = _scheduler(retention).review_card(card, fsrs.Rating(_FSRS_RATING[review.score]), moment)
        yield card.due.date().isoformat()


@lru_cache(maxsize=4)
def _scheduler(retention: float) -> "fsrs.Scheduler":
    import fsrs

    return fsrs.Scheduler(desired_retention=retention, learning_steps=(), relearning_steps=(), enable_fuzzing=False)
