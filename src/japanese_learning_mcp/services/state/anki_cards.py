"""What an item's Anki cards add to its history: where each stands, and which reviews a Reset made void."""

from collections.abc import Collection, Mapping, Sequence

from japanese_learning_mcp.store.rows import AnkiEvent, Review

from .item_history import History

# The date that holds for each card, by the card's id.
Cards = Mapping[int | None, AnkiEvent]


def latest_dates(events: Sequence[AnkiEvent]) -> Cards:
    """`events` must be in order of entry. An import enters no date from a file older than the last."""
    return {event.anki_card: event for event in events if event.kind == "date"}


def in_use(cards: Cards) -> list[AnkiEvent]:
    """Suspended cards count only if there are no others, so that an item taken out of the archive has a date."""
    active = [card for card in cards.values() if not card.suspended]
    return active or list(cards.values())


def is_accounted_for(review: Review, cards: Cards) -> bool:
    """Whether it is an answer that its card's date already follows from."""
    card = cards.get(review.anki_card)
    return card is not None and (review.anki_id or 0) <= card.exported_ms


def remembered_reviews(history: History, cards_in_use: Sequence[AnkiEvent]) -> Sequence[Review]:
    """The reviews that still count for dates. Mastery and the figures of progress keep all of them."""
    resets = [event for event in history.anki_events if event.kind == "reset"]
    reviews = history.reviews
    card_ids = {card.anki_card for card in cards_in_use}
    for reset in sorted(resets, key=lambda event: (event.at, event.anki_id)):
        reviews = _after_reset(reviews, reset, card_ids - {reset.anki_card})
    return reviews


def _after_reset(reviews: Sequence[Review], reset: AnkiEvent, other_cards: Collection[int]) -> list[Review]:
    """The whole item starts afresh, unless another of its cards is being learned. Then only this card's skill does."""
    goes_on = any(review.anki_card in other_cards and _precedes(review, reset) for review in reviews)
    kept = []
    for review in reviews:
        is_spared = goes_on and (review.anki_card in other_cards or review.review_type != reset.skill)
        if is_spared or not _precedes(review, reset):
            kept.append(review)
    return kept


def _precedes(review: Review, reset: AnkiEvent) -> bool:
    if review.anki_id:
        return review.anki_id < reset.anki_id
    return reset.follows(review)
