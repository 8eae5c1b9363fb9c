"""The steps that every way of saving an item shares. The caller refreshes what is derived."""

from collections.abc import Iterable

from . import edits
from .edits import Patch
from .txn import Row, Txn, json_list


def create_item(txn: Txn, patch: Patch, status: str) -> int:
    values = {name: value for name, value in patch.items() if value}
    values = {"jlpt_level": "unknown", **values, **status_patch(txn, status), "updated_at": txn.now}
    return edits.create(txn, "items", {"created_at": txn.now}, _with_sources(values))


def edit_item(txn: Txn, seq: int, patch: Patch) -> None:
    if patch:
        edits.apply(txn, "items", seq, _with_sources({**patch, "updated_at": txn.now}))


def _with_sources(patch: Patch) -> Patch:
    """A word met again elsewhere is still one of the first story's words, so filters see every source it has had."""
    return {**patch, "+sources": [patch["source"]]} if patch.get("source") else patch


def status_patch(txn: Txn, status: str) -> Patch:
    patch = {"chosen_status": status, "status_at": txn.now, "status_change": txn.change()}
    return patch | ({"backlog_change": txn.change()} if status == "backlog" else {})


def restated(item: Row, values: Patch, status: str | None, tags: Iterable[str]) -> Patch:
    """Those of the values, the status and the tags sent that the item had already."""
    same = {field: value for field, value in values.items() if value == item[field]}
    if status == item["chosen_status"] == item["status"]:
        same |= {field: item[field] for field in ("chosen_status", "status_at", "status_change")}
    if same_tags := tags_patch(item["tags"], remove=tags).get("-tags"):
        same["+tags"] = same_tags
    return same


def tags_patch(stored: str | None, add: Iterable[str] = (), remove: Iterable[str] = ()) -> Patch:
    return edits.list_patch("tags", stored, (" ".join(tag.split()) for tag in add), remove)


def replaced_tags_patch(stored: str | None, tags: Iterable[str]) -> Patch:
    return tags_patch(stored, tags, remove=json_list(stored))
