"""An entry that is about no saved item, as a new one."""

from collections.abc import Sequence
from typing import NamedTuple

from japanese_learning_mcp.importers.parsed import Entry, Parsed
from japanese_learning_mcp.japanese.normalize import normalize_expression
from japanese_learning_mcp.store import edits
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.examples import store_example
from japanese_learning_mcp.store.item_edits import Place, create_item, tags_patch

from .anki_history import HistorySaver
from .entry_identity import AFFIX_LABEL


class Overrides(NamedTuple):
    """What the import's own options set on every entry."""

    status: str | None = None
    item_type: str | None = None
    jlpt_level: str | None = None
    tags: tuple[str, ...] = ()

    def apply_to(self, parsed: Parsed) -> None:
        for entry in parsed.entries:
            if self.item_type:
                entry.item_type = self.item_type
                entry.is_type_guessed = False
            entry.jlpt_level = self.jlpt_level or entry.jlpt_level
            entry.tags += self.tags


def create(history: HistorySaver, entry: Entry, status: str | None, place: Place | None) -> int:
    """Save it with its example and history, and return its seq. The caller refreshes what is derived."""
    txn = history.txn
    patch: Patch = {"item_type": entry.item_type, "expression": entry.expression, **entry.fields}
    patch |= {"jlpt_level": entry.jlpt_level, "source": entry.source}
    patch |= tags_patch([], entry.tags)
    patch |= spellings_patch([entry.expression], entry.spellings)
    usual_status = "learning" if entry.is_begun else "backlog"
    seq = create_item(txn, patch, status or entry.status or usual_status, place)
    if entry.example:
        store_example(txn, seq, entry.example, entry.example_translation, entry.example_source)
    history.save_new(seq, entry)
    return seq


def spellings_patch(names: Sequence[str], offered: Sequence[str]) -> Patch:
    """The patch that adds those spellings to an item that it does not go by yet. `names` begins with its own."""
    if not offered:
        return {}
    taken = {normalize_expression(name.removesuffix(AFFIX_LABEL)) for name in names} | {""}
    fresh = [spelling for spelling in offered if normalize_expression(spelling) not in taken]
    return edits.list_patch("spellings", names[1:], fresh)
