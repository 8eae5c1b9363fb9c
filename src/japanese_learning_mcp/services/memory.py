"""The one place where transactions begin and end."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self, TypeVar, cast

from japanese_learning_mcp.clock import MINUTE, Clock, day_end, system_clock
from japanese_learning_mcp.db import backups, migrate
from japanese_learning_mcp.db.connection import explaining_faults, transaction
from japanese_learning_mcp.errors import StorageError
from japanese_learning_mcp.models.results import Receipt
from japanese_learning_mcp.store import text_index
from japanese_learning_mcp.store.txn import Txn

from . import receipts, views
from .receipts import Retry
from .state import derived

T = TypeVar("T")
R = TypeVar("R", bound=Receipt)

_BACKUP_CHECK_SECONDS = 10 * MINUTE


class _Held(NamedTuple):
    conn: sqlite3.Connection
    inode: int | None


class Memory:
    """A learner's database. Safe to share between threads; each call borrows a connection."""

    def __init__(self, path: Path, clock: Clock = system_clock) -> None:
        self.path = path
        self.clock = clock
        self._idle: list[_Held] = []
        # The times during which the daily backup need not be looked for again.
        self._backed_up = range(0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().conn.close()

    def open(self) -> None:
        """Create or upgrade the file now instead of at the first call."""
        with self.connection():
            pass

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """Borrow a connection outside any transaction, for a backup or a VACUUM."""
        with explaining_faults(self.path):
            held = self._borrow()
        try:
            with explaining_faults(self.path):
                yield held.conn
        except StorageError:
            # The next call starts afresh, so that a file which has been mended is picked up.
            held.conn.close()
            raise
        except BaseException:
            self._idle.append(held)
            raise
        self._idle.append(held)

    def _borrow(self) -> _Held:
        # Another thread may take the last one between a test and the pop.
        with suppress(IndexError):
            while True:
                held = self._idle.pop()
                # A connection goes on reading a file that was moved away, so it is checked against the path.
                if held.inode == self._inode():
                    return held
                held.conn.close()
        conn = migrate.open_database(self.path, self.clock())
        try:
            self._rebuild_if_outdated(Txn(conn, self.clock()))
        except BaseException:
            conn.close()
            raise
        return _Held(conn, self._inode())

    def _inode(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except FileNotFoundError:
            return None

    @staticmethod
    def _rebuild_if_outdated(txn: Txn) -> None:
        if derived.is_outdated(txn):
            with transaction(txn.conn, write=True):
                if derived.is_outdated(txn):
                    derived.rebuild(txn)
                    text_index.catch_up(txn)

    @contextmanager
    def transaction(self, operation: str = "", *, write: bool = False, dry_run: bool = False) -> Iterator[Txn]:
        """Commit when the block ends, unless it raises or is a dry run. `operation` names the change in the log."""
        with self.connection() as conn, transaction(conn, write=write):
            migrate.checked_version(conn, self.path)
            txn = Txn(conn, self.clock(), operation)
            yield txn
            if dry_run:
                conn.rollback()
            else:
                text_index.catch_up(txn)

    @contextmanager
    def snapshot(self) -> Iterator[Txn]:
        """A private copy for a long read, during which no server could otherwise commit."""
        # An empty name gives a temporary database that SQLite removes by itself.
        with closing(sqlite3.connect("", isolation_level=None)) as copy:
            with self.transaction() as txn:
                txn.conn.backup(copy)
            yield Txn(copy, txn.now)

    def read(self, work: Callable[[Txn], T]) -> T:
        """Run `work` on one consistent view of the memory."""
        with self.transaction() as txn:
            return work(txn)

    def write(self, operation: str, work: Callable[[Txn], R], retry: Retry | None = None) -> R:
        """Run `work` as one change, and answer once it is on disk."""
        backup_warning = self._daily_backup()
        with self.transaction(operation, write=True) as txn:
            earlier = receipts.earlier_result(txn, retry) if retry else None
            if earlier:
                return cast(R, earlier)
            result = work(txn)
            if txn.change_id:
                result["change_id"] = txn.change_id
            if backup_warning:
                result["warning"] = views.joined([result["warning"], backup_warning])
            if retry:
                receipts.keep_result(txn, retry, result)
            return result

    def back_up_before(self, reason: str) -> Path:
        """Take a backup named for the job that is about to run, and return its path."""
        with self.connection() as conn:
            return backups.rotate(conn, self.path, reason, self.clock())

    def _daily_backup(self) -> str | None:
        """A failed backup must not cost the learner today's work, so it only warns."""
        if self.clock() in self._backed_up:
            return None
        with self.transaction() as txn:
            now, today, zone = txn.now, txn.today, txn.zone
        try:
            with self.connection() as conn:
                backups.ensure_daily(conn, self.path, today)
        except StorageError as error:
            logging.getLogger(__name__).warning("%s", error)
            return f"Saved, but today's automatic backup failed: check free space and {backups.folder_of(self.path)}."
        self._backed_up = range(now, min(day_end(today, zone), now + _BACKUP_CHECK_SECONDS))
        return None
