"""Importing again puts right a memory that the first release filled."""

import sqlite3
from contextlib import closing

import pytest

from benchmarks.anki_files import (
    AGAIN,
    GOOD,
    add_first_scheduler_log,
    add_word,
    answer,
    export_package,
    lend,
    make_mature,
)
from japanese_learning_mcp.clock import DAY, iso, system_clock
from japanese_learning_mcp.importers.parsed import AnkiReview, Options
from japanese_learning_mcp.importers.reading import read_files
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.transfer import entries
from support import discrepancies, sql, stored_items, tutor_on

IN_2013 = 1_370_000_000_000
SCORE_BY_BUTTON = {1: 1, 2: 3, 3: 4, 4: 5}


@pytest.fixture
def package(anki, tmp_path):
    reset, moved, previewed, old, only_previewed, only_dated = [add_word(anki, word)[0] for word in "橋箸端川山海"]
    make_mature(anki, reset, moved, previewed)
    add_first_scheduler_log(anki, old, IN_2013)
    # In the same second as an answer that is mended.
    anki.db.execute("INSERT INTO revlog VALUES (?, ?, -1, 1, -60, -600, 0, 4000, 0)", IN_2013 + 60_001, old)
    anki.sched.schedule_cards_as_new([reset])
    anki.sched.set_due_date([moved, old, only_dated], "3")
    lend(anki, [previewed, only_previewed], reschedule=False)
    answer(anki, previewed, AGAIN)
    answer(anki, only_previewed, GOOD)
    return export_package(anki, tmp_path / "deck.apkg")


@pytest.fixture
def import_as_first_release(anki, package, database):
    """That stored every answer by its button, and nothing else. Return the change."""

    def save(status=None):
        parsed = read_files([package], Options())
        for entry, card in zip(parsed.entries, sorted(anki.find_cards("")), strict=True):
            entry.reviews = []
            entry.resets = []
            entry.dates = []
            for anki_id, button, interval in anki.db.all(
                "SELECT id, ease, ivl FROM revlog WHERE cid = ? AND ease", card
            ):
                seconds = -interval if interval < 0 else interval * DAY
                entry.reviews.append(AnkiReview(anki_id, card, "recognition", SCORE_BY_BUTTON[button], seconds, 4000))
        with Memory(database) as memory, memory.transaction("import", write=True) as txn:
            return entries.save_entries(txn, parsed, entries.Overrides(status))["change_id"]

    return save


def state(database):
    """All that is derived, without ids and times of entry, and the reviews in order."""
    assert discrepancies(database) == []
    with closing(sqlite3.connect(database)) as conn:
        conn.row_factory = sqlite3.Row
        items = [dict(row, id=None, created_at=None) for row in conn.execute("SELECT * FROM item_state ORDER BY item")]
    reviews = "SELECT item, anki_id, score, study_day FROM reviews WHERE withdrawn_by IS NULL ORDER BY item, at, seq"
    return items, sql(database, reviews)


def test_it_gives_the_state_of_a_first_import_and_says_what_it_mended(
    import_as_first_release, package, cli, database, tmp_path, monkeypatch
):
    import_as_first_release()
    report = cli("import", package)
    assert report["mended"] == {"previews": 2, "scores": 3, "dates": 4, "resets": 1}
    assert (report["created"], report["reviews"]) == (0, 0)
    assert report["warnings"][0].startswith("Mended from Anki's records: previews no longer counted as reviews: 2;")
    assert "change_id" not in cli("import", package)
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_DB", str(tmp_path / "fresh.db"))
    cli("import", package)
    assert state(database) == state(tmp_path / "fresh.db")


def test_undoing_it_brings_back_the_same_rows(import_as_first_release, package, cli, database):
    import_as_first_release()
    tables = ("SELECT * FROM reviews WHERE withdrawn_by IS NULL", "SELECT * FROM items", "SELECT * FROM item_state")
    before = [sql(database, table) for table in tables]
    cli("undo", cli("import", package)["change_id"])
    assert [sql(database, table) for table in tables] == before


def test_undoing_the_first_import_takes_its_mended_reviews_for_good(import_as_first_release, package, cli, database):
    first = import_as_first_release()
    second = cli("import", package)["change_id"]
    for change in (first, second):
        cli("undo", change)
        assert sql(database, "SELECT * FROM reviews WHERE withdrawn_by IS NULL") == []
    assert discrepancies(database) == []


def test_it_leaves_what_the_learner_chose_or_did_since(import_as_first_release, package, cli, database):
    import_as_first_release("backlog")
    with tutor_on(database, system_clock) as tutor:
        here = tutor.review("箸", 5, reviewed_at=iso(system_clock() + 60))["next_due_at"]
        tutor.save("山", status="learning")
    cli("import", package)
    statuses = dict(stored_items(database, "expression", "status"))
    assert (statuses["川"], statuses["山"]) == ("backlog", "learning")
    assert ("箸", here) in stored_items(database, "expression", "next_due_at")
