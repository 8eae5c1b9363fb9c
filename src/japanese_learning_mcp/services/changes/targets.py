"""What an id names for undo and erase: a whole change, or one row of history."""

from typing import NamedTuple

from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.services.lookup import identity
from japanese_learning_mcp.store.tables import CHANGES
from japanese_learning_mcp.store.txn import Txn

_TABLES = ("changes", "reviews", "mistakes", "examples", "relations", "sessions")


class Target(NamedTuple):
    table: str
    seq: int
    id: str
    withdrawn_by: int | None

    @property
    def is_change(self) -> bool:
        return self.table == "changes"


def find_target(txn: Txn, public_id: str) -> Target | None:
    """It reads only columns that every format has, so it works on an old backup too."""
    for table in _TABLES:
        found = txn.first(f"SELECT seq, id, withdrawn_by FROM {table} WHERE id = ?", (public_id.lower(),))
        if found:
            return Target(table, *found)
    return None


def undoable(txn: Txn, public_id: str) -> Target:
    """The target, or an error that says what can be undone instead."""
    target = find_target(txn, public_id) if identity.is_id(public_id) else None
    if target is None:
        raise UserError(
            f"{quote(public_id)} is not the id of a change, review, mistake, example, relation or session. "
            'To retire an item, set its status to "archived"; to remove one, undo the change that created it.'
        )
    if target.is_change and txn.get(CHANGES, target.seq).undoes:
        raise UserError("That change is an undo, which cannot itself be undone. Save the values again instead.")
    return target
