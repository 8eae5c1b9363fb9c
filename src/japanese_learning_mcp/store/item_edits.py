"""The steps that every way of saving an item shares. The caller refreshes what is derived."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from . import edits
from .edits import Patch
from .rows import Item
from .txn import Txn


class Place(NamedTuple):
    """The columns by which items are put in order of entry."""

    seq: int
    id: str
    created_at: int


def create_item(txn: Txn, patch: Patch, status: str, place: Place | None = None) -> int:
    """Save a new item without the patch's empty values, and return its seq."""
    values = {name: value for name, value in patch.items() if value}
    values = {"jlpt_level": "unknown", **values, **status_patch(txn, status), "updated_at": txn.now}
    fixed = place._asdict() if place else {"created_at": txn.now}
    return edits.create(txn, "items", fixed, _with_sources(values))


def edit_item(txn: Txn, seq: int, patch: Patch) -> None:
    """Apply a patch, unless it is empty."""
    edit_items(txn, {seq: patch})


def edit_items(txn: Txn, patches: Mapping[int, Patch]) -> None:
    """Like `edit_item`, for each seq."""
    dated = {seq: _with_sources({**patch, "updated_at": txn.now}) for seq, patch in patches.items() if patch}
    edits.apply(txn, "items", dated)


def _with_sources(patch: Patch) -> Patch:
    """A word met again elsewhere is still one of the first story's words, so filters see every source it has had."""
    if not patch.get("source"):
        return patch
    return {**patch, "+sources": [patch["source"]]}


def status_patch(txn: Txn, status: str) -> Patch:
    """A chosen status with its moment, by which replay tells the reviews that came after it."""
    patch = {"chosen_status": status, "status_at": txn.now, "status_change": txn.change()}
    if status == "backlog":
        patch["backlog_change"] = txn.change()
    return patch


def restated(item: Item, values: Patch, status: str | None, tags: Iterable[str]) -> Patch:
    """Those of the values, the status and the tags sent that the item had already."""
    same = {field: value for field, value in values.items() if value == item.value_of(field)}
    if status == item.chosen_status == item.state.status:
        same |= {"chosen_status": status, "status_at": item.status_at, "status_change": item.status_change}
    same_tags = tags_patch(item.tags, remove=tags).get("-tags")
    if same_tags:
        same["+tags"] = same_tags
    return same


def tags_patch(stored: Sequence[str], add: Iterable[str] = (), remove: Iterable[str] = ()) -> Patch:
    """Like `edits.list_patch`, with the spaces in new tags made single."""
    tidied = [" ".join(tag.split()) for tag in add]
    return edits.list_patch("tags", stored, tidied, remove)
