"""What was measured, by its place in a table."""

import statistics
from collections import defaultdict
from typing import NamedTuple


class Column(NamedTuple):
    """Who was measured, such as a checkout, the floor or a peer, and how many items it held if that varies."""

    name: str
    items: int | None = None


class Samples:
    def __init__(self) -> None:
        self.rows: dict[str, dict[Column, list[float]]] = defaultdict(dict)

    def add(self, row: str, column: Column, value: float) -> None:
        self.rows[row].setdefault(column, []).append(value)

    def medians(self, row: str) -> dict[Column, float]:
        return {column: statistics.median(values) for column, values in self.rows[row].items()}
