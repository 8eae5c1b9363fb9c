"""Wiping withdrawn text for good: `undo --erase`."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from japanese_learning_mcp.db import backups
from japanese_learning_mcp.db.connection import connect_read_only
from japanese_learning_mcp.errors import StorageError
from japanese_learning_mcp.models.arguments import UndoChange
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.store import text_index
from japanese_learning_mcp.store.txn import Txn, as_json

from . import undo
from .undo import Target

# Each column that can hold a person's text, and what is left in its place.
_TEXT_COLUMNS: dict[str, dict[str, str | None]] = {
    "reviews": dict.fromkeys(["notes", "user_answer"]),
    "mistakes": dict.fromkeys(["prompt", "user_answer", "expected_answer", "explanation", "source", "confused_text"]),
    "examples": {"sentence": "", "translation": None},
    "sessions": dict.fromkeys(["summary", "next_steps"]),
    "relations": {"explanation": None},
    "edits": {"patch": "{}"},
    "items": {
        "expression": "",
        **dict.fromkeys(
            [
                "reading",
                "meaning_zh",
                "meaning_en",
                "meaning_ja",
                "notes",
                "source",
                "tags",
                "spellings",
                "sources",
            ]
        ),
    },
}
_PATCH_TEXT = {*_TEXT_COLUMNS["items"], "explanation"}
_MOST_TEXTS_TRACED = 200
_SHORTEST_TRACED = 4
_OUR_OWN_VALUES = ("action", "status", "jlpt_level", "verification", "id", "_at", "_type")


def erase(memory: Memory, public_id: str) -> dict[str, Any]:
    """Undo unless that is done already, then wipe. No backup is taken first: it would hold the text."""
    with memory.transaction("undo_change", write=True) as txn:
        result: dict[str, Any] = {"action": "undone", "withdrawn": {}, "kept": []}
        target = undo.undoable(txn, public_id)
        if undo.has_leftovers(txn, target):
            result |= undo.undo_change(txn, UndoChange(id=public_id))
        elif target.table == "changes":
            used = undo.items_still_used(txn, target.row["seq"])
            result["kept"] = undo.kept_items(txn, dict.fromkeys(used, undo.IN_USE))
        texts = _wipe(txn, target)
        _redact_receipts(txn, texts)
        text_index.catch_up(txn)
        text_index.compact(txn)
        # A filed mistake repeats its item's expression, which is no secret while the item stays.
        texts -= set(txn.column("SELECT expression FROM items WHERE withdrawn_by IS NULL"))
        result |= {"erased": True, "change_id": txn.change_id, "still_in_use": _still_in_use(txn, texts)}
    try:
        with memory.connection() as conn:
            # Rewriting the file drops whatever free pages and old index blocks still held.
            conn.execute("VACUUM")
    except StorageError:
        result["warning"] = "The file could not be rewritten, so traces may remain in it. Run this command again."
    holding = [str(path) for path in backups.copies_of(memory.path) if _holds(path, public_id)]
    return result | {"backups": holding}


def _selections(target: Target) -> Iterator[tuple[str, str]]:
    """Tables and conditions for the rows that a target stored, or that fell with it."""
    seq = target.row["seq"]
    if target.table == "changes":
        gone = f"(SELECT seq FROM items WHERE change = {seq} AND withdrawn_by IS NOT NULL)"
        yield from ((table, f"change = {seq}") for table in _TEXT_COLUMNS)
        yield from ((table, f"item IN {gone}") for table in ("reviews", "mistakes", "examples"))
        yield "edits", f"target = 'items' AND target_seq IN {gone}"
        return
    # Undoing one row withdraws the twins that were shown as it. Undoing a whole change withdraws unrelated rows too.
    row_undo = f"""SELECT undo.seq FROM {target.table} own JOIN changes undo ON undo.seq = own.withdrawn_by
                   WHERE own.seq = {seq} AND undo.undoes NOT IN (SELECT id FROM changes)"""
    with_twins = f"seq = {seq} OR withdrawn_by IN ({row_undo})"
    if target.table == "examples":
        # A sentence that was sent again, or translated later, has a row for each time.
        yield "examples", f"{with_twins} OR sentence = (SELECT sentence FROM examples WHERE seq = {seq})"
        return
    yield target.table, with_twins
    if target.table == "reviews":
        yield "mistakes", f"review = {seq}"
    if target.table == "relations":
        yield "edits", f"target = 'relations' AND target_seq IN (SELECT seq FROM relations WHERE {with_twins})"


def _texts(txn: Txn, table: str, where: str) -> Iterator[str]:
    for row in txn.rows(f"SELECT {', '.join(_TEXT_COLUMNS[table])} FROM {table} WHERE {where}"):
        if table == "edits":
            values = [value for name, value in json.loads(row["patch"]).items() if name.lstrip("+-") in _PATCH_TEXT]
            yield from (text for value in values if value for text in (value if isinstance(value, list) else [value]))
        else:
            yield from filter(None, row)


def _wipe(txn: Txn, target: Target) -> set[str]:
    places = [(table, f"({where}) AND withdrawn_by IS NOT NULL") for table, where in _selections(target)]
    if target.table == "mistakes" and target.row["review"]:
        # The review that filed it holds the same words, and keeps only its score.
        places.append(("reviews", f"seq = {target.row['review']}"))
    texts = {text for table, where in places for text in _texts(txn, table, where)}
    for table, where in places:
        blanks = _TEXT_COLUMNS[table]
        txn.conn.execute(
            f"UPDATE {table} SET {', '.join(f'{name} = ?' for name in blanks)} WHERE {where}", (*blanks.values(),)
        )
    return texts


def _erased_in(text: str, erased: set[str]) -> str | None:
    """A merge joins notes, so erased text can also stand inside a longer one."""
    if text in erased:
        return text
    parts = erased if len(erased) <= _MOST_TEXTS_TRACED else ()
    return next((part for part in parts if len(part) >= _SHORTEST_TRACED and part in text), None)


def _redact_receipts(txn: Txn, erased: set[str]) -> None:
    """Other changes' receipts stay, since a retry must still count once."""

    def redacted(value: Any, name: str) -> Any:
        if isinstance(value, dict):
            return {key: redacted(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return [redacted(each, name) for each in value]
        is_text = isinstance(value, str) and not name.endswith(_OUR_OWN_VALUES)
        return "…" if is_text and _erased_in(value, erased) else value

    for key_hash, result in txn.rows("SELECT key_hash, result FROM receipts"):
        txn.conn.execute(
            "UPDATE receipts SET result = ? WHERE key_hash = ?", (as_json(redacted(json.loads(result), "")), key_hash)
        )


def _still_in_use(txn: Txn, erased: set[str]) -> list[dict[str, str]]:
    """Other changes that stored the same text, and so keep it in the file."""
    found: dict[int, str] = {}
    for table, columns in _TEXT_COLUMNS.items():
        if table not in ("items", "relations"):
            written = " OR ".join(f"{column} IS NOT NULL" for column in columns)
            for change in txn.column(f"SELECT DISTINCT change FROM {table} WHERE {written}"):
                if shared := [
                    part for text in _texts(txn, table, f"change = {change}") if (part := _erased_in(text, erased))
                ]:
                    found.setdefault(change, max(shared, key=len))
    return [{"change_id": txn.row("changes", change)["id"], "text": text} for change, text in sorted(found.items())]


def _holds(backup: Path, public_id: str) -> bool:
    try:
        with closing(connect_read_only(backup)) as conn:
            copy = Txn(conn, 0)
            target = undo.find_target(copy, public_id)
            return target is not None and any(any(_texts(copy, *place)) for place in _selections(target))
    except sqlite3.Error:
        # One that cannot be read cannot be cleared either.
        return True
