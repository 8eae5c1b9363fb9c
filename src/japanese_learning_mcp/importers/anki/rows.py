"""The rows of Anki's tables `cards` and `revlog`, and what their numbers mean."""

from typing import NamedTuple

from japanese_learning_mcp.clock import DAY

_NEW_CARD = 0
_SUSPENDED_QUEUE = -1
_LEARNING_QUEUES = (1, 3)
# A filtered deck orders its cards by dues that count up from -100,000.
_LAST_FILTERED_POSITION = -50_000

LEARNING = 0
REVIEW = 1
RELEARNING = 2
_FILTERED = 3
_MANUAL = 4
_AGAIN = 1
_EASY = 4


class CardRow(NamedTuple):
    # Also the time when it was made, in milliseconds.
    id: int
    note_id: int
    template: int
    deck_id: int
    # This and `original_due` are zero, unless the card is on loan to a filtered deck.
    original_deck_id: int
    kind: int
    queue: int
    due: int
    original_due: int
    modified_at: int
    # Whether it has a count of answers, an ease or a time of last review.
    shows_use: bool

    @property
    def home_deck_id(self) -> int:
        """The deck that it belongs to, even while it is on loan."""
        return self.original_deck_id or self.deck_id

    @property
    def is_suspended(self) -> bool:
        return self.queue == _SUSPENDED_QUEUE

    @property
    def is_new(self) -> bool:
        """Its `due` is then a place in line, not a date."""
        return self.kind == _NEW_CARD

    @property
    def home_due(self) -> int:
        """A day's number or a time in seconds. On loan, `due` is a place in line or the time of the next preview."""
        if not self.original_deck_id:
            return self.due
        # The first scheduler left `original_due` behind when it gave a card on loan a learning step.
        if self.queue in _LEARNING_QUEUES and self.due > 0:
            return self.due
        if self.original_due or self.due < _LAST_FILTERED_POSITION:
            return self.original_due
        return self.due


class RevlogRow(NamedTuple):
    # Also its time, in milliseconds.
    id: int
    card_id: int
    # 1 to 4 for Again, Hard, Good and Easy; 0 for Reset, Set Due Date and rescheduling.
    button: int
    interval: int
    ease_factor: int
    taken_ms: int
    kind: int

    @property
    def interval_seconds(self) -> int:
        """Anki counts days upward and seconds downward."""
        return int(-self.interval if self.interval < 0 else self.interval * DAY)

    @property
    def is_answer(self) -> bool:
        return _AGAIN <= self.button <= _EASY

    @property
    def is_preview(self) -> bool:
        """An early review in a filtered deck is of the same kind, but has an ease."""
        return self.kind == _FILTERED and not self.ease_factor

    @property
    def is_reset(self) -> bool:
        """Set Due Date is of the same kind, but has an ease."""
        return self.kind == _MANUAL and not self.ease_factor and not self.interval

    @property
    def is_step(self) -> bool:
        """Whether the card was being learned or relearned."""
        return self.kind in (LEARNING, RELEARNING)

    def starts_over_after(self, previous: "RevlogRow") -> bool:
        """A card that has passed a review can be learned again only by way of a Reset."""
        return self.kind == LEARNING and previous.kind == REVIEW and previous.button > _AGAIN
