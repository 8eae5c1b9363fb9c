"""A scratch file in which new items are made without locking the memory, and from which they are then copied into it.

It has the memory's tables without their checks, triggers and most indexes, so the code that saves items runs on it as it is.
"""

import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.db.connection import explaining_faults

from . import text_index
from .rows import Profile
from .txn import Txn, as_json

_IS_WANTED = "NOT IN (SELECT value FROM json_each(:left_out))"
_SHIFTED = "item + :last_item"
_IN_THIS_CHANGE = {"seq": "NULL", "item": _SHIFTED, "change": ":change"}
_PATCH = "json_replace(patch, '$.status_change', :change, '$.backlog_change', :change)"


class _Copied(NamedTuple):
    """How a table's rows get into the memory: the SQL for their item, and for each column that takes another value."""

    item: str
    values: Mapping[str, str]


_COPIED = {
    "items": _Copied(
        "seq",
        {
            "seq": "seq + :last_item",
            "change": ":change",
            "status_change": ":change",
            "backlog_change": "CASE WHEN backlog_change THEN :change END",
        },
    ),
    "edits": _Copied(
        "target_seq", {"seq": "NULL", "target_seq": "target_seq + :last_item", "patch": _PATCH, "change": ":change"}
    ),
    "examples": _Copied("item", _IN_THIS_CHANGE),
    "reviews": _Copied("item", _IN_THIS_CHANGE),
    "anki_events": _Copied("item", _IN_THIS_CHANGE),
    "item_state": _Copied("item", {"item": _SHIFTED}),
    "item_keys": _Copied("item", {"item": _SHIFTED}),
    "search_text": _Copied("item", {"item": _SHIFTED, "position": "position + :last_item"}),
}
# These are read, but a new item from a file has no rows in them.
_STAY_EMPTY = ("mastery_settings", "mistakes", "checks", "excused_mistakes")
_FURTHER_SCHEMA = (
    "CREATE INDEX merges ON items (merged_into) WHERE merged_into IS NOT NULL",
    "CREATE INDEX reviews_by_item ON reviews (item)",
    "CREATE INDEX anki_events_by_item ON anki_events (item)",
    "CREATE INDEX item_keys_by_item ON item_keys (item)",
    "CREATE TABLE search_grams (search_grams, grams)",
)


class Blueprint(NamedTuple):
    """What an annex takes over from the memory."""

    schema: list[str]
    profile: Profile
    zone_name: str
    now: int


def blueprint_of(txn: Txn) -> Blueprint:
    schema = []
    for table in ("changes", *_COPIED, *_STAY_EMPTY):
        declared = txn.rows("SELECT name, type, dflt_value FROM pragma_table_info(?)", (table,))
        columns = [f"{name} {sql_type} DEFAULT {default or 'NULL'}" for name, sql_type, default in declared]
        if declared[0][0] == "seq" or table in ("item_state", "search_text"):
            columns[0] += " PRIMARY KEY"
        schema.append(f"CREATE TABLE {table} ({', '.join(columns)})")
    return Blueprint([*schema, *_FURTHER_SCHEMA], txn.profile, txn.zone_name, txn.now)


@contextmanager
def filling(path: Path, blueprint: Blueprint) -> Iterator[Txn]:
    """Fill an empty file. Its items must be numbered from 1, with gaps for any that are to come between them."""
    with explaining_faults(path), closing(sqlite3.connect(path, isolation_level=None)) as conn:
        conn.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN")
        for statement in blueprint.schema:
            conn.execute(statement)
        txn = Txn(conn, blueprint.now)
        txn.profile = blueprint.profile
        yield txn
        assert not any(txn.exists(f"SELECT 1 FROM {table}") for table in _STAY_EMPTY), "they would not be copied"
        conn.commit()


def copy(txn: Txn, path: Path, last_item: int, left_out: Sequence[int]) -> None:
    """Add a filled file's items under this transaction's change, with `last_item` added to their numbers.

    The file stays open until the connection is closed.
    """
    # After the transaction has begun, which then neither locks it nor has two files to commit.
    txn.conn.execute("ATTACH CAST(? AS TEXT) AS annex", (os.fsencode(path),))
    parameters = {"last_item": last_item, "change": txn.change(), "left_out": as_json(left_out)}
    for table, copied in _COPIED.items():
        columns = txn.column("SELECT name FROM pragma_table_info(?, 'main')", (table,))
        values = ", ".join(copied.values.get(column, column) for column in columns)
        sql = f"INSERT INTO main.{table} SELECT {values} FROM annex.{table} WHERE {copied.item} {_IS_WANTED}"
        txn.conn.execute(f"{sql} ORDER BY rowid", parameters)
    sql = f"""INSERT INTO main.search_grams (rowid, grams) SELECT rowid + :last_item, grams FROM annex.search_grams
              WHERE rowid & {text_index.ITEM_MASK} {_IS_WANTED} ORDER BY rowid"""
    text_index.compact_after(txn, txn.conn.execute(sql, parameters).rowcount)
