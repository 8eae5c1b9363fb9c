"""Changing items, relations and the profile through patches that undo can withdraw.

A patch maps columns to new values; `+tags` and `-tags` add to and remove from a list. A row is its live patches applied
in order, so withdrawing one leaves whatever was set later.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, get_args

from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.models.arguments import ProfileField
from japanese_learning_mcp.models.terms import IDENTITY_FIELDS, MEANING_FIELDS

from .rows import Edit, json_list
from .txn import Txn, as_json

Patch = dict[str, Any]

PATCHED_COLUMNS = {
    "items": (
        *IDENTITY_FIELDS,
        *MEANING_FIELDS,
        "jlpt_level",
        "notes",
        "source",
        "sources",
        "tags",
        "spellings",
        "chosen_status",
        "status_at",
        "status_change",
        "backlog_change",
        "focus_at",
        "focus_change",
        "merged_into",
        "updated_at",
    ),
    "relations": ("explanation",),
    "profile": get_args(ProfileField),
}
_ADD = "+"
_REMOVE = "-"


def create(txn: Txn, table: str, fixed: Mapping[str, object], patch: Patch) -> int:
    """Add a row with its first patch, and return its seq. `fixed` has the columns that never change."""
    seq = txn.append(table, {**fixed, **_columns_after({}, patch)})
    _log(txn, table, seq, patch)
    return seq


def apply(txn: Txn, table: str, seq: int, patch: Patch) -> None:
    """Log a patch, and change the row by it."""
    _log(txn, table, seq, patch)
    lists = [column_of(name) for name in patch if name[0] in (_ADD, _REMOVE)]
    _store(txn, table, seq, _columns_after(stored_values(txn, table, seq, lists), patch))


def restate(txn: Txn, table: str, seq: int, patch: Patch) -> None:
    """Note values that a call sent and the row already had, so that undoing their first source does not lose them.

    On its own this is no change: it is logged only if the transaction makes one anyway.
    """
    txn.log_with_change("edits", {"target": table, "target_seq": seq, "patch": as_json(patch)})


def replay(txn: Txn, table: str, seq: int) -> None:
    """Set the row to what its live patches describe."""
    _store(txn, table, seq, _replayed(txn, table, seq))


def log_of(txn: Txn, table: str, seq: int) -> list[Edit]:
    """A row's patches in order, the withdrawn ones too."""
    sql = "SELECT change, withdrawn_by, patch FROM edits WHERE target_seq = ? AND target = ? ORDER BY seq"
    return [
        Edit(change, withdrawn_by, json.loads(patch)) for change, withdrawn_by, patch in txn.rows(sql, (seq, table))
    ]


def rows_unlike_their_edits(txn: Txn) -> Iterator[tuple[str, int]]:
    """The table and seq of each live row that is not what its patches describe."""
    for table, columns in PATCHED_COLUMNS.items():
        sql = f"SELECT seq, {', '.join(columns)} FROM {table}"
        if table != "profile":
            sql += " WHERE withdrawn_by IS NULL"
        for seq, *values in txn.conn.execute(sql):
            if values != list(_replayed(txn, table, seq).values()):
                yield table, seq


def stored_values(txn: Txn, table: str, seq: int, columns: Collection[str]) -> dict[str, Any]:
    """Some columns of one row, as a patch would name them."""
    if not columns:
        return {}
    [values] = txn.rows(f"SELECT {', '.join(columns)} FROM {table} WHERE seq = ?", (seq,))
    return dict(zip(columns, values, strict=True))


def as_stored(value: object) -> object:
    """What a column holds once a patch has set it to this."""
    return as_json(value) if isinstance(value, list) else value


def column_of(name: str) -> str:
    """The column that a patch's key changes: `tags` for `+tags`."""
    return name.lstrip(_ADD + _REMOVE)


def list_patch(column: str, stored: Iterable[str], add: Iterable[str] = (), remove: Iterable[str] = ()) -> Patch:
    """The patch that removes and then adds entries. It is empty if the list would stay as it is."""
    # Backwards, so that of two entries that fold alike the first one's spelling is kept.
    wanted = {fold(entry): entry for entry in reversed(list(add))}
    unwanted = set(map(fold, remove)) - set(wanted)
    present = {fold(entry): entry for entry in stored}
    removed = [entry for key, entry in present.items() if key in unwanted]
    added = [entry for key, entry in reversed(wanted.items()) if key not in present]
    patch: Patch = {}
    if removed:
        patch[_REMOVE + column] = removed
    if added:
        patch[_ADD + column] = added
    return patch


def _replayed(txn: Txn, table: str, seq: int) -> dict[str, Any]:
    values = dict.fromkeys(PATCHED_COLUMNS[table])
    sql = "SELECT patch FROM edits WHERE target_seq = ? AND target = ? AND withdrawn_by IS NULL ORDER BY seq"
    for patch in txn.column(sql, (seq, table)):
        values |= _columns_after(values, json.loads(patch))
    # An edited export can name anything in a patch, and only known names may get into SQL.
    return {column: values[column] for column in PATCHED_COLUMNS[table]}


def _columns_after(before: Mapping[str, Any], patch: Patch) -> dict[str, Any]:
    after: dict[str, Any] = {}
    for name, value in patch.items():
        if name[0] in (_ADD, _REMOVE):
            column = name[1:]
            after[column] = _list_after(after.get(column, before.get(column)), name[0], value)
        else:
            after[name] = as_stored(value)
    return after


def _list_after(stored: str | None, operation: str, named: list[str]) -> str | None:
    # Compared exactly, so that an old log replays the same whatever becomes of the folding rules.
    if operation == _ADD:
        entries = list(dict.fromkeys([*json_list(stored), *named]))
    else:
        entries = [entry for entry in json_list(stored) if entry not in named]
    return as_json(entries) if entries else None


def _log(txn: Txn, table: str, seq: int, patch: Patch) -> None:
    txn.insert("edits", {"target": table, "target_seq": seq, "patch": as_json(patch), "change": txn.change()})


def _store(txn: Txn, table: str, seq: int, values: Mapping[str, object]) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    txn.conn.execute(f"UPDATE {table} SET {assignments} WHERE seq = ?", (*values.values(), seq))
    if table == "profile":
        txn.forget_profile()
