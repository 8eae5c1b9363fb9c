"""What was measured, by its place in a table."""

import statistics
from collections import defaultdict
from typing import NamedTuple

from .checkouts import THIS_TREE


class Column(NamedTuple):
    """A size of our memory, the floor or a peer. Only the first kind is measured for each checkout."""

    name: str
    checkout: str = THIS_TREE


class Samples:
    def __init__(self) -> None:
        self.rows: dict[str, dict[Column, list[float]]] = defaultdict(dict)

    def add(self, row: str, column: Column, value: float) -> None:
        self.rows[row].setdefault(column, []).append(value)

    def medians(self, row: str) -> dict[Column, float]:
        return {column: statistics.median(values) for column, values in self.rows[row].items()}
