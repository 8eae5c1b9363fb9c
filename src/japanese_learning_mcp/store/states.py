"""An `ItemState` as a row of `item_state`, which is flat so that the queue's indexes can cover it."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from japanese_learning_mcp.models.terms import SKILLS

from .rows import FollowUp, ItemRow, ItemState, SkillState
from .txn import Txn

# In the order of the fields of `ItemState`.
_PLAIN = (
    "status",
    "due_at",
    "last_score",
    "next_skill",
    "practised",
    "lapses",
    "begun_day",
    "first_pass_day",
    "settled_day",
    "confused_at",
    "passive_gap",
)
_FOLLOW_UP = ("follow_up_at", "follow_up_reason", "follow_up_skill", "follow_up_mistake")
_MASTERY = SKILLS
_DUE_AT = tuple(f"{skill}_due_at" for skill in SKILLS)
_SCORE = tuple(f"{skill}_score" for skill in SKILLS)
COLUMNS = (*_PLAIN, *_FOLLOW_UP, *_MASTERY, *_DUE_AT, *_SCORE)
# These repeat the item's own, so that the queue never has to leave this table.
_WRITTEN = ("item", "id", "item_type", "jlpt_level", "created_at", *COLUMNS)
_INSERT = f"INSERT INTO item_state ({', '.join(_WRITTEN)}) VALUES ({', '.join('?' * len(_WRITTEN))})"

_plain_values = attrgetter(*_PLAIN)


def _place_of(group: Sequence[str]) -> slice:
    start = COLUMNS.index(group[0])
    return slice(start, start + len(group))


_PLACES = [_place_of(group) for group in (_PLAIN, _FOLLOW_UP, _MASTERY, _DUE_AT, _SCORE)]


def from_columns(values: Sequence[Any]) -> ItemState:
    """The state in the values of `COLUMNS`."""
    plain, follow_up, mastery, due_at, score = map(values.__getitem__, _PLACES)
    skills = dict(zip(SKILLS, map(SkillState, mastery, due_at, score), strict=True))
    fields: list[Any] = [*plain, None if follow_up[0] is None else FollowUp(*follow_up), skills]
    return ItemState(*fields)


def add(txn: Txn, item: ItemRow, state: ItemState) -> None:
    txn.conn.execute(_INSERT, _written_values(item, state))


def remove(txn: Txn, seq: int) -> None:
    txn.conn.execute("DELETE FROM item_state WHERE item = ?", (seq,))


def is_stored(txn: Txn, item: ItemRow, state: ItemState) -> bool:
    """Whether the table holds exactly this for the item."""
    stored = txn.first(f"SELECT {', '.join(_WRITTEN)} FROM item_state WHERE item = ?", (item.seq,))
    return stored == _written_values(item, state)


def _written_values(item: ItemRow, state: ItemState) -> tuple[object, ...]:
    repeated = (item.seq, item.id, item.item_type, item.jlpt_level, item.created_at)
    follow_up = state.follow_up or (None,) * len(_FOLLOW_UP)
    mastery, due_at, score = zip(*map(state.skills.__getitem__, SKILLS), strict=True)
    return (*repeated, *_plain_values(state), *follow_up, *mastery, *due_at, *score)
