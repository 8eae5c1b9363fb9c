"""What learners stored with each release, as it is frozen in `fixtures/`. Never regenerate those files."""

import json
import sqlite3
from contextlib import closing

from support import ROOT, Clock, discrepancies, sql, tutor_on

FIXTURES = ROOT / "tests" / "fixtures"
# For each format: a query for a second spelling, and the item that it finds.
_SPELLINGS = {1: ("有る", "在る"), 2: ("見落す", "見落とす")}


def write_database(path, dump):
    """Make the SQLite file that a fixture such as `format1.sql` was dumped from."""
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as conn:
        conn.executescript((FIXTURES / dump).read_text(encoding="utf-8"))


def answers_of(version):
    """What that release's own tools said of its memory, and when."""
    return json.loads((FIXTURES / f"format{version}.expected.json").read_text(encoding="utf-8"))


def within(new, old):
    """`new` cut down to the keys of `old`, since later versions may add some."""
    if isinstance(old, dict):
        return {key: within(new[key], value) for key, value in old.items()}
    if isinstance(old, list):
        return [within(*pair) for pair in zip(new, old, strict=True)]
    return new


def assert_whole(database, version):
    expected = answers_of(version)
    spelling, expression = _SPELLINGS[version]
    with tutor_on(database, Clock(expected["now"])) as tutor:
        found = {
            "now": tutor.clock.now,
            "items": {item: tutor.get_item(item_id=item) for item in expected["items"]},
            "history": tutor.search_history(),
            "profile": tutor.get_briefing()["profile"],
        }
        assert within(found, expected) == expected
        assert tutor.found(spelling) == [expression]
        assert tutor.found("overl") == ["見落とす"]
    assert sql(database, "PRAGMA integrity_check") == [("ok",)]
    assert sql(database, "PRAGMA foreign_key_check") == []
    assert discrepancies(database) == []
