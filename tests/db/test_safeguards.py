"""Checks in `db` that no correct caller sets off."""

import os
import sqlite3
import time
from contextlib import closing

import pytest

from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.db import backups, migrate
from japanese_learning_mcp.db.restore import restore
from japanese_learning_mcp.errors import StorageError, UserError
from support import START

STRAY_ROW = ["CREATE TABLE strays (item_id REFERENCES items (id));", "INSERT INTO strays VALUES ('gone');"]


@pytest.fixture
def conn(database):
    """To a file that needed no migration, since migrating sets the connection up once more."""
    migrate.open_database(database, START).close()
    with closing(migrate.open_database(database, START)) as opened:
        yield opened


def test_a_row_cannot_refer_to_a_missing_one(conn):
    create, insert = STRAY_ROW
    conn.execute(create)
    with pytest.raises(sqlite3.IntegrityError):
        conn.execute(insert)


def test_a_migration_that_would_break_references_is_rolled_back(conn, database, tmp_path, monkeypatch):
    script = tmp_path / "later.sql"
    script.write_text("\n".join(STRAY_ROW), encoding="utf-8")
    scripts = [*migrate.migrations(), script]
    monkeypatch.setattr(migrate, "migrations", lambda: scripts)
    before = database.read_bytes()
    with pytest.raises(StorageError, match="would break references"):
        migrate.open_database(database, START)
    assert database.read_bytes() == before


def test_the_live_database_is_not_restored_over_itself(conn, database):
    with pytest.raises(UserError, match="the live database itself"):
        restore(database, database, START)


def test_an_abandoned_draft_is_deleted_but_not_one_that_another_server_may_be_writing(conn, database):
    folder = backups.folder_of(database)
    folder.mkdir()
    fresh = folder / ".fresh.partial"
    fresh.touch()
    abandoned = folder / ".abandoned.partial"
    abandoned.touch()
    long_ago = time.time() - 2 * DAY
    os.utime(abandoned, (long_ago, long_ago))
    backups.rotate(conn, database, "repair", START)
    assert fresh.exists()
    assert not abandoned.exists()
