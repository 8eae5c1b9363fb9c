"""The whole memory out, and back into an empty one."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.config import DB_VARIABLE
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.exporters.jsonl import TableRow
from japanese_learning_mcp.models.command_results import ImportReport
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.services.study.queue import queue_at
from japanese_learning_mcp.store import edits, items
from japanese_learning_mcp.store.history_tables import BY_NAME
from japanese_learning_mcp.store.txn import Txn, as_json

_PYTHON_TYPES: dict[str, tuple[type, ...]] = {"TEXT": (str,), "INTEGER": (int,), "REAL": (int, float)}


def history_rows(txn: Txn) -> Iterator[TableRow]:
    """Every row that is not derived, withdrawn ones too, with all its columns."""
    for table in BY_NAME:
        columns = list(_column_types(txn, table))
        for values in txn.conn.execute(f"SELECT {', '.join(columns)} FROM {table} ORDER BY seq"):
            row = dict(zip(columns, values, strict=True))
            for column in BY_NAME[table].json_columns:
                if row[column]:
                    row[column] = json.loads(row[column])
            yield table, row


def load_history(txn: Txn, rows: Iterable[TableRow]) -> ImportReport:
    """Fill an empty memory from `history_rows`, and check that the rows fit together."""
    if txn.exists("SELECT 1 FROM changes"):
        raise UserError(
            "a full export goes only into an empty memory, and this one is in use. "
            f"Point {DB_VARIABLE} at a new file, or import a CSV export instead"
        )
    txn.conn.execute("PRAGMA defer_foreign_keys = ON")
    txn.conn.execute("DELETE FROM profile")
    types = {table: _column_types(txn, table) for table in BY_NAME}
    count = 0
    try:
        for table, values in rows:
            txn.insert(table, _checked(values, types[table], BY_NAME[table].json_columns))
            count += 1
        _check_references(txn)
        derived.rebuild(txn)
    except (sqlite3.IntegrityError, LookupError, ValueError, TypeError, AttributeError, OverflowError) as error:
        raise UserError(f"it is damaged or was edited ({type(error).__name__}: {error})") from error
    return {
        "rows": count,
        "created": txn.count("SELECT count(*) FROM item_state"),
        "updated": 0,
        "unchanged": 0,
        "reviews": txn.count("SELECT count(*) FROM reviews WHERE withdrawn_by IS NULL"),
        "due_count": queue_at(txn, txn.now).due_count(),
        "conflicts": [],
        "skipped": [],
        "mapping": {},
        "warnings": [],
    }


def _column_types(txn: Txn, table: str) -> dict[str, tuple[type, ...]]:
    declared = txn.rows("SELECT name, type FROM pragma_table_info(?)", (table,))
    return {name: _PYTHON_TYPES[sql_type] for name, sql_type in declared}


def _checked(
    values: dict[str, Any], types: dict[str, tuple[type, ...]], json_columns: tuple[str, ...]
) -> dict[str, Any]:
    """Only known names get into SQL, and only values of the column's type into the file."""
    stored: dict[str, Any] = {}
    for name, value in values.items():
        if value is None:
            continue
        stored[name] = as_json(value) if name in json_columns else value
        if type(stored[name]) not in types[name]:
            raise TypeError(f"{name} has the wrong type")
    if "at" in stored:
        # Each raises on a date that a later read would fail on.
        date.fromisoformat(stored["study_day"])
        iso(int(stored["at"]))
        iso(stored.get("due_at"))
    return {"seq": stored["seq"], **stored}


def _check_references(txn: Txn) -> None:
    if txn.rows("PRAGMA foreign_key_check") or not txn.exists("SELECT 1 FROM profile"):
        raise ValueError("a row refers to one that is missing")
    roots = txn.column("SELECT seq FROM items WHERE merged_into IS NULL AND withdrawn_by IS NULL")
    reached = sum(len(items.family(txn, seq)) for seq in roots)
    if reached != txn.count("SELECT count(*) FROM items WHERE withdrawn_by IS NULL"):
        raise ValueError("items are merged in a circle")
    unlike = next(edits.rows_unlike_their_edits(txn), None)
    if unlike:
        table, seq = unlike
        raise ValueError(f"row {seq} of {table} differs from its edits")
