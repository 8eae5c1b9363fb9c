"""Finding the links between items, as they stand after merges."""

from japanese_learning_mcp.models.terms import SYMMETRIC_RELATIONS

from . import items
from .items import Item
from .txn import Row, Txn


def twins_of(txn: Txn, relation: Row) -> list[int]:
    """This relation, and those that a merge has made the same."""
    wanted = _identity(txn, relation)
    rows = _rows(txn, items.root_of(txn, relation["from_item"]))
    return [row["seq"] for row in rows if _identity(txn, row) == wanted]


def _identity(txn: Txn, row: Row) -> tuple[str, int, int]:
    start, end = ends(txn, row)
    return row["relation_type"], start["seq"], end["seq"]


def _rows(txn: Txn, seq: int) -> list[Row]:
    return [row for end in ("from_item", "to_item") for row in items.newest_rows(txn, "relations", seq, column=end)]


def by_identity(txn: Txn, seq: int) -> dict[tuple[str, int, int], Row]:
    """An item's relations by type and ends. A merge can leave twins and loops, which are hidden but kept for undo."""
    found: dict[tuple[str, int, int], Row] = {}
    for row in sorted(_rows(txn, seq), key=lambda row: (row["explanation"] is None, -row["seq"])):
        relation_type, start, end = _identity(txn, row)
        if start != end:
            found.setdefault((relation_type, start, end), row)
    return found


def in_order(relation_type: str, start: Item, end: Item) -> tuple[Item, Item]:
    return (end, start) if relation_type in SYMMETRIC_RELATIONS and end["id"] < start["id"] else (start, end)


def ends(txn: Txn, row: Row) -> tuple[Item, Item]:
    return in_order(row["relation_type"], items.load(txn, row["from_item"]), items.load(txn, row["to_item"]))
