"""Loading items. An `Item` is a live row of `items` joined with its state."""

from collections.abc import Iterable

from .txn import IN_LIST, Row, Txn, as_json

Item = Row

_SELECT = "SELECT i.*, s.* FROM items i JOIN item_state s ON s.item = i.seq"


def load(txn: Txn, seq: int) -> Item:
    """The item that `seq` stands for today, following merges."""
    while not (found := txn.rows(f"{_SELECT} WHERE i.seq = ?", (seq,))):
        seq = txn.row("items", seq)["merged_into"]
    return found[0]


def load_many(txn: Txn, seqs: Iterable[int]) -> list[Item]:
    """Live, unmerged items in the order asked for."""
    wanted = list(seqs)
    found = {row["seq"]: row for row in txn.rows(f"{_SELECT} WHERE i.seq {IN_LIST}", (as_json(wanted),))}
    return [found[seq] for seq in wanted]


def outline(txn: Txn, seq: int) -> Item:
    """A live, unmerged item's words and standing. Python pays for each column of each query, and a passage asks thousands."""
    sql = """SELECT seq, expression, reading, spellings, s.item_type, status, due_at, last_score, confused_at
             FROM items i JOIN item_state s ON s.item = i.seq WHERE i.seq = ?"""
    return txn.rows(sql, (seq,))[0]


def root_of(txn: Txn, seq: int) -> int:
    while parent := txn.value("SELECT merged_into FROM items WHERE seq = ?", (seq,)):
        seq = parent
    return seq


def family(txn: Txn, seq: int) -> list[int]:
    """An item followed by all that were merged into it. Events keep the item they were entered under."""
    members = [seq]
    for member in members:
        members += txn.column("SELECT seq FROM items WHERE merged_into = ? AND withdrawn_by IS NULL", (member,))
    return members


def members(txn: Txn, seq: int) -> list[Row]:
    return [txn.row("items", member) for member in family(txn, seq)]


def newest_rows(txn: Txn, table: str, seq: int, limit: int = -1, *, column: str = "item") -> list[Row]:
    """A family's live rows in one table of history, the newest first."""
    order = "seq DESC" if table in ("examples", "relations") else "at DESC, seq DESC"
    sql = f"SELECT * FROM {table} WHERE {column} {IN_LIST} AND withdrawn_by IS NULL ORDER BY {order} LIMIT ?"
    return txn.rows(sql, (as_json(family(txn, seq)), limit))
