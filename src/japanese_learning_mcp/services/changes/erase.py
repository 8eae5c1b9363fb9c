"""Wiping withdrawn text for good: `undo --erase`."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from japanese_learning_mcp.db import backups
from japanese_learning_mcp.db.connection import connect_read_only
from japanese_learning_mcp.errors import StorageError
from japanese_learning_mcp.models.arguments import UndoChange
from japanese_learning_mcp.models.command_results import EraseReport, SharedText
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.store import edits, text_index
from japanese_learning_mcp.store.history_tables import HISTORY_TABLES
from japanese_learning_mcp.store.tables import CHANGES, MISTAKES
from japanese_learning_mcp.store.txn import Txn, as_json

from . import undo
from .targets import Target, find_in, undoable

_TEXT_COLUMNS = {table.name: table.text_columns for table in HISTORY_TABLES if table.text_columns}
# What is left in the columns that cannot be NULL.
_BLANKS = {"sentence": "", "patch": "{}", "expression": ""}
_PATCH_TEXT = {*_TEXT_COLUMNS["items"], *_TEXT_COLUMNS["relations"]}
_MOST_TEXTS_TRACED = 200
_SHORTEST_TRACED = 4
# In a receipt, the keys that end so hold our own words, which a person's text may happen to equal.
_KEYS_NOT_REDACTED = ("action", "status", "jlpt_level", "verification", "id", "_at", "_type")


class _Rows(NamedTuple):
    table: str
    where: str


def erase(memory: Memory, public_id: str) -> EraseReport:
    """Undo unless that is done already, then wipe. No backup is taken first: it would hold the text."""
    with memory.transaction("undo_change", write=True) as txn:
        target = undoable(txn, public_id)
        report = _undo_what_is_left(txn, target)
        texts = _wipe(txn, target)
        _redact_receipts(txn, texts)
        text_index.catch_up(txn)
        text_index.compact(txn)
        # A filed mistake repeats its item's expression, which is no secret while the item stays.
        texts -= set(txn.column("SELECT expression FROM items WHERE withdrawn_by IS NULL"))
        report["change_id"] = txn.change_id
        report["still_in_use"] = _still_in_use(txn, texts)
    try:
        with memory.connection() as conn:
            # Rewriting the file drops whatever free pages and old index blocks still held.
            conn.execute("VACUUM")
    except StorageError:
        report["warning"] = "The file could not be rewritten, so traces may remain in it. Run this command again."
    report["backups"] = [str(path) for path in backups.copies_of(memory.path) if _holds(path, target)]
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
    elif target.is_change:
        used = undo.items_still_used(txn, target.seq)
        report["kept"] = undo.kept_items(txn, dict.fromkeys(used, undo.IN_USE))
    return report


def _rows_of(target: Target) -> Iterator[_Rows]:
    """The rows that a target stored, or that fell with it."""
    seq = target.seq
    if target.is_change:
        for table in _TEXT_COLUMNS:
            yield _Rows(table, f"change = {seq}")
        gone = f"(SELECT seq FROM items WHERE change = {seq} AND withdrawn_by IS NOT NULL)"
        for history in HISTORY_TABLES:
            if history.text_columns and "item" in history.item_columns:
                yield _Rows(history.name, f"item IN {gone}")
        yield _Rows("edits", f"target = 'items' AND target_seq IN {gone}")
        return
    # Undoing one row withdraws the twins that were shown as it. Undoing a whole change withdraws unrelated rows too.
    row_undo = f"""SELECT undo.seq FROM {target.table} own JOIN changes undo ON undo.seq = own.withdrawn_by
                   WHERE own.seq = {seq} AND undo.undoes NOT IN (SELECT id FROM changes)"""
    with_twins = f"seq = {seq} OR withdrawn_by IN ({row_undo})"
    if target.table == "examples":
        # A sentence that was sent again, or translated later, has a row for each time.
        yield _Rows("examples", f"{with_twins} OR sentence = (SELECT sentence FROM examples WHERE seq = {seq})")
        return
    yield _Rows(target.table, with_twins)
    if target.table == "reviews":
        yield _Rows("mistakes", f"review = {seq}")
    if target.table == "relations":
        yield _Rows("edits", f"target = 'relations' AND target_seq IN (SELECT seq FROM relations WHERE {with_twins})")


def _texts(txn: Txn, rows: _Rows, columns: Sequence[str] = ()) -> Iterator[str]:
    for values in txn.rows(
        f"SELECT {', '.join(columns or _TEXT_COLUMNS[rows.table])} FROM {rows.table} WHERE {rows.where}"
    ):
        if rows.table == "edits":
            yield from _texts_in_patch(*values)
        else:
            yield from filter(None, values)


def _texts_in_patch(patch: str) -> Iterator[str]:
    for name, value in json.loads(patch).items():
        if not value or edits.column_of(name) not in _PATCH_TEXT:
            continue
        if isinstance(value, list):
            yield from value
        else:
            yield value


def _wipe(txn: Txn, target: Target) -> set[str]:
    """Blank the target's withdrawn rows, and return the texts that they held."""
    wiped = [_Rows(table, f"({where}) AND withdrawn_by IS NOT NULL") for table, where in _rows_of(target)]
    if target.table == "mistakes":
        review = txn.get(MISTAKES, target.seq).review
        if review:
            # The review that filed it holds the same words, and keeps only its score.
            wiped.append(_Rows("reviews", f"seq = {review}"))
    texts: set[str] = set()
    for rows in wiped:
        texts.update(_texts(txn, rows))
    for table, where in wiped:
        columns = _TEXT_COLUMNS[table]
        assignments = ", ".join(f"{column} = ?" for column in columns)
        txn.conn.execute(f"UPDATE {table} SET {assignments} WHERE {where}", list(map(_BLANKS.get, columns)))
    return texts


def _erased_in(text: str, erased: set[str]) -> str | None:
    """A merge joins notes, so erased text can also stand inside a longer one."""
    if text in erased:
        return text
    if len(erased) <= _MOST_TEXTS_TRACED:
        for part in erased:
            if len(part) >= _SHORTEST_TRACED and part in text:
                return part
    return None


def _redact_receipts(txn: Txn, erased: set[str]) -> None:
    """Other changes' receipts stay, since a retry must still count once."""
    for key_hash, result in txn.rows("SELECT key_hash, result FROM receipts"):
        redacted = _redacted(json.loads(result), "", erased)
        txn.conn.execute("UPDATE receipts SET result = ? WHERE key_hash = ?", (as_json(redacted), key_hash))


def _redacted(value: Any, name: str, erased: set[str]) -> Any:
    if isinstance(value, dict):
        return {key: _redacted(each, key, erased) for key, each in value.items()}
    if isinstance(value, list):
        return [_redacted(each, name, erased) for each in value]
    if isinstance(value, str) and not name.endswith(_KEYS_NOT_REDACTED) and _erased_in(value, erased):
        return "…"
    return value


def _still_in_use(txn: Txn, erased: set[str]) -> list[SharedText]:
    """Other changes that stored the same text, and so keep it in the file. Each is shown with its longest."""
    found: dict[int, str] = {}
    for table, columns in _TEXT_COLUMNS.items():
        # Their text stands in `edits`, under the change that set it.
        if table in ("items", "relations"):
            continue
        written = " OR ".join(f"{column} IS NOT NULL" for column in columns)
        for change in txn.column(f"SELECT DISTINCT change FROM {table} WHERE {written}"):
            parts = [_erased_in(text, erased) for text in _texts(txn, _Rows(table, f"change = {change}"))]
            for part in filter(None, parts):
                found[change] = max(found.get(change, ""), part, key=len)
    return [{"change_id": txn.get(CHANGES, change).id, "text": text} for change, text in sorted(found.items())]


def _holds(backup: Path, erased: Target) -> bool:
    try:
        with closing(connect_read_only(backup)) as conn:
            copy = Txn(conn, 0)
            if not _columns_in(copy, erased.table):
                return False
            target = find_in(copy, erased.table, erased.id)
            return target is not None and any(_has_text(copy, rows) for rows in _rows_of(target))
    except sqlite3.Error:
        # One that cannot be read cannot be cleared either.
        return True


def _has_text(backup: Txn, rows: _Rows) -> bool:
    present = _columns_in(backup, rows.table)
    columns = [column for column in _TEXT_COLUMNS[rows.table] if column in present]
    return bool(columns) and any(_texts(backup, rows, columns))


def _columns_in(backup: Txn, table: str) -> list[str]:
    """A backup in an earlier format lacks the newer tables and columns."""
    return backup.column("SELECT name FROM pragma_table_info(?)", (table,))
