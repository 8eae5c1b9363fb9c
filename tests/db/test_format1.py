"""Upgrading a memory of the first release, while servers die, wait or still run the old version."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from japanese_learning_mcp.db import backups
from released import assert_whole, write_database
from support import ROOT, Process, dying_server, sql, stored_items, vocabulary

FIRST_RELEASE = "26e1b0c"


@pytest.mark.parametrize(
    "statement",
    ["VACUUM INTO", "CREATE TABLE given_up", "INSERT INTO schema_migrations", "PRAGMA user_version ="],
)
def test_a_kill_during_the_upgrade_loses_nothing(database, statement):
    write_database(database, "format1.sql")
    with dying_server(database, statement) as dying:
        pass
    assert dying.process.returncode == 9
    assert_whole(database, 1)
    copy = backups.copies_of(database, "migration")[0]
    assert sql(copy, "SELECT max(version) FROM schema_migrations") == [(1,)]


def test_a_server_answers_its_handshake_while_the_upgrade_is_held_up(database):
    write_database(database, "format1.sql")
    with closing(sqlite3.connect(database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with Process(database) as server:
            server.greet()
            other.rollback()
            assert server.found("overl") == ["見落とす"]
    assert (server.log, server.process.returncode) == ("", 0)


def test_a_running_server_of_the_first_release_refuses_the_upgraded_file_and_writes_nothing(database, tmp_path):
    archive = tmp_path / "release.zip"
    command = ["git", "archive", "-o", archive, FIRST_RELEASE, "src"]
    if not shutil.which("git") or subprocess.run(command, cwd=ROOT, capture_output=True).returncode:
        pytest.skip("the first release is not in this checkout's history")
    shutil.unpack_archive(archive, tmp_path / "release")
    with Process(database, PYTHONPATH=str(tmp_path / "release" / "src")) as released:
        released.save("橋")
        assert sql(database, "SELECT max(version) FROM schema_migrations") == [(1,)]
        assert stored_items(database, "expression") == [("橋",)]
        before = database.read_bytes()
        assert "newer version" in released.refusal("upsert_item", **vocabulary("箸"))
        assert "newer version" in released.refusal("search_items", query="橋")
    assert database.read_bytes() == before
