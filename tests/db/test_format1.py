"""What a learner stored with the first release must open whole in every later one. Never regenerate the fixtures."""

import json
import sqlite3
from contextlib import closing

import pytest

from support import ROOT, Clock, discrepancies, sql, tutor_on

FIXTURES = ROOT / "tests" / "fixtures"
EXPECTED = json.loads((FIXTURES / "format1.expected.json").read_text(encoding="utf-8"))


def within(new, old):
    """`new` cut down to the keys of `old`, since later versions may add some."""
    if isinstance(old, dict):
        return {key: within(new[key], value) for key, value in old.items()}
    if isinstance(old, list):
        return [within(*pair) for pair in zip(new, old, strict=True)]
    return new


def records(path):
    """The lines of a JSONL export, without its header and its closing line."""
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()][1:-1]


def write_format_1_database(path):
    with closing(sqlite3.connect(path)) as conn:
        conn.executescript((FIXTURES / "format1.sql").read_text(encoding="utf-8"))


@pytest.mark.parametrize("stored_as", ["database", "backup", "jsonl"])
def test_format_1_opens_whole(database, tmp_path, cli, stored_as):
    database.parent.mkdir()
    if stored_as == "jsonl":
        cli("import", FIXTURES / "format1.jsonl")
    elif stored_as == "backup":
        write_format_1_database(tmp_path / "backup.db")
        cli("restore", tmp_path / "backup.db")
    else:
        write_format_1_database(database)
    with tutor_on(database, Clock(EXPECTED["now"])) as tutor:
        found = {
            "now": tutor.clock.now,
            "items": {item: tutor.get_item(item_id=item) for item in EXPECTED["items"]},
            "history": tutor.search_history(),
            "profile": tutor.get_briefing()["profile"],
        }
        assert within(found, EXPECTED) == EXPECTED
        assert tutor.found("有る") == ["在る"]
        assert tutor.found("overl") == ["見落とす"]
    assert sql(database, "PRAGMA integrity_check") == [("ok",)]
    assert sql(database, "PRAGMA foreign_key_check") == []
    cli("export", "-o", tmp_path / "now.jsonl")
    old = records(FIXTURES / "format1.jsonl")
    assert within(records(tmp_path / "now.jsonl"), old) == old
    assert discrepancies(database) == []
