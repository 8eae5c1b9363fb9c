"""Identity: from an id or an expression to exactly one item, or to an error that lists the candidates."""

import re
import unicodedata
from collections.abc import Sequence

from japanese_learning_mcp.errors import UserError, clip, quote
from japanese_learning_mcp.japanese.normalize import (
    normalize_expression,
    reading_alternatives,
    readings_conflict,
    share_a_reading,
)
from japanese_learning_mcp.models.terms import ITEM_TYPES
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import items, keys
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import Txn

from . import matching

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_QUALIFIED = re.compile(rf"(?:({'|'.join(ITEM_TYPES)}):)?(.+?)(?:\[([^\[\]]+)\])?", re.IGNORECASE | re.DOTALL)
_CANDIDATES_SHOWN = 8


def is_id(reference: str) -> bool:
    return _UUID.fullmatch(reference) is not None


def resolve(txn: Txn, reference: str, argument: str = "item_id", *, optional: bool = False) -> Item:
    if item := find(txn, reference, argument):
        return item
    expression = split(reference)[1]
    near = items.load_many(txn, matching.named_by(txn, expression)[:_CANDIDATES_SHOWN])
    way_on = f"Did you mean {describe(txn, near)}?" if near else "Look it up with search_items."
    saving = "Add a new item to items." if txn.operation == "record_session" else "A new item needs upsert_item first."
    otherwise = f"Or leave {argument} out." if optional else saving
    raise UserError(f"{argument} {quote(reference)} is not a saved item. {way_on} {otherwise}")


def find(txn: Txn, reference: str, argument: str) -> Item | None:
    """Like `resolve`, but an expression that is not saved gives None."""
    if is_id(reference):
        seq = txn.value("SELECT seq FROM items WHERE id = ? AND withdrawn_by IS NULL", (reference.lower(),))
        if seq is None:
            raise UserError(f"{argument} {quote(reference)} is no item's id. Send the expression, or use search_items.")
        return items.load(txn, seq)
    found = named(txn, reference, ITEM_TYPES)
    if not found:
        item_type, expression, reading = split(reference)
        found = named(txn, expression, [item_type] if item_type else ITEM_TYPES, reading)
        found = [item for item in found if not reading or not conflicts(txn, item, reading)]
    if len(found) > 1:
        raise UserError(f"{argument} {quote(reference)} fits several items. Send one id: {describe(txn, found)}.")
    return found[0] if found else None


def named(txn: Txn, expression: str, item_types: Sequence[str], reading: str | None = None) -> list[Item]:
    """The items that go by this expression, narrowed to those with this reading if there are any.

    An item's own spelling comes before another's further or merged one, unless their readings tell them apart.
    """
    found = items.load_many(txn, keys.find(txn, keys.NAME, (keys.name_key(each, expression) for each in item_types)))
    if len(found) < 2:
        return found
    found = [item for item in found if any(share_a_reading(reading, r) for r in _readings(txn, item))] or found
    own = [item for item in found if normalize_expression(item["expression"]) == normalize_expression(expression)]
    return [item for item in found if item in own or all(conflicts(txn, item, other["reading"]) for other in own)]


def conflicts(txn: Txn, item: Item, reading: str | None) -> bool:
    """Whether `reading` rules this item out."""
    known = _readings(txn, item)
    return bool(known) and all(readings_conflict(reading, each) for each in known)


def twin_of(txn: Txn, item: Item) -> Item | None:
    """Another item that upsert could not tell from this one."""
    for other in items.load_many(
        txn, keys.find(txn, keys.NAME, [keys.name_key(item["item_type"], item["expression"])])
    ):
        same_name = normalize_expression(other["expression"]) == normalize_expression(item["expression"])
        same_reading = share_a_reading(item["reading"], other["reading"]) or not (item["reading"] or other["reading"])
        if other["seq"] != item["seq"] and same_name and (same_reading or item["item_type"] != "vocabulary"):
            return other
    return None


def describe(txn: Txn, candidates: Sequence[Item]) -> str:
    def one(item: Item) -> str:
        reading = f"[{clip(item['reading'], 30)}]" if item["reading"] else ""
        about = filter(None, [item["item_type"], clip(views.meaning(txn, item) or "", 30), f"id {item['id']}"])
        return f"{clip(item['expression'], 30)}{reading} ({', '.join(about)})"

    return " or ".join(map(one, candidates[:_CANDIDATES_SHOWN]))


def _readings(txn: Txn, item: Item) -> list[str]:
    return [member["reading"] for member in items.members(txn, item["seq"]) if reading_alternatives(member["reading"])]


def split(reference: str) -> tuple[str, str, str | None]:
    """`kanji:日[ひ]` as its type, expression and reading."""
    parts = _QUALIFIED.fullmatch(unicodedata.normalize("NFKC", reference))
    return ((parts[1] or "").lower(), parts[2], parts[3]) if parts else ("", reference, None)
