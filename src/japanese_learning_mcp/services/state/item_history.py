"""All that replay knows about one item."""

from collections.abc import Sequence
from typing import NamedTuple

from japanese_learning_mcp.store.rows import AnkiEvent, ItemRow, MasterySetting, Mistake, Review


class History(NamedTuple):
    """The live events of an item and of those merged into it, each list in order of time and then of entry."""

    item: ItemRow
    reviews: Sequence[Review]
    settings: Sequence[MasterySetting]
    mistakes: Sequence[Mistake]
    # These alone are in order of entry.
    anki_events: Sequence[AnkiEvent]
    family: Sequence[int]
    # Whether one of its sources is a deck that the learner reviews elsewhere.
    is_external: bool = False
    # The ids of the failures that a correction has shown to be none. They still count for dates and mastery.
    excused: frozenset[str] = frozenset()

    @property
    def real_mistakes(self) -> list[Mistake]:
        return [mistake for mistake in self.mistakes if mistake.id not in self.excused]
