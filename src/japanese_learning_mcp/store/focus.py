"""The mark that asks for an item to be brought up soon."""

from . import items
from .edits import Patch
from .rows import Item, is_recent
from .tables import REVIEWS
from .txn import Txn


def has_focus(txn: Txn, item: Item) -> bool:
    """A mark lasts until the next pass, and no longer than any other follow-up."""
    if not item.focus_at or not item.focus_change or not is_recent(item.focus_at, txn.now):
        return False
    reviews = items.newest_rows(txn, REVIEWS, item.seq)
    # A mark from a clock that was ahead is ended by any pass that was saved after it.
    marked_at = item.focus_at if item.focus_at <= txn.now else 0
    return not any(each.passed and each.comes_after(marked_at, item.focus_change) for each in reviews)


def focus_patch(txn: Txn, *, is_on: bool) -> Patch:
    if is_on:
        return {"focus_at": txn.now, "focus_change": txn.change()}
    return {"focus_at": None, "focus_change": None}
