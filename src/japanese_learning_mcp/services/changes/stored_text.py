"""Which rows hold the text that a change or a row stored, and that text."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from japanese_learning_mcp.store import edits
from japanese_learning_mcp.store.history_tables import HISTORY_TABLES
from japanese_learning_mcp.store.txn import Txn

from .targets import Target

TEXT_COLUMNS = {table.name: table.text_columns for table in HISTORY_TABLES if table.text_columns}
_PATCH_TEXT = {*TEXT_COLUMNS["items"], *TEXT_COLUMNS["relations"], "external_sources"}


class Rows(NamedTuple):
    table: str
    where: str


def rows_of(target: Target) -> Iterator[Rows]:
    """The rows that a target stored, or that fell with it."""
    seq = target.seq
    if target.is_change:
        # A relation that was undone by its own id keeps the last explanation that it was given.
        explained = f"""(seq, explanation) IN (SELECT target_seq, json_extract(patch, '$.explanation') FROM edits
                        WHERE change = {seq} AND target = 'relations')"""
        yield Rows("relations", explained)
        for table in TEXT_COLUMNS:
            yield Rows(table, f"change = {seq}")
        gone = f"(SELECT seq FROM items WHERE change = {seq} AND withdrawn_by IS NOT NULL)"
        for history in HISTORY_TABLES:
            if history.text_columns and "item" in history.item_columns:
                yield Rows(history.name, f"item IN {gone}")
        yield Rows("edits", f"target = 'items' AND target_seq IN {gone}")
        return
    if target.table not in TEXT_COLUMNS:
        return
    # Undoing one row withdraws the twins that were shown as it. Undoing a whole change withdraws unrelated rows too.
    row_undo = f"""SELECT undo.seq FROM {target.table} own JOIN changes undo ON undo.seq = own.withdrawn_by
                   WHERE own.seq = {seq} AND undo.undoes NOT IN (SELECT id FROM changes)"""
    with_twins = f"seq = {seq} OR withdrawn_by IN ({row_undo})"
    if target.table == "examples":
        # A sentence that was sent again, or translated later, has a row for each time.
        yield Rows("examples", f"{with_twins} OR sentence = (SELECT sentence FROM examples WHERE seq = {seq})")
        return
    yield Rows(target.table, with_twins)
    if target.table == "reviews":
        yield Rows("mistakes", f"review = {seq}")
    if target.table == "relations":
        yield Rows("edits", f"target = 'relations' AND target_seq IN (SELECT seq FROM relations WHERE {with_twins})")


def texts_of(txn: Txn, rows: Rows, columns: Sequence[str] = ()) -> Iterator[str]:
    """The texts in those columns, or in all that can hold any."""
    sql = f"SELECT {', '.join(columns or TEXT_COLUMNS[rows.table])} FROM {rows.table} WHERE {rows.where}"
    for values in txn.rows(sql):
        yield from texts_in(rows.table, values)


def texts_in(table: str, values: Sequence[Any]) -> Iterator[str]:
    """The texts in one row's `TEXT_COLUMNS`."""
    if table == "edits":
        return _texts_in_patch(*values)
    return filter(None, values)


def _texts_in_patch(patch: str) -> Iterator[str]:
    for name, value in json.loads(patch).items():
        if not value or edits.column_of(name) not in _PATCH_TEXT:
            continue
        if isinstance(value, list):
            yield from value
        else:
            yield value
