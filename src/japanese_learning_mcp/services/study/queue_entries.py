"""What a row of the queue shows of an item, which is a quarter of its columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from japanese_learning_mcp.models.terms import FollowUpReason, Skill
from japanese_learning_mcp.services.views import Wording
from japanese_learning_mcp.store.rows import FollowUp
from japanese_learning_mcp.store.tables import Table
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

_FROM_STATE = ("next_skill", "last_score", *(f"follow_up_{name}" for name in FollowUp._fields))


@dataclass(slots=True)
class QueueEntry(Wording):
    # Its date in the queue that lists it.
    due_at: int | None
    next_skill: Skill
    last_score: int | None
    follow_up_at: int | None
    follow_up_reason: FollowUpReason
    follow_up_skill: Skill
    follow_up_mistake: int | None

    @property
    def follow_up(self) -> FollowUp | None:
        if self.follow_up_at is None:
            return None
        return FollowUp(self.follow_up_at, self.follow_up_reason, self.follow_up_skill, self.follow_up_mistake)


def load(txn: Txn, seqs: Sequence[int], due_column: str) -> list[QueueEntry]:
    """In the order asked for."""
    if not seqs:
        return []
    clauses = f"JOIN item_state s ON s.item = items.seq WHERE seq {IN_LIST}"
    by_seq = {entry.seq: entry for entry in txn.scan(_table(due_column), clauses, (as_json(seqs),))}
    return [by_seq[seq] for seq in seqs]


@cache
def _table(due_column: str) -> Table[QueueEntry]:
    return Table("items", QueueEntry, {"due_at": due_column, **{name: f"s.{name}" for name in _FROM_STATE}})
