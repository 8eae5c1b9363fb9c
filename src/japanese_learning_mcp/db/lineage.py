"""Whose copy a file is, and whether a memory holds all of it.

The change log only grows, and its ids are unique. So a memory is known by its first change, and holds all of a copy if
it holds that copy's last change. Both are true of a file in any format.
"""

import sqlite3
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from .connection import connect_read_only

APPLICATION_ID = int.from_bytes(b"JLMC")


class Logged(NamedTuple):
    """A row of the change log."""

    seq: int
    id: str
    made_at: int


class Copy(NamedTuple):
    """A database file of ours. `first` and `last` are None if nothing had been saved yet."""

    path: Path
    # Tells it from an earlier file of the same name.
    written_ns: int
    format: int
    # When the original was made, which is all that tells whose an empty copy is.
    begun_at: str
    first: Logged | None
    last: Logged | None

    @property
    def last_id(self) -> str | None:
        return self.last.id if self.last else None

    @property
    def change_count(self) -> int:
        return self.last.seq if self.last else 0


def application_id(conn: sqlite3.Connection) -> int:
    return int(conn.execute("PRAGMA application_id").fetchone()[0])


def is_ours(conn: sqlite3.Connection) -> bool:
    """Whether the file carries this program's application id."""
    return application_id(conn) == APPLICATION_ID


def first_change(conn: sqlite3.Connection) -> Logged | None:
    return _change_at_end(conn, "ASC")


def last_change(conn: sqlite3.Connection) -> Logged | None:
    return _change_at_end(conn, "DESC")


def holds_all_of(conn: sqlite3.Connection, copy: Copy) -> bool:
    """Whether the memory behind `conn` has every change that the copy has."""
    if copy.last is None:
        return True
    return bool(conn.execute("SELECT 1 FROM changes WHERE id = ?", (copy.last.id,)).fetchall())


def descends_from(conn: sqlite3.Connection, copy: Copy) -> bool:
    """Whether the copy is an earlier state of the memory behind `conn`."""
    if copy.last is None:
        return copy.begun_at == _begun_at(conn)
    return holds_all_of(conn, copy)


def read_copy(path: Path) -> Copy | None:
    """None for a file that is missing, unreadable or not ours."""
    try:
        status = path.stat()
        return _read_copy(path, status.st_mtime_ns, status.st_ino, status.st_size)
    except (OSError, sqlite3.Error):
        return None


@lru_cache(maxsize=256)
def _read_copy(path: Path, written_ns: int, *_rest_of_cache_key: int) -> Copy | None:
    with closing(connect_read_only(path)) as conn:
        if not is_ours(conn):
            return None
        [(version,)] = conn.execute("SELECT max(version) FROM schema_migrations")
        return Copy(path, written_ns, version, _begun_at(conn), first_change(conn), last_change(conn))


def _begun_at(conn: sqlite3.Connection) -> str:
    return str(conn.execute("SELECT min(applied_at) FROM schema_migrations WHERE version = 1").fetchall()[0][0])


def _change_at_end(conn: sqlite3.Connection, order: str) -> Logged | None:
    rows = conn.execute(f"SELECT seq, id, made_at FROM changes ORDER BY seq {order} LIMIT 1").fetchall()
    return Logged(*rows[0]) if rows else None
