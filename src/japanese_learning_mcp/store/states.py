"""An `ItemState` as a row of `item_state`, which is flat so that the queue's indexes can cover it."""

from collections.abc import Sequence
from dataclasses import fields
from operator import attrgetter, itemgetter
from typing import Any

from japanese_learning_mcp.models.terms import SKILLS, Skill

from .findings import Row
from .rows import FollowUp, ItemRow, ItemState
from .txn import IN_LIST, Txn, as_json

# The last four fields take several columns each.
_PLAIN = [field.name for field in fields(ItemState)[:-4]]
_FOLLOW_UP = [f"follow_up_{name}" for name in FollowUp._fields]
_DUE_AT = [f"{skill}_due_at" for skill in SKILLS]
_SCORE = [f"{skill}_score" for skill in SKILLS]
COLUMNS = (*_PLAIN, *_FOLLOW_UP, *SKILLS, *_DUE_AT, *_SCORE)
# The first five repeat the item's own, so that the queue never has to leave this table.
_WRITTEN = ("item", "id", "item_type", "jlpt_level", "created_at", *COLUMNS)
_SELECT = f"SELECT {', '.join(_WRITTEN)} FROM item_state WHERE item {IN_LIST}"

_FOLLOW_UP_START = COLUMNS.index(_FOLLOW_UP[0])
_MASTERY_START = COLUMNS.index(SKILLS[0])
_DUE_AT_START = COLUMNS.index(_DUE_AT[0])
_SCORE_START = COLUMNS.index(_SCORE[0])
_plain_values = attrgetter(*_PLAIN)
_in_order_of_skills = itemgetter(*SKILLS)


def from_columns(values: Sequence[Any]) -> ItemState:
    """The state in the values of `COLUMNS`."""
    follow_up = None
    if values[_FOLLOW_UP_START] is not None:
        follow_up = FollowUp(*values[_FOLLOW_UP_START:_MASTERY_START])
    arguments: list[Any] = [
        *values[:_FOLLOW_UP_START],
        follow_up,
        _by_skill(values, _MASTERY_START),
        _by_skill(values, _DUE_AT_START),
        _by_skill(values, _SCORE_START),
    ]
    return ItemState(*arguments)


def _by_skill(values: Sequence[Any], start: int) -> dict[Skill, Any]:
    # Written out because every item that is read pays for it three times, and `zip` takes three times as long.
    return {
        "recognition": values[start],
        "recall": values[start + 1],
        "listening": values[start + 2],
        "speaking": values[start + 3],
        "usage": values[start + 4],
    }


def row_of(item: ItemRow, state: ItemState) -> Row:
    values = [item.seq, item.id, item.item_type, item.jlpt_level, item.created_at, *_plain_values(state)]
    values += state.follow_up or [None] * len(_FOLLOW_UP)
    for by_skill in (state.mastery, state.skill_due_at, state.skill_score):
        values += _in_order_of_skills(by_skill)
    return tuple(values)


def stored(txn: Txn, seqs: Sequence[int]) -> set[Row]:
    return set(txn.rows(_SELECT, (as_json(seqs),)))


def replace(txn: Txn, seqs: Sequence[int], rows: Sequence[Row]) -> None:
    """Make these the rows of those items. The triggers that keep the tallies know no UPDATE."""
    txn.conn.execute(f"DELETE FROM item_state WHERE item {IN_LIST}", (as_json(seqs),))
    txn.insert_many("item_state", _WRITTEN, rows)
