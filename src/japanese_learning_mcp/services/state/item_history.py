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
