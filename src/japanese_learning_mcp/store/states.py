"""An `ItemState` as a row of `item_state`, which is flat so that the queue's indexes can cover it."""

from collections.abc import Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

from japanese_learning_mcp.models.terms import SKILLS

from .rows import FollowUp, ItemRow, ItemState, SkillState
from .txn import Txn

# The last two fields, `follow_up` and `skills`, take several columns each.
_PLAIN = [field.name for field in fields(ItemState)[:-2]]
_FOLLOW_UP = [f"follow_up_{name}" for name in FollowUp._fields]
_SKILLS_START = len(_PLAIN) + len(_FOLLOW_UP)


def _skill_columns() -> list[str]:
    columns = []
    for skill in SKILLS:
        columns += [skill, f"{skill}_due_at", f"{skill}_score"]
    return columns


COLUMNS = (*_PLAIN, *_FOLLOW_UP, *_skill_columns())
# The first five repeat the item's own, so that the queue never has to leave this table.
_WRITTEN = ("item", "id", "item_type", "jlpt_level", "created_at", *COLUMNS)
_INSERT = f"INSERT INTO item_state ({', '.join(_WRITTEN)}) VALUES ({', '.join('?' * len(_WRITTEN))})"
_plain_values = attrgetter(*_PLAIN)


def from_columns(values: Sequence[Any]) -> ItemState:
    """The state in the values of `COLUMNS`."""
    follow_up = None
    if values[len(_PLAIN)] is not None:
        follow_up = FollowUp(*values[len(_PLAIN) : _SKILLS_START])
    skills = {}
    start = _SKILLS_START
    for skill in SKILLS:
        skills[skill] = SkillState(values[start], values[start + 1], values[start + 2])
        start += 3
    arguments: list[Any] = [*values[: len(_PLAIN)], follow_up, skills]
    return ItemState(*arguments)


def add(txn: Txn, item: ItemRow, state: ItemState) -> None:
    txn.conn.execute(_INSERT, _written_values(item, state))


def remove(txn: Txn, seq: int) -> None:
    txn.conn.execute("DELETE FROM item_state WHERE item = ?", (seq,))


def is_stored(txn: Txn, item: ItemRow, state: ItemState) -> bool:
    """Whether the table holds exactly this for the item."""
    stored = txn.first(f"SELECT {', '.join(_WRITTEN)} FROM item_state WHERE item = ?", (item.seq,))
    return stored == _written_values(item, state)


def _written_values(item: ItemRow, state: ItemState) -> tuple[object, ...]:
    values = [item.seq, item.id, item.item_type, item.jlpt_level, item.created_at, *_plain_values(state)]
    values += state.follow_up or [None] * len(_FOLLOW_UP)
    for skill in SKILLS:
        values += state.skills[skill]
    return tuple(values)
