"""Connections kept between calls, and dropped once the file is no longer as they left it."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.errors import StorageError

from .connection import explaining_faults

# File times move in steps of up to 16 ms, so two changes this close can leave the same stamp.
_TIME_STEP_NS = 20_000_000


class _Stamp(NamedTuple):
    """SQLite's own test for a changed file is a counter, which two backups can have alike."""

    inode: int
    size: int
    modified_ns: int
    changed_ns: int

    def is_fresh(self) -> bool:
        return 0 <= time.time_ns() - max(self.modified_ns, self.changed_ns) < _TIME_STEP_NS


class _Held(NamedTuple):
    conn: sqlite3.Connection
    # None if the connection must not be used again.
    stamp: _Stamp | None


class Pool:
    """Safe to share between threads. A kept connection would go on reading, and then corrupt, a replaced file."""

    def __init__(self, path: Path, open_file: Callable[[], sqlite3.Connection]) -> None:
        self._path = path
        self._open_file = open_file
        self._idle: list[_Held] = []
        # While one thread upgrades the file, the others wait for it instead of giving up as busy.
        self._opening = threading.Lock()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().conn.close()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        with explaining_faults(self._path):
            held = self._borrow()
        rows_changed = held.conn.total_changes
        try:
            with explaining_faults(self._path):
                yield held.conn
        except StorageError:
            # The next call starts afresh, so that a file which has been mended is picked up.
            held.conn.close()
            raise
        except BaseException:
            self._idle.append(held)
            raise
        if held.conn.total_changes != rows_changed:
            held = _Held(held.conn, self._stamp())
        self._idle.append(held)

    def _borrow(self) -> _Held:
        stamp = self._stamp()
        # Another thread may take the last one between a test and the pop.
        with suppress(IndexError):
            while True:
                held = self._idle.pop()
                if stamp and held.stamp == stamp:
                    return held
                held.conn.close()
        if stamp and stamp.is_fresh():
            stamp = None
        with self._opening:
            return _Held(self._open_file(), stamp)

    def _stamp(self) -> _Stamp | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
