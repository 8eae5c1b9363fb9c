"""Wiping withdrawn text for good: `undo --erase`. What is not gone afterwards is named."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from japanese_learning_mcp.db import backups, drafts, lineage
from japanese_learning_mcp.db.connection import connect_read_only
from japanese_learning_mcp.errors import StorageError
from japanese_learning_mcp.models.arguments import UndoChange
from japanese_learning_mcp.models.command_results import EraseReport
from japanese_learning_mcp.services import made_files
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.store import items, text_index
from japanese_learning_mcp.store.tables import ITEMS, MISTAKES
from japanese_learning_mcp.store.txn import Txn

from . import traces, undo
from .stored_text import TEXT_COLUMNS, Rows, rows_of, texts_of
from .targets import Target, find_in, undoable

# What is left in the columns that cannot be NULL.
_BLANKS = {"sentence": "", "patch": "{}", "expression": ""}
_NOT_REWRITTEN = "The file could not be rewritten, so traces may remain in it. Run this command again."
_NOTHING_TO_TRACE = "It holds no text now. If it was erased before, the changes that were named then may still hold it."


def erase(memory: Memory, public_id: str) -> EraseReport:
    """Undo unless that is done already, then wipe. No backup is taken first: it would hold the text."""
    with memory.transaction("undo_change", write=True) as txn:
        target = undoable(txn, public_id)
        report = _undo_what_is_left(txn, target)
        texts = _wipe(txn, target)
        if target.withdrawn_by and not texts:
            report["warning"] = _NOTHING_TO_TRACE
        traces.redact_receipts(txn, texts)
        text_index.catch_up(txn)
        text_index.compact(txn)
        texts -= _words_saved_before(txn, target)
        report["change_id"] = txn.change_id
        report["still_in_use"] = traces.still_in_use(txn, texts)
    try:
        with memory.connection() as conn:
            # Rewriting the file drops whatever free pages and old index blocks still held.
            conn.execute("VACUUM")
    except StorageError:
        report["warning"] = _NOT_REWRITTEN
    # A PDF cannot be searched, and any of these files can be made again, so they all go.
    cleared = made_files.delete_all(memory.path)
    report["deleted_files"] = [str(path) for path in cleared.deleted]
    left = [*_other_files_with_it(memory.path, target), *cleared.left]
    report["backups"] = [str(path) for path in dict.fromkeys(left)]
    return report


def _undo_what_is_left(txn: Txn, target: Target) -> EraseReport:
    report: EraseReport = {
        "action": "undone",
        "withdrawn": {},
        "kept": [],
        "erased": True,
        "change_id": None,
        "still_in_use": [],
        "backups": [],
    }
    if undo.has_leftovers(txn, target):
        undone = undo.undo_change(txn, UndoChange(id=target.id))
        report["withdrawn"] = undone["withdrawn"]
        report["kept"] = undone["kept"]
        report["items"] = undone["items"]
        report["has_more"] = undone["has_more"]
        report["warning"] = undone["warning"]
    if target.is_change:
        _name_every_kept_item(txn, target, report)
    return report


def _name_every_kept_item(txn: Txn, target: Target, report: EraseReport) -> None:
    """Undo shows one page of them, but each still holds its text."""
    named = {kept["id"] for kept in report["kept"]}
    for seq in undo.items_still_used(txn, target.seq):
        item = txn.get(ITEMS, seq)
        if item.id not in named:
            report["kept"].append({"id": item.id, "expression": item.expression, "reason": undo.IN_USE})


def _wipe(txn: Txn, target: Target) -> set[str]:
    """Blank the target's withdrawn rows, and return the texts that they held."""
    wiped = [Rows(table, f"({where}) AND withdrawn_by IS NOT NULL") for table, where in rows_of(target)]
    if target.table == "mistakes":
        review = txn.get(MISTAKES, target.seq).review
        if review:
            # The review that filed it holds the same words, and keeps only its score.
            wiped.append(Rows("reviews", f"seq = {review}"))
    texts: set[str] = set()
    for rows in wiped:
        texts.update(texts_of(txn, rows))
    touched = _items_behind(txn, wiped)
    for table, where in wiped:
        columns = TEXT_COLUMNS[table]
        assignments = ", ".join(f"{column} = ?" for column in columns)
        txn.conn.execute(f"UPDATE {table} SET {assignments} WHERE {where}", list(map(_BLANKS.get, columns)))
    derived.refresh_state(txn, touched)
    return texts


def _items_behind(txn: Txn, wiped: Iterable[Rows]) -> set[int]:
    """Whether a failure is excused follows from its answer and from withdrawn edits, so their items are replayed."""
    seqs: list[int] = []
    for table, where in wiped:
        if table == "edits":
            seqs += txn.column(f"SELECT target_seq FROM edits WHERE target = 'items' AND {where}")
        elif table == "reviews":
            seqs += txn.column(f"SELECT item FROM reviews WHERE {where}")
    return items.roots_of(txn, seqs)


def _words_saved_before(txn: Txn, target: Target) -> set[str]:
    """A mistake or an edit repeats its item's expression, which is no secret of the target's."""
    change = target.seq
    if not target.is_change:
        change = txn.value(f"SELECT change FROM {target.table} WHERE seq = ?", (target.seq,))
    sql = """SELECT json_extract(patch, '$.expression') FROM edits
             WHERE target = 'items' AND change <= ? AND withdrawn_by IS NULL"""
    return set(txn.column(sql, (change,)))


def _other_files_with_it(database: Path, target: Target) -> Iterator[Path]:
    """After deleting the drafts. What cannot be read or deleted is named too."""
    folder = backups.folder_of(database)
    try:
        yield from drafts.delete_abandoned(database, folder)
        yield from (path for path in _copies_nearby(database) if _holds(path, target))
    except OSError:
        yield folder


def _copies_nearby(database: Path) -> Iterator[Path]:
    """Copies that a person left beside the database or among its backups, and the automatic ones."""
    yield from _ours_among((path for path in database.parent.iterdir() if database.stem in path.name), database)
    yield from backups.copies_of(database)
    if backups.folder_of(database).is_dir():
        yield from _ours_among(backups.folder_of(database).iterdir(), database)


def _ours_among(paths: Iterable[Path], database: Path) -> list[Path]:
    return [
        path for path in sorted(paths) if path.is_file() and not path.samefile(database) and lineage.read_copy(path)
    ]


def _holds(backup: Path, erased: Target) -> bool:
    try:
        with closing(connect_read_only(backup)) as conn:
            copy = Txn(conn, 0)
            if not _columns_in(copy, erased.table):
                return False
            target = find_in(copy, erased.table, erased.id)
            return target is not None and any(_has_text(copy, rows) for rows in rows_of(target))
    except sqlite3.Error:
        # One that cannot be read cannot be cleared either.
        return True


def _has_text(backup: Txn, rows: Rows) -> bool:
    present = _columns_in(backup, rows.table)
    columns = [column for column in TEXT_COLUMNS[rows.table] if column in present]
    return bool(columns) and any(texts_of(backup, rows, columns))


def _columns_in(backup: Txn, table: str) -> list[str]:
    """A backup in an earlier format lacks the newer tables and columns."""
    return backup.column("SELECT name FROM pragma_table_info(?)", (table,))
