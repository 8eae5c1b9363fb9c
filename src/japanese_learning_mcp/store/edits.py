"""Changing items, relations and the profile through patches that undo can withdraw.

A patch maps columns to new values; `+tags` and `-tags` add to and remove from a list. A row is its live patches applied
in order, so withdrawing one leaves whatever was set later.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, get_args

from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.models.arguments import ProfileField
from japanese_learning_mcp.models.terms import IDENTITY_FIELDS, MEANING_FIELDS

from .rows import Edit, json_list
from .txn import IN_LIST, Txn, as_json, batches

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
    _log(txn, table, {seq: patch})
    return seq


def apply(txn: Txn, table: str, patches: Mapping[int, Patch]) -> None:
    """Log a patch for each seq, and change that row by it."""
    if not patches:
        return
    _log(txn, table, patches)
    lists = {column_of(name) for patch in patches.values() for name in patch if name[0] in (_ADD, _REMOVE)}
    before = stored_values(txn, table, list(patches), lists)
    _store(txn, table, {seq: _columns_after(before[seq], patch) for seq, patch in patches.items()})


def restate(txn: Txn, table: str, seq: int, patch: Patch) -> None:
    """Note values that a call sent and the row already had, so that undoing their first source does not lose them.

    On its own this is no change: it is logged only if the transaction makes one anyway.
    """
    txn.log_with_change("edits", {"target": table, "target_seq": seq, "patch": as_json(patch)})


def replay(txn: Txn, table: str, seqs: Sequence[int]) -> dict[int, Patch]:
    """Set the rows to what their live patches describe. Return the values that each of them lost."""
    differences = _differences(txn, table, seqs)
    _store(txn, table, {seq: difference.replayed for seq, difference in differences.items()})
    return {seq: difference.stored for seq, difference in differences.items()}


def log_of(txn: Txn, table: str, seq: int) -> list[Edit]:
    """A row's patches in order, the withdrawn ones too."""
    sql = "SELECT change, withdrawn_by, patch FROM edits WHERE target_seq = ? AND target = ? ORDER BY seq"
    return [
        Edit(change, withdrawn_by, json.loads(patch)) for change, withdrawn_by, patch in txn.rows(sql, (seq, table))
    ]


def rows_unlike_their_edits(txn: Txn) -> Iterator[tuple[str, int]]:
    """The table and seq of each live row that is not what its patches describe."""
    for table in PATCHED_COLUMNS:
        for batch in batches(txn.column(live_seqs(table))):
            for seq in _differences(txn, table, batch):
                yield table, seq


def live_seqs(table: str) -> str:
    """The query for the rows that are not withdrawn, which the profile cannot be."""
    return f"SELECT seq FROM {table} WHERE {'1' if table == 'profile' else 'withdrawn_by IS NULL'}"


def stored_values(txn: Txn, table: str, seqs: Sequence[int], columns: Collection[str]) -> dict[int, Patch]:
    """Some columns of these rows, as a patch would name them."""
    if not columns:
        return {seq: {} for seq in seqs}
    rows = txn.rows(f"SELECT {', '.join(['seq', *columns])} FROM {table} WHERE seq {IN_LIST}", (as_json(seqs),))
    return {seq: dict(zip(columns, values, strict=True)) for seq, *values in rows}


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


class _Difference(NamedTuple):
    stored: Patch
    replayed: Patch


def _differences(txn: Txn, table: str, seqs: Sequence[int]) -> dict[int, _Difference]:
    """The columns in which rows differ from their live patches."""
    replayed: dict[int, Patch] = {seq: {} for seq in seqs}
    sql = f"""SELECT target_seq, patch FROM edits
              WHERE target_seq {IN_LIST} AND target = ? AND withdrawn_by IS NULL ORDER BY seq"""
    for seq, patch in txn.rows(sql, (as_json(seqs), table)):
        replayed[seq] |= _columns_after(replayed[seq], json.loads(patch))
    differences = {}
    # An edited export can name anything in a patch, and only known names may get into SQL.
    for seq, stored in stored_values(txn, table, seqs, PATCHED_COLUMNS[table]).items():
        wanted = replayed[seq]
        if lost := {column: value for column, value in stored.items() if value != wanted.get(column)}:
            differences[seq] = _Difference(lost, {column: wanted.get(column) for column in lost})
    return differences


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


def _log(txn: Txn, table: str, patches: Mapping[int, Patch]) -> None:
    rows = [(table, seq, as_json(patch), txn.change()) for seq, patch in patches.items()]
    txn.insert_many("edits", ("target", "target_seq", "patch", "change"), rows)


def _store(txn: Txn, table: str, values_by_seq: Mapping[int, Patch]) -> None:
    """Rows that get the same values, as in a bulk edit, take one statement."""
    alike: dict[tuple[tuple[str, object], ...], list[int]] = {}
    for seq, values in values_by_seq.items():
        alike.setdefault(tuple(values.items()), []).append(seq)
    for pairs, seqs in alike.items():
        columns, parameters = zip(*pairs, strict=True)
        assignments = ", ".join(f"{column} = ?" for column in columns)
        txn.conn.execute(f"UPDATE {table} SET {assignments} WHERE seq {IN_LIST}", (*parameters, as_json(seqs)))
    if table == "profile":
        txn.forget_profile()
