"""What an import says it has put right, and the status that goes with it."""

from collections import Counter

from japanese_learning_mcp import clock
from japanese_learning_mcp.importers.parsed import Entry
from japanese_learning_mcp.models.command_results import Mended
from japanese_learning_mcp.services.state import histories
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.item_edits import status_patch
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import Txn


def waits(item: Item) -> bool:
    """Whether it is in the backlog. During an import its row is up to date, while its state may be behind."""
    return item.chosen_status == item.state.status == "backlog"


def status_patch_for(txn: Txn, item: Item, entry: Entry, written: Counter[str]) -> Patch:
    """The status that a first import would give it. Reviews move it by themselves, unless it came with them."""
    if entry.status:
        return {}
    is_moved = written["reviews"] or entry.reviews or item.state.due_at is not None
    came_with_them = item.status_change == txn.change_seq
    if entry.is_begun and waits(item) and (came_with_them or not is_moved):
        return status_patch(txn, "learning") | {"backlog_change": None}
    if written["previews"] and not entry.is_begun and _was_begun_by_previews(txn, item):
        return status_patch(txn, "backlog")
    return {}


def _was_begun_by_previews(txn: Txn, item: Item) -> bool:
    """Whether it has its status from an import of reviews, none of which is left."""
    if item.chosen_status != "learning" or histories.of_item(txn, item.seq).reviews:
        return False
    return txn.exists("SELECT 1 FROM reviews WHERE item = ? AND change = ?", (item.seq, item.status_change))


def count(txn: Txn, mended: Mended, before: Item, written: Counter[str]) -> None:
    """Add what was put right in one item. A date that comes with a new review is news, not a mend."""
    mended["previews"] += written["previews"]
    mended["scores"] += written["scores"]
    if written["reviews"]:
        return
    old = before.state.due_at
    new = items.outline(txn, before.seq).due_at
    if old == new:
        return
    if new is None:
        mended["resets"] += min(written["resets"], 1)
    elif old is None or clock.study_day(old, txn.zone) != clock.study_day(new, txn.zone):
        mended["dates"] += 1


def summary(mended: Mended) -> str | None:
    counts = {
        "previews no longer counted as reviews": mended["previews"],
        "scores of three-button answers raised": mended["scores"],
        "items given Anki's date": mended["dates"],
        "items new again after a Reset": mended["resets"],
    }
    parts = [f"{label}: {count:,}" for label, count in counts.items() if count]
    if not parts:
        return None
    return f"Mended from Anki's records: {'; '.join(parts)}."
