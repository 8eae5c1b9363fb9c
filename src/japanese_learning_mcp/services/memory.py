"""Where the services' transactions begin and end."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self, TypeVar

from japanese_learning_mcp.clock import Clock, system_clock
from japanese_learning_mcp.db import backups, migrate, recovery
from japanese_learning_mcp.db.connection import DamagedFile, transaction
from japanese_learning_mcp.db.pool import Pool
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.models.results import Receipt
from japanese_learning_mcp.store import text_index
from japanese_learning_mcp.store.txn import Txn

from . import receipts, views
from .backup_watch import BackupWatch
from .receipts import Retry
from .state import derived

T = TypeVar("T")
R = TypeVar("R", bound=Receipt)

# Of processor time. A read that takes no more may keep other servers waiting for it.
_BRIEF_SECONDS = 0.1


class Memory:
    """A learner's database. Safe to share between threads; each call borrows a connection."""

    def __init__(self, path: Path, clock: Clock = system_clock) -> None:
        self.path = path
        self.clock = clock
        self._pool = Pool(path, self._open_file)
        self._backups = BackupWatch(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()

    def open(self) -> None:
        """Create or upgrade the file now instead of at the first call."""
        with self.connection():
            pass

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """Borrow a connection outside any transaction, for a backup or a VACUUM."""
        try:
            with self._pool.connection() as conn:
                yield conn
        except DamagedFile as error:
            raise DamagedFile(f"{error} {recovery.advice_after_damage(self.path)}") from error

    def _open_file(self) -> sqlite3.Connection:
        # It may be another file than last time.
        self._backups = BackupWatch(self.path)
        conn = migrate.open_database(self.path, self.clock())
        try:
            self._rebuild_if_outdated(Txn(conn, self.clock()))
        except BaseException:
            conn.close()
            raise
        return conn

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
        with self.connection() as conn, self._transaction_on(conn, operation, write, dry_run) as txn:
            yield txn

    @contextmanager
    def _transaction_on(self, conn: sqlite3.Connection, operation: str, write: bool, dry_run: bool) -> Iterator[Txn]:
        with transaction(conn, write=write):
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
        """Run `work` on one consistent view of the memory. If it lets go of the file, it may be run twice."""
        began = time.thread_time()
        with self.transaction() as txn:
            lock = _ReadLock(txn.conn)
            txn.on_let_go = lock.let_go
            if not dictionary.is_loaded():
                txn.let_go()
            try:
                result = work(txn)
                if not lock.missed_a_write():
                    return result
            except Exception:
                if not lock.missed_a_write():
                    raise
        is_brief = time.thread_time() - began < _BRIEF_SECONDS
        with self.transaction() if is_brief else self.snapshot() as txn:
            return work(txn)

    def write(
        self,
        operation: str,
        work: Callable[[Txn], R],
        retry: Retry | None = None,
        check_cancelled: Callable[[], None] | None = None,
    ) -> R:
        """Run `work` as one change, and answer once it is on disk. `check_cancelled` raises if nobody waits for it."""
        with self.connection() as conn:
            backup_warning = self._backups.ensure_daily(conn, self.clock())
            loss_warning = self._backups.loss_warning(conn)
            with self._transaction_on(conn, operation, write=True, dry_run=False) as txn:
                result = receipts.once(txn, work, retry)
                if check_cancelled:
                    check_cancelled()
        result["warning"] = views.joined([loss_warning, result["warning"], backup_warning])
        return result

    def loss_warning(self) -> str | None:
        """What to tell the learner, if this file has taken the place of the memory that the backups hold."""
        if not self._backups.may_show_a_loss:
            return None
        with self.connection() as conn:
            return self._backups.loss_warning(conn)

    def back_up_before(self, reason: str) -> Path:
        """Take a backup named for the job that is about to run, and return its path."""
        with self.connection() as conn:
            return backups.rotate(conn, self.path, reason, self.clock())


class _ReadLock:
    """A read transaction's hold on the file, which it can give up early."""

    def __init__(self, conn: sqlite3.Connection) -> None:
        self._conn = conn
        self._version_let_go: int | None = None

    def let_go(self) -> None:
        self._version_let_go = self._data_version()
        self._conn.commit()

    def missed_a_write(self) -> bool:
        """Whether what was read since letting go may come from two states of the memory."""
        return self._version_let_go is not None and self._version_let_go != self._data_version()

    def _data_version(self) -> int:
        return int(self._conn.execute("PRAGMA data_version").fetchall()[0][0])
