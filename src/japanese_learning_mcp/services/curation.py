"""Tidying the collection: `update_items` and `merge_items`."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.models.arguments import MergeItems, UpdateItems
from japanese_learning_mcp.models.terms import MEANING_FIELDS
from japanese_learning_mcp.models.tutor_results import BulkResult, MergeResult
from japanese_learning_mcp.store import edits, items
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.filters import filter_for, unknown_name_warning
from japanese_learning_mcp.store.focus import has_focus
from japanese_learning_mcp.store.item_edits import edit_item, edit_items, restated, status_patch, tags_patch
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json, batches

from . import views
from .lookup import false_failures, identity
from .state import derived

_WHICH = ("item_ids", "item_type", "jlpt_level", "status", "tag", "source")
_WHAT = ("set_status", "set_jlpt_level", "add_tags", "remove_tags")
_GAPS_FILLED = ("reading", *MEANING_FIELDS, "source", "jlpt_level")


def update_items(txn: Txn, sent: UpdateItems) -> BulkResult:
    """Set the status, level or tags of every item that the filters match."""
    for question, names in (("which items", _WHICH), ("what to change", _WHAT)):
        if not any(getattr(sent, name) for name in names):
            raise UserError(f"Say {question}, with at least one of: {', '.join(names)}.")
    matched = _matched(txn, sent)
    count = 0
    warning = None
    previous: dict[str, Counter[str]] = defaultdict(Counter)
    for batch in batches(matched):
        for item, patch in _update_some(txn, sent, batch):
            count += 1
            if "chosen_status" in patch:
                previous["status"][item.state.status] += 1
            if "jlpt_level" in patch:
                previous["jlpt_level"][item.jlpt_level] += 1
            if not sent.set_status:
                warning = warning or views.archived_warning(item)
    if not matched:
        warning = unknown_name_warning(txn, sent) or "No item matches."
    return {
        "action": "updated" if count else "unchanged",
        "count": count,
        "matched": len(matched),
        "previous": {field: dict(counts) for field, counts in previous.items()} or None,
        "warning": warning,
    }


def _matched(txn: Txn, sent: UpdateItems) -> list[int]:
    only = filter_for(txn, sent, sent.status)
    if sent.item_ids:
        named = [identity.resolve(txn, each, "item_ids", call_type=sent.item_type).seq for each in sent.item_ids]
        only = only.also(f"s.item {IN_LIST}", as_json(named))
    elif not sent.status:
        # "I already know N5" must not bring back what the learner threw out.
        only = only.also("s.status <> 'archived'")
    return txn.column(f"SELECT s.item FROM item_state s WHERE {only.sql} ORDER BY s.item", only.parameters)


def _update_some(txn: Txn, sent: UpdateItems, seqs: Sequence[int]) -> list[tuple[Item, Patch]]:
    """Return those that changed, as they were, with their patches."""
    changed = []
    columns: set[str] = set()
    for item in items.load_many(txn, seqs):
        if patch := _patch_for(txn, sent, item):
            changed.append((item, patch))
            columns.update(patch)
    patches = {item.seq: patch for item, patch in changed}
    edit_items(txn, patches)
    derived.refresh(txn, patches, only=set(map(edits.column_of, columns)))
    return changed


def _patch_for(txn: Txn, sent: UpdateItems, item: Item) -> Patch:
    """What the call changes in one item. What it only repeats is noted for undo."""
    same = restated(item, {"jlpt_level": sent.set_jlpt_level}, sent.set_status, sent.add_tags or ())
    if same:
        edits.restate(txn, "items", item.seq, same)
    patch = tags_patch(item.tags, sent.add_tags or (), sent.remove_tags or ())
    if sent.set_jlpt_level and sent.set_jlpt_level != item.jlpt_level:
        patch["jlpt_level"] = sent.set_jlpt_level
    if sent.set_status and sent.set_status != item.state.status:
        patch |= status_patch(txn, sent.set_status)
    return patch


def merge_items(txn: Txn, sent: MergeItems) -> MergeResult:
    """Make two items one. The kept item's values stay, and the other fills its gaps and brings its history."""
    kept = identity.resolve(txn, sent.keep_item_id, "keep_item_id")
    merged = identity.resolve(txn, sent.merge_item_id, "merge_item_id")
    if kept.seq == merged.seq:
        raise UserError(f"Both name {kept.expression}, which is one item already. Send two different items.")
    patch: Patch = {}
    not_copied: dict[str, object] = {}
    for field in filter(merged.has, _GAPS_FILLED):
        if not kept.has(field):
            patch[field] = merged.value_of(field)
        elif merged.value_of(field) != kept.value_of(field):
            not_copied[field] = merged.value_of(field)
    patch |= _carried_over(txn, kept, merged)
    excused_before = false_failures.ids_of(txn, kept.seq) | false_failures.ids_of(txn, merged.seq)
    edit_item(txn, kept.seq, patch)
    edit_item(txn, merged.seq, {"merged_into": kept.seq})
    derived.refresh(txn, [merged.seq, kept.seq])
    item = items.load(txn, kept.seq)
    if "reading" in patch and (twin := identity.twin_of(txn, item)):
        raise UserError(f"With that reading it would duplicate {identity.describe(txn, [twin])}. Merge into that one.")
    affected = false_failures.listed(txn, item.seq, excused_before)
    return {
        "action": "merged",
        "item": views.full(txn, item),
        "merged": views.name(merged),
        "not_copied": not_copied or None,
        "affected": affected or None,
        "warning": views.joined([views.archived_warning(item), false_failures.WARNING if affected else None]),
    }


def _carried_over(txn: Txn, kept: Item, merged: Item) -> Patch:
    """The tags, notes, focus and status that the kept item gains."""
    patch = tags_patch(kept.tags, merged.tags)
    if merged.notes and merged.notes not in (kept.notes or ""):
        patch["notes"] = "\n".join(filter(None, [kept.notes, merged.notes]))
    if has_focus(txn, merged) and not has_focus(txn, kept):
        patch |= {"focus_at": merged.focus_at, "focus_change": merged.focus_change}
    # An imported twin still in the backlog must not take a word that is being studied out of the queue.
    if kept.state.status == "backlog" and merged.state.status in ("learning", "mastered"):
        patch |= status_patch(txn, merged.state.status)
    return patch
