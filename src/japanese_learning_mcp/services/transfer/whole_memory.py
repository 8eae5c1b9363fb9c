"""The whole memory out, and back into an empty one."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.exporters.jsonl import TableRow
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.services.study.queue import Queue
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.txn import Txn, as_json

# In an order in which each row comes after those that it refers to.
HISTORY_TABLES = (
    "changes",
    "profile",
    "items",
    "relations",
    "edits",
    "examples",
    "reviews",
    "mastery_settings",
    "mistakes",
    "sessions",
)
_JSON_COLUMNS = {"edits": ("patch",), "items": ("tags", "spellings", "sources"), "profile": ("notes",)}
_PYTHON_TYPES: dict[str, tuple[type, ...]] = {"TEXT": (str,), "INTEGER": (int,), "REAL": (int, float)}


def history_rows(txn: Txn) -> Iterator[TableRow]:
    for table in HISTORY_TABLES:
        for row in txn.conn.execute(f"SELECT * FROM {table} ORDER BY seq"):
            nested = {column: json.loads(row[column]) for column in _JSON_COLUMNS.get(table, ()) if row[column]}
            yield table, dict(row) | nested


def load_history(txn: Txn, rows: Iterable[TableRow]) -> dict[str, Any]:
    if txn.first("SELECT 1 FROM changes"):
        raise UserError(
            "a full export goes only into an empty memory, and this one is in use. "
            "Point JAPANESE_LEARNING_MCP_DB at a new file, or import a CSV export instead"
        )
    txn.conn.execute("PRAGMA defer_foreign_keys = ON")
    txn.conn.execute("DELETE FROM profile")
    types = {table: _column_types(txn, table) for table in HISTORY_TABLES}
    counts: Counter[str] = Counter()
    try:
        for table, values in rows:
            txn.insert(table, _checked(values, types[table], _JSON_COLUMNS.get(table, ())))
            counts[table] += 1
        _check_references(txn)
        derived.rebuild(txn)
    except (sqlite3.IntegrityError, LookupError, ValueError, TypeError, AttributeError, OverflowError) as error:
        raise UserError(f"it is damaged or was edited ({type(error).__name__}: {error})") from error
    return {
        "rows": counts.total(),
        "created": txn.value("SELECT count(*) FROM item_state"),
        "updated": 0,
        "unchanged": 0,
        "reviews": txn.value("SELECT count(*) FROM reviews WHERE withdrawn_by IS NULL"),
        "due_count": Queue(txn, txn.now).due_count(),
        "conflicts": [],
        "skipped": [],
        "mapping": {},
        "warnings": [],
    }


def _column_types(txn: Txn, table: str) -> dict[str, tuple[type, ...]]:
    return {column["name"]: _PYTHON_TYPES[column["type"]] for column in txn.rows(f"PRAGMA table_info({table})")}


def _checked(
    values: dict[str, Any], types: dict[str, tuple[type, ...]], json_columns: tuple[str, ...]
) -> dict[str, Any]:
    """Only known names get into SQL, and only values of the column's type into the file."""
    stored = {
        name: as_json(value) if name in json_columns else value for name, value in values.items() if value is not None
    }
    for name, value in stored.items():
        if type(value) not in types[name]:
            raise TypeError(f"{name} has the wrong type")
    if "at" in stored:
        date.fromisoformat(stored["study_day"])
        iso(int(stored["at"]))
    return {"seq": stored["seq"], **stored}


def _check_references(txn: Txn) -> None:
    if txn.rows("PRAGMA foreign_key_check") or not txn.first("SELECT 1 FROM profile"):
        raise ValueError("a row refers to one that is missing")
    roots = txn.column("SELECT seq FROM items WHERE merged_into IS NULL AND withdrawn_by IS NULL")
    if sum(len(items.family(txn, seq)) for seq in roots) != txn.value(
        "SELECT count(*) FROM items WHERE withdrawn_by IS NULL"
    ):
        raise ValueError("items are merged in a circle")
    if unlike := next(derived.rows_unlike_their_edits(txn), None):
        raise ValueError(f"row {unlike[1]} of {unlike[0]} differs from its edits")
