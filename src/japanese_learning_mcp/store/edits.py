"""Changing items, relations and the profile through patches that undo can withdraw.

A patch maps columns to new values; `+tags` and `-tags` add to and remove from a list. A row is its live patches applied
in order, so withdrawing one leaves whatever was set later.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from japanese_learning_mcp.japanese.normalize import fold

from .txn import Txn, as_json, json_list

Patch = dict[str, Any]

PATCHED_COLUMNS = {
    "items": (
        *("item_type", "expression", "reading", "meaning_zh", "meaning_en", "meaning_ja", "jlpt_level", "notes"),
        *("source", "sources", "tags", "spellings", "chosen_status", "status_at", "status_change"),
        *("backlog_change", "focus_at", "focus_change", "merged_into", "updated_at"),
    ),
    "relations": ("explanation",),
    "profile": (
        *("language", "target_level", "exam_date", "timezone", "scheduler", "desired_retention", "new_per_day"),
        "notes",
    ),
}


def create(txn: Txn, table: str, fixed: Mapping[str, object], patch: Patch) -> int:
    seq = txn.append(table, {**fixed, **_columns_after({}, patch)})
    _log(txn, table, seq, patch)
    return seq


def apply(txn: Txn, table: str, seq: int, patch: Patch) -> None:
    _log(txn, table, seq, patch)
    _store(txn, table, seq, _columns_after(dict(txn.row(table, seq)), patch))


def restate(txn: Txn, table: str, seq: int, patch: Patch) -> None:
    """Note values that a call sent and the row already had, so that undoing their first source does not lose them.

    On its own this is no change: it is logged only if the transaction makes one anyway.
    """
    txn.log_with_change("edits", {"target": table, "target_seq": seq, "patch": as_json(patch)})


def replayed(txn: Txn, table: str, seq: int) -> dict[str, Any]:
    """The row as its live patches describe it."""
    values = dict.fromkeys(PATCHED_COLUMNS[table])
    sql = "SELECT patch FROM edits WHERE target_seq = ? AND target = ? AND withdrawn_by IS NULL ORDER BY seq"
    for patch in txn.column(sql, (seq, table)):
        values |= _columns_after(values, json.loads(patch))
    return {column: values[column] for column in PATCHED_COLUMNS[table]}


def replay(txn: Txn, table: str, seq: int) -> None:
    _store(txn, table, seq, replayed(txn, table, seq))


def list_patch(column: str, stored: str | None, add: Iterable[str] = (), remove: Iterable[str] = ()) -> Patch:
    """The patch that removes and then adds entries. It is empty if the list would stay as it is."""
    wanted = {fold(entry): entry for entry in reversed(list(add))}
    unwanted = set(map(fold, remove)) - set(wanted)
    present = {fold(entry): entry for entry in json_list(stored)}
    patch = {
        f"-{column}": [entry for key, entry in present.items() if key in unwanted],
        f"+{column}": [entry for key, entry in reversed(wanted.items()) if key not in present],
    }
    return {operation: entries for operation, entries in patch.items() if entries}


def _columns_after(before: Mapping[str, Any], patch: Patch) -> dict[str, Any]:
    after: dict[str, Any] = {}
    for name, value in patch.items():
        if name[0] not in "+-":
            after[name] = value
            continue
        column = name[1:]
        entries = json_list(after.get(column, before.get(column)))
        # Compared exactly, so that an old log replays the same whatever becomes of the folding rules.
        entries = list(dict.fromkeys([*entries, *value])) if name[0] == "+" else [e for e in entries if e not in value]
        after[column] = as_json(entries) if entries else None
    return after


def _log(txn: Txn, table: str, seq: int, patch: Patch) -> None:
    txn.insert("edits", {"target": table, "target_seq": seq, "patch": as_json(patch), "change": txn.change()})


def _store(txn: Txn, table: str, seq: int, values: Mapping[str, object]) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    txn.conn.execute(f"UPDATE {table} SET {assignments} WHERE seq = ?", (*values.values(), seq))
    if table == "profile":
        txn.forget_profile()
