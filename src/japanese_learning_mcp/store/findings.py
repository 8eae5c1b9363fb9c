"""The derived tables that hold any number of rows for an item."""

from collections.abc import Sequence, Set
from typing import Any, NamedTuple

from .txn import IN_LIST, Txn, as_json

# An item's seq, and then the values of the other columns.
Row = tuple[Any, ...]

# As a condition on `mistakes`: it stands, and no later correction of its item has shown the answer to be right.
REAL_MISTAKE = "withdrawn_by IS NULL AND NOT EXISTS (SELECT 1 FROM excused_mistakes WHERE mistake = mistakes.seq)"


class Findings(NamedTuple):
    table: str
    columns: tuple[str, ...]
    # Which of the table's rows are meant.
    where: str = "1"

    def stored(self, txn: Txn, seqs: Sequence[int]) -> set[Row]:
        sql = f"SELECT {', '.join(self.columns)} FROM {self.table} WHERE item {IN_LIST} AND {self.where}"
        return set(txn.rows(sql, (as_json(seqs),)))

    def replace(self, txn: Txn, seqs: Sequence[int], current: Set[Row]) -> None:
        """Make these the rows of those items, writing only the difference."""
        if not current:
            txn.conn.execute(f"DELETE FROM {self.table} WHERE item {IN_LIST} AND {self.where}", (as_json(seqs),))
            return
        before = self.stored(txn, seqs)
        if gone := before - current:
            same = " AND ".join(f"{column} = ?" for column in self.columns)
            txn.conn.executemany(f"DELETE FROM {self.table} WHERE {same}", gone)
        txn.insert_many(self.table, self.columns, list(current - before))


CHECKS = Findings("checks", ("item", "day", "context", "passes", "held"))
EXCUSED_MISTAKES = Findings("excused_mistakes", ("item", "mistake"))
