"""What an import remembers of the saved items that it is adding to.

A file may name one word in thousands of rows. Reading its examples and history, and replaying it, for each of them would
take quadratic time, so that is done once for many rows and many items.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

from japanese_learning_mcp.importers.parsed import Entry
from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.models.command_results import Mended
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.store import edits, items
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.examples import store_example
from japanese_learning_mcp.store.item_edits import edit_item, edit_items, tags_patch
from japanese_learning_mcp.store.rows import Example, Item
from japanese_learning_mcp.store.tables import EXAMPLES
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

from . import mending
from .anki_history import StoredHistory

_MOST_OPEN = 500
# The next row may find the item by these.
_NAMING_COLUMNS = ("reading", "spellings")


class Visit:
    """One saved item, as it was `before` the first row about it."""

    def __init__(self, txn: Txn, before: Item) -> None:
        self._txn = txn
        self.before = before
        self.new_tags: list[str] = []
        self.columns_changed: set[str] = set()
        self._family = as_json(items.family(txn, before.seq))
        self.history = StoredHistory(txn, before.seq, self._family)
        self.written: Counter[str] = Counter()
        self._is_restated = False

    @cached_property
    def examples(self) -> dict[str, Example]:
        """The newest row of each sentence, by its folded text."""
        rows = self._txn.select(EXAMPLES, f"WHERE item {IN_LIST} AND withdrawn_by IS NULL", (self._family,))
        return {fold(row.sentence): row for row in sorted(rows, key=attrgetter("seq"))}

    @cached_property
    def _folded_tags(self) -> set[str]:
        return _ways_to_write(self.before.tags)

    def edit(self, patch: Patch) -> None:
        edit_item(self._txn, self.before.seq, patch)
        columns = set(map(edits.column_of, patch))
        if columns.isdisjoint(_NAMING_COLUMNS):
            self.columns_changed |= columns
        else:
            derived.refresh(self._txn, [self.before.seq])

    def restate(self) -> None:
        if not self._is_restated:
            edits.restate(self._txn, "items", self.before.seq, {})
        self._is_restated = True

    def add_tags(self, tags: Sequence[str]) -> bool:
        """Return whether any is new."""
        unseen = [tag for tag in tags if fold(tag) not in self._folded_tags]
        self._folded_tags.update(_ways_to_write(unseen))
        self.new_tags += unseen
        return bool(unseen)

    def add_example(self, entry: Entry) -> bool:
        """Add the sentence, or a translation that it lacks. Return whether there was one."""
        if not entry.example:
            return False
        key = fold(entry.example)
        same = self.examples.get(key)
        if same and (same.translation or not entry.example_translation):
            return False
        source = same.source if same else entry.example_source
        stored = store_example(self._txn, self.before.seq, entry.example, entry.example_translation, source)
        self.examples[key] = self._txn.get(EXAMPLES, stored)
        return True


def _ways_to_write(tags: Sequence[str]) -> set[str]:
    """Folded. Anki's tags hold no spaces, so one that went there comes back with underscores."""
    folded = set(map(fold, tags))
    return folded | {tag.replace(" ", "_") for tag in folded}


class Visits:
    def __init__(self, txn: Txn) -> None:
        self._txn = txn
        self._open: dict[int, Visit] = {}
        self.mended: Mended = {"previews": 0, "scores": 0, "dates": 0, "resets": 0}

    def to(self, item: Item) -> Visit:
        if item.seq not in self._open:
            if len(self._open) == _MOST_OPEN:
                self.finish()
            self._open[item.seq] = Visit(self._txn, item)
        return self._open[item.seq]

    def finish(self) -> None:
        """Save the tags that wait, and bring what is derived up to date."""
        txn = self._txn
        visits = self._open
        self._open = {}
        tagged = {seq: tags_patch([], visit.new_tags) for seq, visit in visits.items() if visit.new_tags}
        edit_items(txn, tagged)
        derived.refresh(txn, tagged, only={"tags"})
        edited = {seq for seq, visit in visits.items() if visit.columns_changed}
        derived.refresh(txn, edited, only=set().union(*(visits[seq].columns_changed for seq in edited)))
        derived.refresh_state(txn, {seq for seq, visit in visits.items() if visit.history.is_changed} - edited)
        for visit in visits.values():
            if visit.written:
                mending.count(txn, self.mended, visit.before, visit.written)
