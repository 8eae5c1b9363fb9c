"""The access file. It stands apart from the memory, so that no export, backup or restore leaks or revives a token."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from japanese_learning_mcp.clock import Clock, system_clock
from japanese_learning_mcp.db.connection import DamagedFile, connect, explaining_faults, transaction, unusable

_VERSION = 1
_SET_VERSION = f"PRAGMA user_version = {_VERSION}"
_SCHEMA = (
    """CREATE TABLE pairing_code (
        hash BLOB NOT NULL, expires_at INTEGER NOT NULL, tries_left INTEGER NOT NULL
    )""",
    """CREATE TABLE clients (
        seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, redirect_uris TEXT NOT NULL,
        auth_method TEXT, secret TEXT
    )""",
    # One that `pair --token` made has no client, host or address.
    """CREATE TABLE pairings (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, client TEXT REFERENCES clients (id), host TEXT, address TEXT,
        request TEXT, paired_at INTEGER NOT NULL, used_at INTEGER
    )""",
    """CREATE TABLE tokens (
        hash BLOB PRIMARY KEY, kind TEXT NOT NULL, pairing TEXT NOT NULL REFERENCES pairings (id) ON DELETE CASCADE,
        expires_at INTEGER, spent_at INTEGER
    ) WITHOUT ROWID""",
    "CREATE INDEX tokens_by_pairing ON tokens (pairing)",
    _SET_VERSION,
)


def path_beside(database: Path) -> Path:
    return database.with_name(f"{database.name}.access")


def digest(secret: str) -> bytes:
    """What is stored in place of a token or a code."""
    return hashlib.sha256(secret.encode("utf-8", "replace")).digest()


class AccessFile:
    """Opened afresh for each use, so that revoking, or deleting the file, takes effect at the next request."""

    def __init__(self, database: Path, clock: Clock = system_clock, *, busy_seconds: float | None = None) -> None:
        self.path = path_beside(database)
        self.clock = clock
        self._busy_seconds = busy_seconds

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with explaining_faults(self.path), closing(connect(self.path, self._busy_seconds)) as conn:
                self._prepare(conn)
                with transaction(conn, write=write):
                    yield conn
        except DamagedFile as error:
            raise DamagedFile(f"{error} It holds no study, only who has access: delete it, and pair again.") from error

    def check(self) -> None:
        """Create the file, or raise why it cannot be read and written."""
        with self.transaction(write=True) as conn:
            conn.execute(_SET_VERSION)

    def _prepare(self, conn: sqlite3.Connection) -> None:
        version = _version_of(conn)
        if version > _VERSION:
            raise unusable(self.path, "a newer version of this program wrote it")
        if version == _VERSION:
            return
        with transaction(conn, write=True):
            # Another process may have got here first.
            if _version_of(conn) == 0:
                for statement in _SCHEMA:
                    conn.execute(statement)


def _version_of(conn: sqlite3.Connection) -> int:
    return int(conn.execute("PRAGMA user_version").fetchone()[0])
