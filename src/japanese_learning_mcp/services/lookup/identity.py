"""Identity: from an id or an expression to exactly one item, or to an error that lists the candidates."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from japanese_learning_mcp.errors import UserError, clip, quote
from japanese_learning_mcp.japanese.normalize import (
    normalize_expression,
    reading_alternatives,
    readings_conflict,
    share_a_reading,
)
from japanese_learning_mcp.models.terms import CHARACTER_TYPES, ITEM_TYPES
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import items, keys
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import Txn

from . import matching

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_QUALIFIED = re.compile(rf"(?:({'|'.join(ITEM_TYPES)}):)?(.+?)(?:\[([^\[\]]+)\])?", re.IGNORECASE | re.DOTALL)
_WORD_TYPES = [item_type for item_type in ITEM_TYPES if item_type not in CHARACTER_TYPES]
_CANDIDATES_SHOWN = 8
_MOST_NAMESAKES_WITHOUT_A_READING = 50
_DESCRIBED_WIDTH = 30


class Reference(NamedTuple):
    """The parts of `kanji:日[ひ]`. A type that is not given is empty."""

    item_type: str
    expression: str
    reading: str | None


def is_id(reference: str) -> bool:
    return _UUID.fullmatch(reference) is not None


def split(reference: str) -> Reference:
    parts = _QUALIFIED.fullmatch(unicodedata.normalize("NFKC", reference))
    if parts is None:
        return Reference("", reference, None)
    item_type, expression, reading = parts.groups()
    return Reference((item_type or "").lower(), expression, reading)


def resolve(
    txn: Txn, reference: str, argument: str = "item_id", *, optional: bool = False, call_type: str | None = None
) -> Item:
    """The one item that an id or expression names. Otherwise the error tells the model how to mend `argument`."""
    item = find(txn, reference, argument, call_type)
    if item:
        return item
    near = items.load_many(txn, matching.named_by(txn, split(reference).expression)[:_CANDIDATES_SHOWN])
    way_on = f"Did you mean {describe(txn, near)}?" if near else "Look it up with search_items."
    if optional:
        otherwise = f"Or leave {argument} out."
    elif txn.operation == "record_session":
        otherwise = "Add a new item to items."
    else:
        otherwise = "A new item needs upsert_item first."
    raise UserError(f"{argument} {quote(reference)} is not a saved item. {way_on} {otherwise}")


def find(txn: Txn, reference: str, argument: str, call_type: str | None = None) -> Item | None:
    """Like `resolve`, but an expression that is not saved gives None."""
    if is_id(reference):
        seq = txn.value("SELECT seq FROM items WHERE id = ? AND withdrawn_by IS NULL", (reference.lower(),))
        if seq is None:
            raise UserError(f"{argument} {quote(reference)} is no item's id. Send the expression, or use search_items.")
        return items.load(txn, seq)
    found = candidates(txn, reference, call_type)
    if len(found) > 1:
        raise UserError(f"{argument} {quote(reference)} fits several items. Send one id: {describe(txn, found)}.")
    return found[0] if found else None


def candidates(txn: Txn, reference: str, call_type: str | None = None) -> list[Item]:
    """The items that an expression could name, with or without a type and a reading.

    Hundreds of words are also kanji, so those and kana yield, unless `call_type` says that the call is about them.
    """
    preferred = [call_type] if call_type in CHARACTER_TYPES else _WORD_TYPES
    return _candidates_among(txn, reference, preferred) or _candidates_among(txn, reference, ITEM_TYPES)


def _candidates_among(txn: Txn, reference: str, item_types: Sequence[str]) -> list[Item]:
    found = named(txn, reference, item_types)
    item_type, expression, reading = split(reference)
    if found or not (item_type or reading):
        return found
    found = named(txn, expression, [item_type] if item_type else item_types, reading)
    return not_ruled_out(txn, found, reading) if reading else found


def named(txn: Txn, expression: str, item_types: Sequence[str], reading: str | None = None) -> list[Item]:
    """The items that go by this expression, narrowed to those with this reading if there are any.

    An item's own spelling comes before another's further or merged one, unless their readings tell them apart.
    """
    found = _namesakes(txn, expression, item_types, reading)
    if len(found) < 2:
        return found
    found = [item for item in found if _is_read_as(txn, item, reading)] or found
    own = [item for item in found if _is_spelled(item, expression)]
    return [item for item in found if item in own or _is_told_apart(txn, item, own)]


def conflicts(txn: Txn, item: Item, reading: str | None) -> bool:
    """Whether `reading` rules this item out."""
    known = _readings(txn, item)
    return bool(known) and all(readings_conflict(reading, each) for each in known)


def not_ruled_out(txn: Txn, namesakes: Iterable[Item], reading: str | None) -> list[Item]:
    """Those that could have this reading."""
    return [item for item in namesakes if not conflicts(txn, item, reading)]


def twin_of(txn: Txn, item: Item) -> Item | None:
    """Another item that upsert could not tell from this one."""
    for other in _namesakes(txn, item.expression, [item.item_type], item.reading):
        if other.seq == item.seq or not _is_spelled(other, item.expression):
            continue
        same_reading = share_a_reading(item.reading, other.reading) or not (item.reading or other.reading)
        if same_reading or item.item_type != "vocabulary":
            return other
    return None


def describe(txn: Txn, choices: Sequence[Item]) -> str:
    """Items as an error lists them, with enough to choose by."""
    return " or ".join(_described(txn, item) for item in choices[:_CANDIDATES_SHOWN])


def _described(txn: Txn, item: Item) -> str:
    name = clip(item.expression, _DESCRIBED_WIDTH)
    if item.reading:
        name += f"[{clip(item.reading, _DESCRIBED_WIDTH)}]"
    meaning = clip(views.meaning(txn, item) or "", _DESCRIBED_WIDTH)
    about = filter(None, [item.item_type, meaning, f"id {item.id}"])
    return f"{name} ({', '.join(about)})"


def _namesakes(txn: Txn, expression: str, item_types: Sequence[str], reading: str | None) -> list[Item]:
    """Of very many, the first few and those that `reading` does not rule out, so that each new one costs the same."""
    names = [keys.name_key(item_type, expression) for item_type in item_types]
    readings = reading_alternatives(reading)
    limit = _CANDIDATES_SHOWN if readings else _MOST_NAMESAKES_WITHOUT_A_READING
    seqs = keys.first_named(txn, names, limit)
    if len(seqs) >= limit:
        seqs += keys.find(txn, keys.UNREAD, names)
        for each in readings:
            seqs += keys.named_and_read(txn, names, [each, each + "する", each.removesuffix("する")])
    return items.load_many(txn, sorted(set(seqs)))


def _is_spelled(item: Item, expression: str) -> bool:
    return normalize_expression(item.expression) == normalize_expression(expression)


def _is_read_as(txn: Txn, item: Item, reading: str | None) -> bool:
    return any(share_a_reading(reading, known) for known in _readings(txn, item))


def _is_told_apart(txn: Txn, item: Item, others: Iterable[Item]) -> bool:
    return all(conflicts(txn, item, other.reading) for other in others)


def _readings(txn: Txn, item: Item) -> list[str | None]:
    return [member.reading for member in items.members(txn, item.seq) if reading_alternatives(member.reading)]
