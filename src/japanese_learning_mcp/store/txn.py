"""One transaction: its connection, its time, the settings it read, and the change it is making."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property, lru_cache
from itertools import chain, starmap
from typing import Any, TypeVar

from uuid_utils import uuid7

from japanese_learning_mcp import clock

from .rows import Profile
from .tables import PROFILE, R, Table

T = TypeVar("T")
Parameters = Sequence[object]

# Binds a list of any length as one parameter, made with `as_json`.
IN_LIST = "IN (SELECT value FROM json_each(?))"
PROFILE_SEQ = 1

# Enough items to make the cost of a query negligible, and few enough to keep their histories in memory.
_BATCH = 500
_ROWS_PER_INSERT = 100
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


@dataclass
class Txn:
    conn: sqlite3.Connection
    now: int
    operation: str = ""
    change_id: str | None = None
    change_seq: int | None = None
    stale_search_text: set[int] = field(default_factory=set)
    # Set by `Memory.read`, which can do the work again if another server writes meanwhile.
    on_let_go: Callable[[], None] | None = None
    _waiting: list[tuple[str, Mapping[str, object]]] = field(default_factory=list)

    @cached_property
    def profile(self) -> Profile:
        """Read inside each transaction, because another process may have changed it."""
        return self.get(PROFILE, PROFILE_SEQ)

    def forget_profile(self) -> None:
        self.__dict__.pop("profile", None)

    @property
    def zone_name(self) -> str:
        return self.profile.timezone or clock.system_zone_name()

    @property
    def zone(self) -> tzinfo:
        return clock.zone_named(self.zone_name)

    @property
    def today(self) -> str:
        """The study day."""
        return clock.study_day(self.now, self.zone)

    def let_go(self) -> None:
        """Call before computing at length. A read then locks the file only for each statement, so others can write."""
        if self.on_let_go:
            self.on_let_go()
            self.on_let_go = None

    def event_time(self, argument: str, text: str | None, default: int | None = None) -> int:
        """The time that `argument` gives as `text`, else the default, else now."""
        if text:
            return clock.parse_event_time(argument, text, self.zone, self.now)
        return default or self.now

    def change(self) -> int:
        """This transaction's row in the change log, which exists only once something needs it."""
        if self.change_seq is None:
            self.change_id = new_id()
            values = {"id": self.change_id, "operation": self.operation, "made_at": self.now}
            self.change_seq = self.insert("changes", values | {"timezone": self.zone_name})
            while self._waiting:
                self.log_with_change(*self._waiting.pop())
        return self.change_seq

    def log_with_change(self, table: str, values: Mapping[str, object]) -> None:
        """Add a row under this transaction's change, if and when there is one."""
        if self.change_seq is None:
            self._waiting.append((table, values))
        else:
            self.insert(table, {**values, "change": self.change_seq})

    def append(self, table: str, values: Mapping[str, object], *, at: int | None = None) -> int:
        """Add a row of history under this change, and return its seq. An event also gets its time and study day."""
        row = {"id": new_id(), "change": self.change(), **values}
        if at is not None:
            row |= {"at": at, "study_day": clock.study_day(at, self.zone)}
        return self.insert(table, row)

    def insert(self, table: str, values: Mapping[str, object]) -> int:
        """Add a row just as it is given, and return its seq."""
        return self.conn.execute(_insert_sql(table, tuple(values), 1), tuple(values.values())).lastrowid or 0

    def insert_many(self, table: str, columns: tuple[str, ...], rows: Sequence[Parameters]) -> None:
        """SQLite sets up a table's checks and triggers for each statement, so one statement takes many rows."""
        for group in batches(rows, _ROWS_PER_INSERT):
            if len(group) == _ROWS_PER_INSERT:
                self.conn.execute(_insert_sql(table, columns, len(group)), list(chain.from_iterable(group)))
            else:
                self.conn.executemany(_insert_sql(table, columns, 1), group)

    def get(self, table: Table[R], seq: int) -> R:
        """The row with this seq, which must exist."""
        return table.row_type(*self.conn.execute(f"{table.select} WHERE seq = ?", (seq,)).fetchone())

    def select(self, table: Table[R], clauses: str, parameters: Parameters = ()) -> list[R]:
        """Typed rows. `clauses` is the SQL that follows the table's name."""
        return list(self.scan(table, clauses, parameters))

    def scan(self, table: Table[R], clauses: str, parameters: Parameters = ()) -> Iterator[R]:
        """Like `select`, but one row at a time."""
        return starmap(table.row_type, self.conn.execute(f"{table.select} {clauses}", parameters))

    def select_first(self, table: Table[R], clauses: str, parameters: Parameters = ()) -> R | None:
        found = self.select(table, f"{clauses} LIMIT 1", parameters)
        return found[0] if found else None

    def rows(self, sql: str, parameters: Parameters = ()) -> list[tuple[Any, ...]]:
        """Plain tuples, for counts and the like. Unpack them where they are read."""
        return self.conn.execute(sql, parameters).fetchall()

    def first(self, sql: str, parameters: Parameters = ()) -> tuple[Any, ...] | None:
        found = self.rows(f"{sql} LIMIT 1", parameters)
        return found[0] if found else None

    def exists(self, sql: str, parameters: Parameters = ()) -> bool:
        return self.first(sql, parameters) is not None

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        """The first value of each row."""
        return [row[0] for row in self.conn.execute(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first value of the first row, or None if there is no row."""
        found = self.conn.execute(sql, parameters).fetchall()
        return found[0][0] if found else None

    def count(self, sql: str, parameters: Parameters = ()) -> int:
        """A count or sum. With no row, or a sum of none, it is 0."""
        return int(self.value(sql, parameters) or 0)


@lru_cache(maxsize=256)
def _insert_sql(table: str, columns: tuple[str, ...], row_count: int) -> str:
    row = f"({', '.join('?' * len(columns))})"
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES {', '.join([row] * row_count)}"


def batches(things: Sequence[T], size: int = _BATCH) -> Iterator[Sequence[T]]:
    for start in range(0, len(things), size):
        yield things[start : start + size]


def as_json(value: object) -> str:
    """Compact JSON with Japanese left readable."""
    return _ENCODER.encode(value)


def new_id() -> str:
    """A version 7 UUID. They rise with time, so rows saved in the same second keep their order."""
    return str(uuid7())
