"""What a learner stored with the first release must open whole in every later one. Never regenerate the fixtures."""

import json
import sqlite3
from contextlib import closing

import pytest

from japanese_learning_mcp.db import backups
from support import ROOT, Clock, discrepancies, tutor_on

FIXTURES = ROOT / "tests" / "fixtures"
EXPECTED = json.loads((FIXTURES / "format1.expected.json").read_text(encoding="utf-8"))


def within(new, old):
    """`new` cut down to the keys of `old`, since later versions may add some."""
    if isinstance(old, dict):
        return {key: within(new[key], value) for key, value in old.items()}
    return [within(*pair) for pair in zip(new, old, strict=True)] if isinstance(old, list) else new


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()][1:-1]


@pytest.mark.parametrize("stored_as", ["database", "backup", "jsonl"])
def test_format_1_opens_whole(database, tmp_path, cli, stored_as):
    database.parent.mkdir()
    if stored_as == "jsonl":
        cli("import", FIXTURES / "format1.jsonl")
    else:
        path = database if stored_as == "database" else tmp_path / "backup.db"
        with closing(sqlite3.connect(path)) as conn:
            conn.executescript((FIXTURES / "format1.sql").read_text(encoding="utf-8"))
        if stored_as == "backup":
            cli("restore", path)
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
        assert tutor.memory.read(lambda txn: backups.find_damage(txn.conn)) is None
    cli("export", "-o", tmp_path / "now.jsonl")
    old = records(FIXTURES / "format1.jsonl")
    assert within(records(tmp_path / "now.jsonl"), old) == old
    assert discrepancies(database) == []
