"""What an id names for undo and erase: a whole change, or one row of history."""

from typing import NamedTuple

from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.services.lookup import identity
from japanese_learning_mcp.store import history_tables
from japanese_learning_mcp.store.tables import CHANGES
from japanese_learning_mcp.store.txn import Txn

_TABLES = ("changes", *history_tables.SHOWN)


class Target(NamedTuple):
    table: str
    seq: int
    id: str
    withdrawn_by: int | None

    @property
    def is_change(self) -> bool:
        return self.table == "changes"


def find_in(txn: Txn, table: str, public_id: str) -> Target | None:
    found = txn.first(f"SELECT seq, id, withdrawn_by FROM {table} WHERE id = ?", (public_id.lower(),))
    return Target(table, *found) if found else None


def _find(txn: Txn, public_id: str) -> Target | None:
    for table in _TABLES:
        target = find_in(txn, table, public_id)
        if target:
            return target
    return None


def undoable(txn: Txn, public_id: str) -> Target:
    """The target, or an error that says what can be undone instead."""
    target = _find(txn, public_id) if identity.is_id(public_id) else None
    if target is None:
        raise UserError(
            f"{quote(public_id)} is not the id of a change, review, mistake, retry, example, relation or session. "
            'To retire an item, set its status to "archived"; to remove one, undo the change that created it.'
        )
    if target.is_change and txn.get(CHANGES, target.seq).undoes:
        raise UserError("That change is an undo, which cannot itself be undone. Save the values again instead.")
    return target
