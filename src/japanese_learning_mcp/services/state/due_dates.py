"""When a history makes its item, and each of its skills, due. Pure: events and settings in, times out."""

from collections.abc import Sequence
from functools import cached_property

from japanese_learning_mcp import clock
from japanese_learning_mcp.models.terms import SKILLS, Skill
from japanese_learning_mcp.services import review_service
from japanese_learning_mcp.store.rows import AnkiEvent, Profile, Review

from . import anki_cards, forgetting
from .forgetting import Trace
from .item_history import History


class Schedule:
    """One rule gives every date: an item's from all its reviews and cards, and a skill's from its own."""

    def __init__(self, history: History, profile: Profile) -> None:
        self._profile = profile
        self._cards = anki_cards.latest_dates(history.anki_events)
        self._cards_in_use = anki_cards.in_use(self._cards)
        # Those that no Reset has made void.
        self.reviews = anki_cards.remembered_reviews(history, self._cards_in_use)
        self._to_schedule = self._up_to_last_made_here(self.reviews)
        # A skill often has the same reviews as the item or as another skill, and FSRS is the dearest part of a replay.
        self._traces: dict[tuple[int, ...], Trace] = {}

    @cached_property
    def trace(self) -> Trace:
        """The item's memory as FSRS sees it, under either scheduler. It needs a review."""
        return self._trace_of(self.reviews)

    def item_due_at(self) -> int | None:
        return self._due_at(self._to_schedule, self._cards_in_use)

    def skill_due_at(self) -> dict[Skill, int | None]:
        reviews: dict[Skill, list[Review]] = {}
        for review in self._to_schedule:
            for skill in review_service.skills_of(review.review_type):
                reviews.setdefault(skill, []).append(review)
        cards: dict[Skill, list[AnkiEvent]] = {}
        for card in self._cards_in_use:
            cards.setdefault(card.skill, []).append(card)
        due_at: dict[Skill, int | None] = dict.fromkeys(SKILLS)
        for skill in {*reviews, *cards}:
            own_reviews = self._up_to_last_made_here(reviews.get(skill, []))
            due_at[skill] = self._due_at(own_reviews, cards.get(skill, []))
        return due_at

    def _due_at(self, reviews: Sequence[Review], cards: Sequence[AnkiEvent]) -> int | None:
        """The earliest date that Anki has set since the last review made here, or else that review's."""
        dates = []
        for card in cards:
            if card.due_at is not None and (not reviews or card.follows(reviews[-1])):
                dates.append(card.due_at)
        if dates:
            return min(dates)
        return self._due_after(reviews) if reviews else None

    def _up_to_last_made_here(self, reviews: Sequence[Review]) -> Sequence[Review]:
        """An answer that was imported without its card's date, as in format 1, is treated like one made here."""
        end = len(reviews)
        while end and anki_cards.is_accounted_for(reviews[end - 1], self._cards):
            end -= 1
        return reviews[:end]

    def _due_after(self, reviews: Sequence[Review]) -> int:
        last = reviews[-1]
        if last.anki_interval_seconds:
            return last.at + last.anki_interval_seconds
        if self._profile.scheduler != "fsrs" or last.score == 0:
            return review_service.next_due_at(last.at, last.score)
        # Without a chosen zone, the one of the review's own change keeps a rebuild the same on any computer.
        zone = clock.zone_named(self._profile.timezone or last.timezone)
        next_day = clock.add_days(clock.study_day(last.at, zone), 1)
        return clock.day_start(max(self._trace_of(reviews).due_day, next_day), zone)

    def _trace_of(self, reviews: Sequence[Review]) -> Trace:
        key = tuple(review.seq for review in reviews)
        if key not in self._traces:
            self._traces[key] = forgetting.trace_of(reviews, self._profile.desired_retention)
        return self._traces[key]
