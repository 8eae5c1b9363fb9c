"""Taking something back: `undo_change`. Rows are marked withdrawn, and what is derived is replayed without them."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.models.arguments import UndoChange
from japanese_learning_mcp.models.terms import PAGE_SIZE
from japanese_learning_mcp.models.tutor_results import KeptItem, RestoredItem, UndoResult
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import identity
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.store import edits, items, relations
from japanese_learning_mcp.store.examples import rows_of_example
from japanese_learning_mcp.store.item_edits import edit_item
from japanese_learning_mcp.store.txn import IN_LIST, Row, Txn, as_json

ROW_TABLES = ("reviews", "mistakes", "examples", "relations", "sessions")
_ITEM_COLUMNS = {
    "reviews": ("item",),
    "mistakes": ("item", "confused_item"),
    "examples": ("item",),
    "mastery_settings": ("item",),
    "relations": ("from_item", "to_item"),
    "sessions": (),
}
_IDENTITY = ("item_type", "expression", "reading", "merged_into")
IN_USE = "later changes use it"
_WOULD_DUPLICATE = "its earlier spelling or reading now belongs to another item"


class Target(NamedTuple):
    table: str
    row: Row


def find_target(txn: Txn, public_id: str) -> Target | None:
    for table in ("changes", *ROW_TABLES):
        if row := txn.first(f"SELECT * FROM {table} WHERE id = ?", (public_id.lower(),)):
            return Target(table, row)
    return None


def undoable(txn: Txn, public_id: str) -> Target:
    target = find_target(txn, public_id) if identity.is_id(public_id) else None
    if target is None:
        raise UserError(
            f"{quote(public_id)} is not the id of a change, review, mistake, example, relation or session. "
            'To retire an item, set its status to "archived"; to remove one, undo the change that created it.'
        )
    if target.table == "changes" and target.row["undoes"]:
        raise UserError("That change is an undo, which cannot itself be undone. Save the values again instead.")
    return target


def has_leftovers(txn: Txn, target: Target) -> bool:
    """Whether there is anything to withdraw. A change can be undone again for what it kept and nothing uses now."""
    if not target.row["withdrawn_by"]:
        return True
    if target.table != "changes":
        return False
    change = (target.row["seq"],)
    unedited = (
        f"SELECT 1 FROM relations WHERE change = ?1 AND withdrawn_by IS NULL AND NOT {_edited_by_others('relations')}"
    )
    live = txn.value("SELECT count(*) FROM items WHERE change = ? AND withdrawn_by IS NULL", change)
    return bool(txn.first(unedited, change)) or live > len(items_still_used(txn, *change))


def items_still_used(txn: Txn, change: int) -> list[int]:
    """The items that a change created and a live row refers to."""
    uses = [
        f"EXISTS (SELECT 1 FROM {table} other WHERE other.{column} = items.seq AND other.withdrawn_by IS NULL)"
        for table, columns in {**_ITEM_COLUMNS, "items": ("merged_into",)}.items()
        for column in columns
    ]
    used = " OR ".join([*uses, _edited_by_others("items")])
    return txn.column(f"SELECT seq FROM items WHERE change = ?1 AND withdrawn_by IS NULL AND ({used})", (change,))


def _edited_by_others(table: str) -> str:
    return f"""EXISTS (SELECT 1 FROM edits e WHERE e.target_seq = {table}.seq AND e.target = '{table}'
                       AND e.change <> {table}.change AND e.withdrawn_by IS NULL)"""


def kept_items(txn: Txn, reasons: Mapping[int, str]) -> list[KeptItem]:
    return [{**views.name(items.load(txn, seq)), "reason": reason} for seq, reason in list(reasons.items())[:PAGE_SIZE]]


def undo_change(txn: Txn, sent: UndoChange) -> UndoResult:
    target = undoable(txn, sent.id)
    if not has_leftovers(txn, target):
        raise UserError(f"{sent.id} is already undone; there is nothing more to take back.")
    txn.conn.execute("UPDATE changes SET undoes = ? WHERE seq = ?", (target.row["id"], txn.change()))
    undo = _Undo(txn)
    with derived.rescheduling(txn):
        if target.table == "changes":
            undo.whole_change(target.row["seq"])
        else:
            undo.one_row(target)
        restored = undo.refresh()
    return {
        "action": "undone",
        "withdrawn": dict(+undo.counts),
        "kept": kept_items(txn, undo.kept),
        "items": [_restored(item) for item in items.load_many(txn, restored[:PAGE_SIZE])],
        "has_more": max(len(restored), len(undo.kept)) > PAGE_SIZE,
        "warning": None,
    }


class _Undo:
    def __init__(self, txn: Txn) -> None:
        self.txn = txn
        self.counts: Counter[str] = Counter()
        self.kept: dict[int, str] = {}
        self.touched: set[int] = set()
        self.identity_before: dict[int, dict[str, object]] = {}

    def one_row(self, target: Target) -> None:
        seqs = as_json(_shown_as_one(self.txn, target))
        self._withdraw(target.table, f"seq {IN_LIST}", seqs)
        if target.table == "reviews":
            self._withdraw("mistakes", "change = ? AND review = ?", target.row["change"], target.row["seq"])
        if target.table == "relations":
            self._withdraw("edits", f"target = 'relations' AND target_seq {IN_LIST}", seqs)

    def whole_change(self, change: int) -> None:
        txn = self.txn
        # A relation whose explanation was set later stays, like any later value.
        self._withdraw("relations", f"change = ? AND NOT {_edited_by_others('relations')}", change)
        for table in _ITEM_COLUMNS.keys() - {"relations"}:
            self._withdraw(table, "change = ?", change)
        self.kept = dict.fromkeys(items_still_used(txn, change), IN_USE)
        kept = as_json(list(self.kept))
        self._withdraw("items", f"change = ? AND seq NOT {IN_LIST}", change, kept)
        edited = self._withdraw(
            "edits", f"change = ? AND NOT (target = 'items' AND target_seq {IN_LIST})", change, kept
        )
        for table, seq in dict.fromkeys((edit["target"], edit["target_seq"]) for edit in edited):
            self._replay_edits(table, seq)
        txn.conn.execute("UPDATE changes SET withdrawn_by = ? WHERE seq = ?", (txn.change(), change))
        txn.conn.execute("DELETE FROM receipts WHERE change = ?", (change,))

    def refresh(self) -> list[int]:
        """Replay every item that was touched, and return those that are still there."""
        txn = self.txn
        self._refresh(self.touched)
        for seq, before in self.identity_before.items():
            item = txn.row("items", seq)
            if item["merged_into"] is None and identity.twin_of(txn, items.load(txn, seq)):
                edit_item(txn, seq, {field: value for field, value in before.items() if value != item[field]})
                self._refresh([seq])
                self.kept[seq] = _WOULD_DUPLICATE
        roots = as_json(list({items.root_of(txn, seq) for seq in self.touched}))
        return txn.column(f"SELECT item FROM item_state WHERE item {IN_LIST} ORDER BY item", (roots,))

    def _refresh(self, seqs: Collection[int]) -> None:
        for seq in sorted({*seqs, *(items.root_of(self.txn, each) for each in seqs)}):
            derived.refresh(self.txn, seq)

    def _withdraw(self, table: str, where: str, *parameters: object) -> list[Row]:
        where = f"WHERE withdrawn_by IS NULL AND {where}"
        columns = {"items": ("seq",), "edits": ("target", "target_seq")}.get(table) or _ITEM_COLUMNS[table]
        rows = self.txn.rows(f"SELECT DISTINCT {', '.join(columns) or 1} FROM {table} {where}", parameters)
        update = self.txn.conn.execute(f"UPDATE {table} SET withdrawn_by = ? {where}", (self.txn.change(), *parameters))
        if table != "edits":
            self.counts[table] += update.rowcount
            self.touched.update(row[column] for row in rows for column in columns if row[column])
        return rows

    def _replay_edits(self, table: str, seq: int) -> None:
        before = self.txn.row(table, seq)
        if table != "profile" and before["withdrawn_by"]:
            return
        edits.replay(self.txn, table, seq)
        self.counts["edits"] += 1
        if table == "items":
            self.touched.update(filter(None, (seq, before["merged_into"])))
            after = self.txn.row(table, seq)
            # Undoing a merge may well restore two items that look alike: that is what was asked for.
            if not before["merged_into"] and any(before[field] != after[field] for field in _IDENTITY):
                self.identity_before[seq] = {field: before[field] for field in _IDENTITY}


def _shown_as_one(txn: Txn, target: Target) -> list[int]:
    """The row, with those that would otherwise come to light in its place."""
    if target.table == "relations":
        return relations.twins_of(txn, target.row)
    if target.table == "examples":
        rows = rows_of_example(txn, items.root_of(txn, target.row["item"]), target.row["sentence"])
        return [row["seq"] for row in rows]
    return [target.row["seq"]]


def _restored(item: Row) -> RestoredItem:
    return {
        **views.name(item),
        "status": item["status"],
        "mastery": views.mastery(item),
        "next_due_at": iso(item["due_at"]),
    }
