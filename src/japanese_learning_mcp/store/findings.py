"""The derived tables in which replay leaves any number of rows for an item."""

from collections.abc import Set
from typing import NamedTuple

from .txn import Txn

Row = tuple[object, ...]

# As a condition on `mistakes`: it stands, and no later correction of its item has shown the answer to be right.
REAL_MISTAKE = "withdrawn_by IS NULL AND NOT EXISTS (SELECT 1 FROM excused_mistakes WHERE mistake = mistakes.seq)"


class Findings(NamedTuple):
    table: str
    # Those that follow `item`.
    columns: tuple[str, ...]

    def stored(self, txn: Txn, seq: int) -> set[Row]:
        return set(txn.rows(f"SELECT {', '.join(self.columns)} FROM {self.table} WHERE item = ?", (seq,)))

    def replace(self, txn: Txn, seq: int, current: Set[Row]) -> None:
        """Make these an item's rows, writing only the difference."""
        before = self.stored(txn, seq)
        if before == current:
            return
        same = " AND ".join(f"{column} = ?" for column in self.columns)
        gone = [(seq, *row) for row in before - current]
        new = [(seq, *row) for row in current - before]
        txn.conn.executemany(f"DELETE FROM {self.table} WHERE item = ? AND {same}", gone)
        txn.conn.executemany(f"INSERT INTO {self.table} VALUES (?{', ?' * len(self.columns)})", new)


CHECKS = Findings("checks", ("day", "context", "passes", "held"))
EXCUSED_MISTAKES = Findings("excused_mistakes", ("mistake",))
