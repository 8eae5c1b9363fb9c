"""Taking something back: `undo_change`. Rows are marked withdrawn, and what is derived is replayed without them."""

from collections import Counter
from collections.abc import Mapping

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.models.arguments import UndoChange
from japanese_learning_mcp.models.terms import IDENTITY_FIELDS, PAGE_SIZE
from japanese_learning_mcp.models.tutor_results import KeptItem, RestoredItem, UndoResult
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import identity
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.store import edits, items, relations
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.examples import rows_of_example
from japanese_learning_mcp.store.history_tables import APPEND_ONLY, BY_NAME, HISTORY_TABLES
from japanese_learning_mcp.store.item_edits import edit_item
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.tables import EXAMPLES, ITEMS, RELATIONS, REVIEWS
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json, batches

from .targets import Target, undoable

IN_USE = "later changes use it"
_WOULD_DUPLICATE = "its earlier spelling or reading now belongs to another item"


def undo_change(txn: Txn, sent: UndoChange) -> UndoResult:
    """Withdraw a change or one row. What later changes set stays, and so does an item that they use."""
    target = undoable(txn, sent.id)
    if not has_leftovers(txn, target):
        raise UserError(f"{sent.id} is already undone; there is nothing more to take back.")
    txn.conn.execute("UPDATE changes SET undoes = ? WHERE seq = ?", (target.id, txn.change()))
    undo = _Undo(txn)
    with derived.rescheduling(txn):
        if target.is_change:
            undo.whole_change(target.seq)
        else:
            undo.one_row(target)
        restored = undo.replay_touched_items()
    return {
        "action": "undone",
        "withdrawn": {table: count for table, count in undo.counts.items() if count},
        "kept": _kept_items(txn, undo.kept),
        "items": list(map(_restored, items.load_many(txn, restored[:PAGE_SIZE]))),
        "has_more": max(len(restored), len(undo.kept)) > PAGE_SIZE,
        "warning": _about_kept(undo.kept),
    }


def _about_kept(reasons: Mapping[int, str]) -> str | None:
    count = list(reasons.values()).count(IN_USE)
    if not count:
        return None
    return (
        f"{count:,} item(s) stay, because a later review, edit or import uses them. "
        "To remove them too, undo those changes and then this one again; or archive them."
    )


def has_leftovers(txn: Txn, target: Target) -> bool:
    """Whether there is anything to withdraw. A change can be undone again for what it kept and nothing uses now."""
    if not target.withdrawn_by:
        return True
    if not target.is_change:
        return False
    live = "change = ? AND withdrawn_by IS NULL"
    if txn.exists(f"SELECT 1 FROM relations WHERE {live} AND NOT {_edited_by_others('relations')}", (target.seq,)):
        return True
    return txn.count(f"SELECT count(*) FROM items WHERE {live}", (target.seq,)) > len(items_still_used(txn, target.seq))


def items_still_used(txn: Txn, change: int) -> list[int]:
    """The items that a change created and a live row refers to."""
    uses = []
    for table in HISTORY_TABLES:
        uses += [_referred_to_by(table.name, column) for column in table.item_columns]
    used = " OR ".join([*uses, _edited_by_others("items")])
    return txn.column(f"SELECT seq FROM items WHERE change = ? AND withdrawn_by IS NULL AND ({used})", (change,))


def _kept_items(txn: Txn, reasons: Mapping[int, str]) -> list[KeptItem]:
    """One page of the items that stayed, each with its reason."""
    return [{**views.name(items.load(txn, seq)), "reason": reasons[seq]} for seq in list(reasons)[:PAGE_SIZE]]


def _referred_to_by(table: str, column: str) -> str:
    return f"EXISTS (SELECT 1 FROM {table} other WHERE other.{column} = items.seq AND other.withdrawn_by IS NULL)"


def _edited_by_others(table: str) -> str:
    return f"""EXISTS (SELECT 1 FROM edits e WHERE e.target_seq = {table}.seq AND e.target = '{table}'
                       AND e.change <> {table}.change AND e.withdrawn_by IS NULL)"""


class _Undo:
    def __init__(self, txn: Txn) -> None:
        self.txn = txn
        self.counts: Counter[str] = Counter()
        self.kept: dict[int, str] = {}
        # The items that lost or regained rows, those whose own columns changed, and those that were withdrawn.
        self._touched: set[int] = set()
        self._edited: set[int] = set()
        self._gone: set[int] = set()
        self._columns_changed: set[str] = set()
        # What gives an item back the spelling, type or reading that the undo changed.
        self._identity_lost: dict[int, Patch] = {}

    def one_row(self, target: Target) -> None:
        seqs = as_json(_shown_as_one(self.txn, target))
        self._withdraw(target.table, f"seq {IN_LIST}", seqs)
        if target.table == "reviews":
            review = self.txn.get(REVIEWS, target.seq)
            self._withdraw("mistakes", "change = ? AND review = ?", review.change, review.seq)
        if target.table == "relations":
            self._mark_withdrawn("edits", f"target = 'relations' AND target_seq {IN_LIST}", seqs)

    def whole_change(self, change: int) -> None:
        txn = self.txn
        # A relation whose explanation was set later stays, like any later value.
        self._withdraw("relations", f"change = ? AND NOT {_edited_by_others('relations')}", change)
        for table in APPEND_ONLY:
            self._withdraw(table, "change = ?", change)
        if txn.exists("SELECT 1 FROM changes WHERE seq = ? AND operation = 'import'", (change,)):
            # A review that a later import corrected is still this one's.
            self._withdraw("reviews", "first_change = ?", change)
            self._bring_back_mended_reviews(change)
        self.kept = dict.fromkeys(items_still_used(txn, change), IN_USE)
        kept = as_json(list(self.kept))
        unused = f"change = ? AND seq NOT {IN_LIST}"
        self._gone.update(txn.column(f"{edits.live_seqs('items')} AND {unused}", (change, kept)))
        self.counts["items"] += self._mark_withdrawn("items", unused, change, kept)
        self._withdraw_edits(f"change = ? AND NOT (target = 'items' AND target_seq {IN_LIST})", change, kept)
        txn.conn.execute("UPDATE changes SET withdrawn_by = ? WHERE seq = ?", (txn.change(), change))
        txn.conn.execute("DELETE FROM receipts WHERE change = ?", (change,))

    def replay_touched_items(self) -> list[int]:
        """Return those that are still there."""
        txn = self.txn
        edited = self._edited | items.roots_of(txn, self._edited)
        touched = self._touched | items.roots_of(txn, self._touched)
        derived.refresh(txn, edited | self._gone, only=None if self._gone else self._columns_changed)
        derived.refresh_state(txn, touched - self._gone)
        self._keep_apart()
        roots = as_json(list(touched | edited))
        return self.txn.column(f"SELECT item FROM item_state WHERE item {IN_LIST} ORDER BY item", (roots,))

    def _bring_back_mended_reviews(self, change: int) -> None:
        """Those that an import withdrew, unless their own import has been undone or they have come in again since."""
        where = """withdrawn_by = ?
            AND (SELECT withdrawn_by FROM changes WHERE seq = coalesce(reviews.first_change, reviews.change)) IS NULL
            AND NOT EXISTS (SELECT 1 FROM reviews twin WHERE twin.anki_id = reviews.anki_id
                            AND twin.item = reviews.item AND twin.withdrawn_by IS NULL)"""
        self._touched.update(self.txn.column(f"SELECT item FROM reviews WHERE {where}", (change,)))
        self.txn.conn.execute(f"UPDATE reviews SET withdrawn_by = NULL WHERE {where}", (change,))

    def _keep_apart(self) -> None:
        """An item whose earlier identity has since gone to another is given back its later one."""
        txn = self.txn
        for seq, later in self._identity_lost.items():
            if txn.get(ITEMS, seq).merged_into is None and identity.twin_of(txn, items.load(txn, seq)):
                edit_item(txn, seq, later)
                derived.refresh(txn, [seq])
                self.kept[seq] = _WOULD_DUPLICATE

    def _withdraw(self, table: str, where: str, *parameters: object) -> None:
        for column in BY_NAME[table].item_columns:
            sql = f"SELECT DISTINCT {column} FROM {table} WHERE withdrawn_by IS NULL AND {where}"
            self._touched.update(filter(None, self.txn.column(sql, parameters)))
        self.counts[table] += self._mark_withdrawn(table, where, *parameters)

    def _withdraw_edits(self, where: str, *parameters: object) -> None:
        txn = self.txn
        edited = {}
        for table in edits.PATCHED_COLUMNS:
            patched = f"SELECT target_seq FROM edits WHERE target = '{table}' AND withdrawn_by IS NULL AND {where}"
            edited[table] = txn.column(f"{edits.live_seqs(table)} AND seq IN ({patched})", parameters)
        self._mark_withdrawn("edits", where, *parameters)
        for table, seqs in edited.items():
            self.counts["edits"] += len(seqs)
            for batch in batches(seqs):
                lost = edits.replay(txn, table, batch)
                if table == "items":
                    self._note_lost(lost)
        self._edited.update(edited["items"])

    def _note_lost(self, lost_by_item: Mapping[int, Patch]) -> None:
        for seq, lost in lost_by_item.items():
            self._columns_changed.update(lost)
            if lost.get("merged_into"):
                # Undoing a merge may well restore two items that look alike: that is what was asked for.
                self._edited.add(lost["merged_into"])
            elif identity_lost := {field: lost[field] for field in IDENTITY_FIELDS if field in lost}:
                self._identity_lost[seq] = identity_lost

    def _mark_withdrawn(self, table: str, where: str, *parameters: object) -> int:
        """Return how many were live."""
        sql = f"UPDATE {table} SET withdrawn_by = ? WHERE withdrawn_by IS NULL AND {where}"
        return self.txn.conn.execute(sql, (self.txn.change(), *parameters)).rowcount


def _shown_as_one(txn: Txn, target: Target) -> list[int]:
    """The row, with those that would otherwise come to light in its place."""
    if target.table == "relations":
        return relations.twins_of(txn, txn.get(RELATIONS, target.seq))
    if target.table == "examples":
        example = txn.get(EXAMPLES, target.seq)
        return [row.seq for row in rows_of_example(txn, items.root_of(txn, example.item), example.sentence)]
    return [target.seq]


def _restored(item: Item) -> RestoredItem:
    return {
        **views.name(item),
        "status": item.state.status,
        "mastery": views.mastery(item),
        "next_due_at": iso(item.state.due_at),
    }
