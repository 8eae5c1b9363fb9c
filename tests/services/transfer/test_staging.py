"""An import that makes its new items ahead of the lock gives what saving its rows one by one would."""

import sqlite3
from contextlib import closing
from datetime import UTC
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from japanese_learning_mcp.clock import DAY, study_day, zone_named
from japanese_learning_mcp.importers.built_in import read_lists
from japanese_learning_mcp.importers.parsed import AnkiDate, AnkiDue, AnkiReset, AnkiReview, Entry, Parsed
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.transfer import staging
from japanese_learning_mcp.services.transfer.entries import save_entries
from japanese_learning_mcp.services.transfer.new_items import Overrides
from japanese_learning_mcp.store.history_tables import BY_NAME
from support import Clock, discrepancies_of, sql, stored_items

NOW = Clock()()
ROWS = st.lists(
    st.fixed_dictionaries(
        {
            "word": st.sampled_from(["本", "～本", "～本（接尾）", "上手", "橋", "はし", "在る", "有る"]),
            "reading": st.sampled_from(["", "ほん", "もと"]),
            "spellings": st.sampled_from([[], [], ["有る"]]),
            "card": st.integers(0, 3),
            "status": st.sampled_from([None, None, "mastered"]),
        }
    ),
    max_size=7,
)


def entry(word, reading="", spellings=(), card=0, status=None):
    fields = {"meaning_en": f'the "{word}"'} | ({"reading": reading} if reading else {})
    made = Entry("deck", 1, word, "vocabulary", "deck", fields, list(spellings), [f"t{card}"], status=status)
    made.example = f"{word}が{card}つある。"
    if card:
        at = NOW - 9 * DAY + card
        made.reviews = [AnkiReview((at + day * DAY) * 1000, card, "recall", 4, DAY, 900) for day in (0, 2, 99)]
        made.resets = [AnkiReset((at + DAY) * 1000, card, "recall", at + DAY)]
        made.dates = [AnkiDate(0, card, card, "recall", AnkiDue(NOW + DAY), False, NOW - DAY, NOW - DAY, NOW * 1000)]
        made.cards_in_file = range(4)
    return made


def save(memory, parsed, annex=None, meanwhile=None):
    staged = staging.stage(memory, parsed, Overrides(), annex, tick=int) if annex else None
    if meanwhile:
        meanwhile()
    with memory.transaction("import", write=True) as txn:
        report = save_entries(txn, parsed, Overrides(), staged)
    memory.close()
    return report


def contents(memory):
    """Every row of history, with items named by their order instead of their seq."""
    with closing(sqlite3.connect(memory.path)) as conn:
        conn.row_factory = sqlite3.Row
        order = {row["seq"]: rank for rank, row in enumerate(conn.execute("SELECT seq FROM items ORDER BY id"))}
        assert list(order) == sorted(order)
        found = {}
        for table in BY_NAME:
            rows = [dict(row) for row in conn.execute(f"SELECT * FROM {table} ORDER BY seq")]
            for row in rows:
                seq = row.pop("seq")
                row.pop("id", None)
                owner = row.pop("item", None) or row.pop("target_seq", None) or (seq if table == "items" else None)
                row["owner"] = order.get(owner, -1)
            found[table] = sorted(rows, key=lambda row: row["owner"])
        return found


def both_ways(folder, *readers):
    results = []
    for is_staged in (False, True):
        with Memory(folder / f"{is_staged}.db", Clock()) as memory:
            reports = []
            for number, read in enumerate(readers):
                report = save(memory, read(), folder / f"annex{number}" if is_staged else None)
                reports.append(report | {"change_id": bool(report["change_id"]), "skipped": len(report["skipped"])})
            assert discrepancies_of(memory) == []
            results.append((reports, contents(memory)))
    return results


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(first=ROWS, second=ROWS)
def test_any_two_files_give_the_same_memory_and_reports(tmp_path_factory, first, second):
    one_by_one, staged = both_ways(
        tmp_path_factory.mktemp("staging"),
        lambda: Parsed([entry(**row) for row in first]),
        lambda: Parsed([entry(**row) for row in second]),
    )
    assert staged == one_by_one


def test_a_built_in_list_still_finds_the_learners_other_spellings(tmp_path):
    one_by_one, staged = both_ways(
        tmp_path,
        lambda: Parsed([entry("子ども", "こども"), entry("～本", "ほん"), entry("山")]),
        lambda: read_lists(["n5-words", "n5-kanji"]),
    )
    assert staged == one_by_one
    assert not {"子ども", "子供"} <= {item["expression"] for item in staged[1]["items"]}


@pytest.fixture
def importer(database, clock):
    with Memory(database, clock) as memory:
        yield memory


def test_another_server_writes_while_the_items_are_made(tutor, importer, tmp_path):
    words = iter(["山", "川"])
    parsed = Parsed([entry("橋"), entry("箸")])
    staged = staging.stage(importer, parsed, Overrides(), tmp_path / "annex", tick=lambda: tutor.save(next(words)))
    with importer.transaction("import", write=True) as txn:
        assert save_entries(txn, parsed, Overrides(), staged)["created"] == 2
    assert [item["expression"] for item in tutor.search_items(query="the")["items"]] == ["橋", "箸"]
    assert len(stored_items(importer.path, "expression")) == 4


def test_a_word_that_was_saved_meanwhile_is_not_doubled(tutor, importer, tmp_path):
    parsed = Parsed([entry("橋", "はし", card=1), entry("箸", card=2)])
    report = save(importer, parsed, tmp_path / "annex", lambda: tutor.save("橋", meaning_zh="桥"))
    assert (report["created"], report["updated"], report["reviews"]) == (1, 1, 4)
    [bridge] = tutor.search_items(query="橋")["items"]
    assert (bridge["reading"], tutor.get_item(item_id="橋")["item"]["meaning_zh"]) == ("はし", "桥")


def test_a_setting_that_changed_meanwhile_holds_for_the_new_items(tutor, importer, tmp_path):
    parsed = Parsed([entry("橋", card=1)])
    save(importer, parsed, tmp_path / "annex", lambda: tutor.update_profile(external_sources=["deck"]))
    assert tutor.get_due_reviews(include_not_due=True)["items"] == []


def test_a_note_that_was_imported_and_corrected_meanwhile_is_not_doubled(tutor, importer, tmp_path):
    def import_and_correct():
        save(tutor.memory, Parsed([entry("箸", card=1)]))
        tutor.upsert_item(item_id="箸", item_type="vocabulary", expression="橋")

    report = save(importer, Parsed([entry("箸", card=1)]), tmp_path / "annex", import_and_correct)
    assert (report["created"], report["reviews"]) == (0, 0)


def test_a_zone_that_was_set_meanwhile_dates_the_reviews(tutor, importer, tmp_path):
    save(importer, Parsed([entry("橋", card=1)]), tmp_path / "annex", lambda: tutor.update_profile(timezone="UTC-12"))
    [(at, day), _] = sql(importer.path, "SELECT at, study_day FROM reviews")
    assert day == study_day(at, zone_named("UTC-12")) != study_day(at, UTC)


def test_the_annex_is_gone_afterwards_and_one_that_is_held_does_not_fail_the_import(cli, database, monkeypatch):
    def drafts():
        return list(database.parent.glob(".*"))

    def held(path, missing_ok=False):
        if path in drafts():
            raise PermissionError(13, "in use")

    cli("import", "--list", "hiragana")
    assert drafts() == []
    with monkeypatch.context() as scanner:
        scanner.setattr(Path, "unlink", held)
        change_id = cli("import", "--list", "katakana")["change_id"]
    assert drafts()
    cli("undo", change_id, "--erase")
    assert drafts() == []


def test_a_word_whose_second_note_is_the_studied_one_is_being_learned(tutor, importer, tmp_path):
    save(importer, Parsed([entry("橋"), entry("橋", card=1)]), tmp_path / "annex")
    assert tutor.get_item(item_id="橋")["item"]["status"] == "learning"
