"""The study days that a figure covers."""

from typing import NamedTuple

from japanese_learning_mcp.clock import add_days
from japanese_learning_mcp.store.txn import Txn

# A row in any of these makes its day a day of study.
STUDY_TABLES = ("reviews", "mistakes", "retries", "sessions")


class Period(NamedTuple):
    """As the parameters of `BETWEEN ? AND ?`."""

    first_day: str
    last_day: str


def last_days(txn: Txn, days: int) -> Period:
    """After a flight west the learner may have studied tomorrow. Any later day comes from a wrong clock."""
    return Period(add_days(txn.today, 1 - days), add_days(txn.today, 1))


def last_study_day(txn: Txn) -> str | None:
    return max(_in_each_table(txn, "max", "study_day <= ?", last_days(txn, 1).last_day), default=None)


def first_study_day(txn: Txn, after: str = "") -> str | None:
    return min(_in_each_table(txn, "min", "study_day > ?", after), default=None)


def _in_each_table(txn: Txn, extreme: str, where: str, bound: str) -> list[str]:
    days = []
    for table in STUDY_TABLES:
        days += txn.column(f"SELECT {extreme}(study_day) FROM {table} WHERE withdrawn_by IS NULL AND {where}", (bound,))
    return list(filter(None, days))
