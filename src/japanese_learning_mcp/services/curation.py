"""Tidying the collection: `update_items` and `merge_items`."""

from collections import Counter, defaultdict

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.models.arguments import MergeItems, UpdateItems
from japanese_learning_mcp.models.terms import MEANING_FIELDS
from japanese_learning_mcp.models.tutor_results import BulkResult, MergeResult
from japanese_learning_mcp.store import edits, items
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.filters import filter_for, unknown_name_warning
from japanese_learning_mcp.store.item_edits import edit_item, restated, status_patch, tags_patch
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json, json_list

from . import views
from .lookup import identity
from .state import derived

_WHICH = ("item_ids", "item_type", "jlpt_level", "status", "tag", "source")
_WHAT = ("set_status", "set_jlpt_level", "add_tags", "remove_tags")
_GAPS_FILLED = ("reading", *MEANING_FIELDS, "source", "jlpt_level")


def update_items(txn: Txn, sent: UpdateItems) -> BulkResult:
    for question, names in (("which items", _WHICH), ("what to change", _WHAT)):
        if not any(getattr(sent, name) for name in names):
            raise UserError(f"Say {question}, with at least one of: {', '.join(names)}.")
    only = filter_for(txn, sent, sent.status)
    if sent.item_ids:
        named = [identity.resolve(txn, reference, "item_ids")["seq"] for reference in sent.item_ids]
        only = only.also(f"s.item {IN_LIST}", as_json(named))
    elif not sent.status:
        # "I already know N5" must not bring back what the learner threw out.
        only = only.also("s.status <> 'archived'")
    matched = txn.column(f"SELECT s.item FROM item_state s WHERE {only.sql} ORDER BY s.item", only.parameters)
    count, wrote_to_archived = 0, None
    previous: dict[str, Counter[str]] = defaultdict(Counter)
    for seq in matched:
        item = items.load(txn, seq)
        if same := restated(item, {"jlpt_level": sent.set_jlpt_level}, sent.set_status, sent.add_tags or ()):
            edits.restate(txn, "items", seq, same)
        if patch := _bulk_patch(txn, sent, item):
            edit_item(txn, seq, patch)
            derived.refresh(txn, seq)
            count += 1
            for field, column in (("status", "chosen_status"), ("jlpt_level", "jlpt_level")):
                if column in patch:
                    previous[field][item[field]] += 1
            wrote_to_archived = wrote_to_archived or (None if sent.set_status else views.archived_warning(item))
    return {
        "action": "updated" if count else "unchanged",
        "count": count,
        "matched": len(matched),
        "previous": {field: dict(counts) for field, counts in previous.items()} or None,
        "warning": wrote_to_archived if matched else unknown_name_warning(txn, sent) or "No item matches.",
    }


def _bulk_patch(txn: Txn, sent: UpdateItems, item: Item) -> Patch:
    patch = tags_patch(item["tags"], sent.add_tags or (), sent.remove_tags or ())
    if sent.set_jlpt_level and sent.set_jlpt_level != item["jlpt_level"]:
        patch["jlpt_level"] = sent.set_jlpt_level
    if sent.set_status and sent.set_status != item["status"]:
        patch |= status_patch(txn, sent.set_status)
    return patch


def merge_items(txn: Txn, sent: MergeItems) -> MergeResult:
    kept = identity.resolve(txn, sent.keep_item_id, "keep_item_id")
    merged = identity.resolve(txn, sent.merge_item_id, "merge_item_id")
    if kept["seq"] == merged["seq"]:
        raise UserError(f"Both name {kept['expression']}, which is one item already. Send two different items.")
    offered = {field: merged[field] for field in _GAPS_FILLED if _has(merged, field) and merged[field] != kept[field]}
    patch = {field: value for field, value in offered.items() if not _has(kept, field)}
    patch |= tags_patch(kept["tags"], json_list(merged["tags"]))
    if merged["notes"] and merged["notes"] not in (kept["notes"] or ""):
        patch["notes"] = "\n".join(filter(None, [kept["notes"], merged["notes"]]))
    if views.has_focus(txn, merged) and not views.has_focus(txn, kept):
        patch |= {field: merged[field] for field in ("focus_at", "focus_change")}
    # An imported twin still in the backlog must not take a word that is being studied out of the queue.
    if kept["status"] == "backlog" and merged["status"] in ("learning", "mastered"):
        patch |= status_patch(txn, merged["status"])
    edit_item(txn, kept["seq"], patch)
    edit_item(txn, merged["seq"], {"merged_into": kept["seq"]})
    derived.refresh(txn, merged["seq"])
    derived.refresh(txn, kept["seq"])
    item = items.load(txn, kept["seq"])
    if "reading" in patch and (twin := identity.twin_of(txn, item)):
        raise UserError(f"With that reading it would duplicate {identity.describe(txn, [twin])}. Merge into that one.")
    return {
        "action": "merged",
        "item": views.full(txn, item),
        "merged": views.name(merged),
        "not_copied": {field: value for field, value in offered.items() if field not in patch} or None,
        "warning": views.archived_warning(item),
    }


def _has(item: Item, field: str) -> bool:
    return item[field] not in (None, "unknown") if field == "jlpt_level" else item[field] is not None
