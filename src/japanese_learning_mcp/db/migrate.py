"""Recognising our own file, and bringing it to the current format."""

import sqlite3
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.errors import StorageError
from japanese_learning_mcp.files import unused_path
from japanese_learning_mcp.invocation import how_to_upgrade

from . import backups
from .connection import DAMAGED, NOT_A_DATABASE, DamagedFile, connect, transaction, unusable
from .lineage import APPLICATION_ID, application_id, is_ours


@cache
def migrations() -> list[Path]:
    """The scripts in order. The Nth makes format N."""
    return sorted(Path(__file__).with_name("migrations").glob("[0-9]*.sql"))


def latest_version() -> int:
    return len(migrations())


def open_database(path: Path, now: int) -> sqlite3.Connection:
    """Connect, after creating the tables or, with a backup first, upgrading them."""
    conn = connect(path)
    try:
        with transaction(conn, write=False):
            version = stored_version(conn, path)
        if version < latest_version():
            if version:
                _back_up(conn, path, version, now)
            upgrade(conn, path, now)
    except BaseException:
        conn.close()
        raise
    return conn


def _back_up(conn: sqlite3.Connection, path: Path, version: int, now: int) -> None:
    """A backup folder that cannot be used must not lock the learner out of a file that can."""
    try:
        backups.rotate(conn, path, "migration", now)
    except DamagedFile:
        raise
    except (OSError, StorageError):
        backups.copy_to(conn, path, unused_path(path.with_name(f"{path.name}.format-{version}.db")))


def stored_version(conn: sqlite3.Connection, path: Path) -> int:
    """0 for an empty file. Anything that is not ours to change is refused."""
    if is_ours(conn):
        return checked_version(conn, path)
    if application_id(conn) or conn.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise unusable(path, "it is another program's database. Choose a different path")
    # SQLite takes a file of one byte for an empty one.
    if path.stat().st_size == 1:
        raise unusable(path, NOT_A_DATABASE)
    return 0


def checked_version(conn: sqlite3.Connection, path: Path) -> int:
    """The format of a file that is ours. A newer one than we can read is refused."""
    try:
        version: int = conn.execute("SELECT coalesce(max(version), 0) FROM schema_migrations").fetchone()[0]
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:
            raise unusable(path, DAMAGED) from error
        raise
    if version > latest_version():
        raise unusable(
            path,
            f"it was written by a newer version (format {version}; this one reads up to {latest_version()}). "
            f"{how_to_upgrade()}",
        )
    return version


def upgrade(conn: sqlite3.Connection, path: Path, now: int) -> None:
    """Run the migrations that the file lacks, all in one transaction."""
    # SQLite can change a table's constraints only by rebuilding it, which enforced references would prevent.
    conn.execute("PRAGMA foreign_keys = OFF")
    with transaction(conn, write=True):
        # Another server may have done it while this one waited for the lock.
        done = stored_version(conn, path)
        if not done:
            conn.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            conn.execute("CREATE TABLE schema_migrations (version INTEGER PRIMARY KEY, applied_at TEXT NOT NULL)")
        for version, script in enumerate(migrations()[done:], start=done + 1):
            # `executescript` would commit first, and a crash could then leave half a migration.
            for statement in _statements(script.read_text(encoding="utf-8")):
                conn.execute(statement)
            conn.execute("INSERT INTO schema_migrations VALUES (?, ?)", (version, iso(now)))
            if conn.execute("PRAGMA foreign_key_check").fetchall():
                raise unusable(path, f"upgrading it to format {version} would break references between its rows")
    conn.execute("PRAGMA foreign_keys = ON")


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
