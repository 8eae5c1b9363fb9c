"""How many items there are of each kind, which several figures add up in their own ways."""

from typing import NamedTuple

from japanese_learning_mcp.models.terms import JlptLevel, Stage, Status
from japanese_learning_mcp.store.txn import Txn


class Group(NamedTuple):
    status: Status
    level: JlptLevel
    stage: Stage
    is_word: bool
    items: int


def groups(txn: Txn) -> list[Group]:
    """They follow the tally's own order. Grouping it in any other way would sort its thousands of rows."""
    columns = "status, jlpt_level, stage, is_word"
    return list(map(Group._make, txn.rows(f"SELECT {columns}, sum(items) FROM level_tally GROUP BY {columns}")))
