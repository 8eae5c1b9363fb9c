"""The study days that a figure covers."""

from typing import NamedTuple

from japanese_learning_mcp.clock import add_days
from japanese_learning_mcp.store.txn import Txn


class Period(NamedTuple):
    """As the parameters of `BETWEEN ? AND ?`."""

    first_day: str
    last_day: str


def last_days(txn: Txn, days: int) -> Period:
    """After a flight west the learner may have studied tomorrow. Any later day comes from a wrong clock."""
    return Period(add_days(txn.today, 1 - days), add_days(txn.today, 1))
