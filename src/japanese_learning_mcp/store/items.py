"""Loading items, and the history of an item with those merged into it."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from . import states
from .rows import Event, Item, ItemRow, Name, Outline
from .tables import ITEMS, NAMES, OUTLINES, R, Table
from .txn import IN_LIST, Txn, as_json

# An item, followed by all that were merged into it.
Family = Sequence[ItemRow]

_WITH_STATE = "JOIN item_state s ON s.item = items.seq"
_SELECT = f"SELECT {', '.join(ITEMS.columns)}, {', '.join(states.COLUMNS)} FROM items {_WITH_STATE}"
_OWN_COLUMNS = len(ITEMS.columns)


def load(txn: Txn, seq: int) -> Item:
    """The item that `seq` stands for today, following merges."""
    found = txn.rows(f"{_SELECT} WHERE seq = ?", (seq,))
    if found:
        return _item(found[0])
    [merged] = txn.rows(f"{_SELECT} WHERE seq = ?", (root_of(txn, seq),))
    return _item(merged)


def load_many(txn: Txn, seqs: Iterable[int]) -> list[Item]:
    """Live, unmerged items in the order asked for."""
    wanted = list(seqs)
    if not wanted:
        return []
    loaded = map(_item, txn.rows(f"{_SELECT} WHERE seq {IN_LIST}", (as_json(wanted),)))
    by_seq = {item.seq: item for item in loaded}
    return [by_seq[seq] for seq in wanted]


def _item(values: Sequence[Any]) -> Item:
    fields: list[Any] = [*values[:_OWN_COLUMNS], states.from_columns(values[_OWN_COLUMNS:])]
    return Item(*fields)


def name_of(txn: Txn, seq: int) -> Name:
    """Like `load`, at a fraction of its cost, for a result that only names the item."""
    found = txn.select(NAMES, "WHERE seq = ? AND merged_into IS NULL", (seq,))
    return found[0] if found else txn.get(NAMES, root_of(txn, seq))


def outline(txn: Txn, seq: int) -> Outline:
    """The outline of a live, unmerged item."""
    return txn.select(OUTLINES, f"{_WITH_STATE} WHERE seq = ?", (seq,))[0]


def version_of(txn: Txn, seq: int) -> int:
    """It begins at 1, and rises with each edit and with each undo of one, so that no number comes twice."""
    # A patch without `updated_at` only restates. Erasing blanks a withdrawn patch, so what that held must not matter.
    sql = """SELECT sum(CASE WHEN withdrawn_by IS NULL THEN is_edit ELSE 2 END) FROM (
                 SELECT withdrawn_by, json_extract(patch, '$.updated_at') IS NOT NULL AS is_edit FROM edits
                 WHERE target_seq = ?1 AND target = 'items'
                 UNION ALL SELECT withdrawn_by, 1 FROM mastery_settings WHERE item = ?1 AND change > (
                     SELECT change FROM items WHERE seq = ?1))"""
    return txn.count(sql, (seq,))


def root_of(txn: Txn, seq: int) -> int:
    """The item that `seq` has ended up merged into, or else `seq` itself."""
    while parent := txn.value("SELECT merged_into FROM items WHERE seq = ?", (seq,)):
        seq = parent
    return seq


def roots_of(txn: Txn, seqs: Collection[int]) -> set[int]:
    merged = txn.column(f"SELECT seq FROM items WHERE seq {IN_LIST} AND merged_into", (as_json(list(seqs)),))
    return set(seqs).difference(merged).union(root_of(txn, seq) for seq in merged)


def family(txn: Txn, seq: int) -> list[int]:
    """An item followed by all that were merged into it. Events keep the item they were entered under."""
    found = [seq]
    # The list grows as it is walked, which follows merges to any depth.
    for member in found:
        found += txn.column("SELECT seq FROM items WHERE merged_into = ? AND withdrawn_by IS NULL", (member,))
    return found


def members(txn: Txn, seq: int) -> list[ItemRow]:
    """The rows of an item's `family`."""
    return [txn.get(ITEMS, member) for member in family(txn, seq)]


def families(txn: Txn, seqs: Sequence[int]) -> list[Family]:
    """The `members` of each of these items, in order of entry."""
    listed = (as_json(seqs),)
    with_merges = set(txn.column(f"SELECT merged_into FROM items WHERE merged_into {IN_LIST}", listed))
    found: list[Family] = []
    for item in txn.select(ITEMS, f"WHERE seq {IN_LIST} ORDER BY seq", listed):
        found.append(members(txn, item.seq) if item.seq in with_merges else [item])
    return found


def newest_rows(txn: Txn, table: Table[R], seq: int, limit: int = -1, *, column: str = "item") -> list[R]:
    """A family's live rows in one table of history, the newest first."""
    order = "at DESC, seq DESC" if issubclass(table.row_type, Event) else "seq DESC"
    clauses = f"WHERE {column} {IN_LIST} AND withdrawn_by IS NULL ORDER BY {order} LIMIT ?"
    return txn.select(table, clauses, (as_json(family(txn, seq)), limit))
