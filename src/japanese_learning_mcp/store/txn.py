"""One transaction: its connection, its time, the settings it read, and the change it is making."""

import json
import random
import sqlite3
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property
from typing import Any

from japanese_learning_mcp import clock

Row = sqlite3.Row
Parameters = Sequence[object] | Mapping[str, object]

PROFILE_DEFAULTS: dict[str, Any] = {"scheduler": "fixed", "desired_retention": 0.9, "new_per_day": 10}
# Binds a list of any length as one parameter, made with `as_json`.
IN_LIST = "IN (SELECT value FROM json_each(?))"

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_id_lock = threading.Lock()
_last_id_stamp = 0
# Ids must be unique, not secret, and asking the system for each one slows an import.
_id_noise = random.Random()


@dataclass
class Txn:
    conn: sqlite3.Connection
    now: int
    operation: str = ""
    change_id: str | None = None
    change_seq: int | None = None
    stale_search_text: set[int] = field(default_factory=set)
    _waiting: list[tuple[str, Mapping[str, object]]] = field(default_factory=list)

    @cached_property
    def profile(self) -> dict[str, Any]:
        """Read inside each transaction, because another process may have changed it."""
        stored = dict(self.conn.execute("SELECT * FROM profile").fetchone())
        return stored | {name: value for name, value in PROFILE_DEFAULTS.items() if stored[name] is None}

    def forget_profile(self) -> None:
        self.__dict__.pop("profile", None)

    @property
    def zone_name(self) -> str:
        return self.profile["timezone"] or clock.system_zone_name()

    @property
    def zone(self) -> tzinfo:
        return clock.zone_named(self.zone_name)

    @property
    def today(self) -> str:
        return clock.study_day(self.now, self.zone)

    def event_time(self, argument: str, text: str | None, default: int | None = None) -> int:
        return clock.parse_event_time(argument, text, self.zone, self.now) if text else default or self.now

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
        """Add a row of history under this change. An event also gets its time and its study day."""
        dated = {} if at is None else {"at": at, "study_day": clock.study_day(at, self.zone)}
        return self.insert(table, {"id": new_id(), "change": self.change(), **values, **dated})

    def insert(self, table: str, values: Mapping[str, object]) -> int:
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return self.conn.execute(sql, tuple(values.values())).lastrowid or 0

    def row(self, table: str, seq: int) -> Row:
        found: Row = self.conn.execute(f"SELECT * FROM {table} WHERE seq = ?", (seq,)).fetchone()
        return found

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        return self.conn.execute(sql, parameters).fetchall()

    def first(self, sql: str, parameters: Parameters = ()) -> Row | None:
        return next(iter(self.rows(f"{sql} LIMIT 1", parameters)), None)

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.conn.execute(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        rows = self.conn.execute(sql, parameters).fetchall()
        return rows[0][0] if rows else None


def as_json(value: object) -> str:
    return _ENCODER.encode(value)


def json_list(stored: str | None) -> list[str]:
    return list(json.loads(stored)) if stored else []


def joined(parts: Iterable[str | None]) -> str | None:
    return " ".join(dict.fromkeys(filter(None, parts))) or None


def new_id() -> str:
    """A version 7 UUID. They rise with time, so rows saved in the same second keep their order."""
    global _last_id_stamp
    with _id_lock:
        stamp = _last_id_stamp = max(_last_id_stamp + 1, time.time_ns() // 1_000_000 << 12)
    digits = f"{stamp >> 12:012x}7{stamp & 0xFFF:03x}{0b10 << 62 | _id_noise.getrandbits(62):016x}"
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"
