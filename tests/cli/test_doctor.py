import sqlite3
from contextlib import closing

import pytest

from japanese_learning_mcp import config
from support import Refused


def test_only_a_database_that_is_not_the_one_in_use_is_a_second_one(cli, tmp_path, monkeypatch):
    # A checkout's own default may hold a developer's memory.
    monkeypatch.setattr(config, "default_database_paths", list)
    cli("setup", "cursor")
    other = tmp_path / "other.db"
    monkeypatch.setenv(config.DB_VARIABLE, str(other))
    cli("setup", "gemini")
    [warning] = [check for check in cli("doctor")["checks"] if check["name"] == "second database"]
    assert "the one that Cursor uses" in warning["detail"]


def test_a_row_that_lost_its_item_is_damage(cli, database):
    cli("profile")
    with closing(sqlite3.connect(database)) as conn, conn:
        conn.execute("CREATE TABLE strays (item_id REFERENCES items (id))")
        conn.execute("INSERT INTO strays VALUES ('gone')")
    with pytest.raises(Refused, match="a row of strays refers to a missing row of items"):
        cli("doctor")
