"""Connections, transactions, and SQLite's failures in a learner's words."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from japanese_learning_mcp.errors import StorageError
from japanese_learning_mcp.files import create_private

BUSY_SECONDS = 30
# Past its page cache a write starts changing the file, and from then on readers have to wait. Only what is used is taken.
_WRITE_CACHE_KIB = 512_000
_USUAL_CACHE_KIB = 2_000

_FULL = "the disk is full. Free some space and try again"
_READ_ONLY = "the file or its folder is read-only, or permission is denied. Make them writable, or choose another path"
DAMAGED = "the file is damaged"
NOT_A_DATABASE = "the file is damaged, or is not a database"
BUSY = "the database is busy: another program is holding it. Try again in a moment"
_SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: "a disk I/O error; the disk may be full, over a quota or disconnected",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_READONLY_DBMOVED: "the file was moved or replaced while it was open. Try again",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened: the path is a folder, or is read-only, or permission is denied",
    sqlite3.SQLITE_NOTADB: NOT_A_DATABASE,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_BUSY: BUSY,
}
_SYSTEM_CAUSES = {errno.ENOSPC: _FULL, errno.EACCES: _READ_ONLY, errno.EPERM: _READ_ONLY, errno.EROFS: _READ_ONLY}


class DamagedFile(StorageError):
    """The contents cannot be read, so only a backup helps."""


def unusable(path: Path, cause: str) -> StorageError:
    """The error to raise for a file that cannot be used. `cause` has no final full stop."""
    kind = DamagedFile if cause.startswith(DAMAGED) else StorageError
    return kind(f"Cannot use {path}: {cause}. Nothing was changed.")


def primary_code(error: BaseException) -> int:
    """SQLite's result code without its detail, such as SQLITE_IOERR for SQLITE_IOERR_WRITE. 0 for any other error."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def explaining_faults(path: Path) -> Iterator[None]:
    """Turn the failures of a disk or a file into `StorageError`. A fault in our own SQL passes through."""
    try:
        yield
    except sqlite3.Error as error:
        extended_code = getattr(error, "sqlite_errorcode", 0)
        cause = _SQLITE_CAUSES.get(extended_code) or _SQLITE_CAUSES.get(primary_code(error))
        if cause:
            raise unusable(path, cause) from error
        raise
    except OSError as error:
        raise unusable(path, _SYSTEM_CAUSES.get(error.errno or 0, str(error))) from error


def connect(path: Path, busy_seconds: float | None = None) -> sqlite3.Connection:
    """Open `path`, creating it private to this user if it is missing."""
    if not path.exists():
        with suppress(FileExistsError):
            create_private(path)
    conn = sqlite3.connect(
        path, timeout=busy_seconds or BUSY_SECONDS, isolation_level=None, check_same_thread=False, cached_statements=512
    )
    try:
        # The default rollback journal stays: the one file is then the whole memory, and safe with many writers.
        conn.execute("PRAGMA synchronous = EXTRA")
        conn.execute("PRAGMA fullfsync = ON")
        conn.execute("PRAGMA foreign_keys = ON")
        conn.execute("PRAGMA secure_delete = ON")
    except BaseException:
        conn.close()
        raise
    return conn


def connect_read_only(path: Path) -> sqlite3.Connection:
    uri = path.absolute().as_uri()
    if not uri.startswith("file:///"):
        # A network share's name has to stay in the path part of the URI, because SQLite refuses a host.
        uri = uri.replace("file://", "file:////", 1)
    return sqlite3.connect(uri + "?mode=ro", timeout=BUSY_SECONDS, isolation_level=None, uri=True)


@contextmanager
def transaction(conn: sqlite3.Connection, *, write: bool) -> Iterator[None]:
    """Commit if the block succeeds, and otherwise roll back."""
    # A writer takes its lock first: SQLite does not wait when a reader tries to become one.
    conn.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        if write:
            conn.execute(f"PRAGMA cache_size = -{_WRITE_CACHE_KIB}")
        yield
        if write:
            conn.execute(f"PRAGMA cache_size = -{_USUAL_CACHE_KIB}")
        conn.commit()
    except BaseException:
        # Unlike SQL's ROLLBACK, this is silent when a full disk has already ended the transaction.
        conn.rollback()
        raise
