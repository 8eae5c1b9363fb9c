"""Ten times the rows or the history take about ten times the work, which is counted in calls of functions."""

import sys
from itertools import product

import pytest

from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.importers.parsed import AnkiDate, AnkiDue, AnkiReview, Entry, Parsed
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.services.transfer.entries import save_entries
from japanese_learning_mcp.services.transfer.new_items import Overrides
from support import Clock, Refused, discrepancies_of

NOW = Clock()()
READINGS = ["".join(kana) for kana in product("かきくけこさしす", repeat=4)]
MOST_GROWTH = 12


def calls_in(work):
    calls = 0

    def count(_frame, event, _argument):
        nonlocal calls
        calls += event in ("call", "c_call")

    sys.setprofile(count)
    try:
        work()
    finally:
        sys.setprofile(None)
    return calls


def bridge(reading="はし", tags=(), **more):
    return Entry("list", 1, "橋", "vocabulary", "list", {"reading": reading}, [], list(tags), **more)


def studied(card):
    at = NOW - DAY - card
    date = AnkiDate(at * 1000, card, card, "recall", AnkiDue(NOW), False, at, at, NOW * 1000)
    return bridge(reviews=[AnkiReview(at * 1000, card, "recall", 4, DAY, 900)], dates=[date], cards_in_file=ALL_CARDS)


ALL_CARDS = range(10_000)
ROWS = {
    "examples": lambda number: bridge(example=f"橋を{number}回渡る。"),
    "tags": lambda number: bridge(tags=[f"lesson{number}"]),
    "cards": lambda number: studied(number + 1),
    "readings": lambda number: bridge(READINGS[number]),
}


@pytest.mark.parametrize("kind", ROWS)
def test_importing_many_rows_for_one_spelling(tmp_path, kind):
    def work_for(rows):
        def save(txn, expected):
            report = save_entries(txn, Parsed([ROWS[kind](number) for number in range(rows)]), Overrides())
            assert report["unchanged"] == expected

        with Memory(tmp_path / f"{rows}.db", Clock()) as memory:
            with memory.transaction("import", write=True) as txn:
                calls = calls_in(lambda: (save(txn, 0), save(txn, rows)))
            assert discrepancies_of(memory) == []
        return calls

    # The first import of a process also loads tables.
    _, few, many = map(work_for, (5, 50, 500))
    assert many < MOST_GROWTH * few


def test_replaying_a_long_history_whose_slips_have_all_been_answered(tutor):
    def work_for(word, days):
        tutor.save(word)
        with tutor.memory.transaction("test", write=True) as txn:
            seq = txn.value("SELECT max(seq) FROM items")
            for day in range(days, 0, -1):
                slip = {"item": seq, "activity_type": "speaking", "problem_type": "particle", "user_answer": "x"}
                txn.append("mistakes", slip, at=NOW - day * DAY)
                txn.change_seq = None
                review = {"item": seq, "review_type": "recall", "score": 4, "context": "quiz"}
                txn.append("reviews", review, at=NOW - day * DAY)
            calls = calls_in(lambda: derived.refresh_state(txn, [seq]))
        assert "follow_up" not in tutor.get_item(item_id=word)["item"]
        return calls

    assert work_for("橋", 600) < MOST_GROWTH * work_for("箸", 60)


def test_undoing_a_large_import_leaves_the_other_items_searchable(tutor):
    tutor.save("橋", meaning_en="bridge")
    rows = [Entry("list", 1, reading, "vocabulary", "list", {"meaning_en": "bridge"}, [], []) for reading in READINGS]
    with tutor.memory.transaction("import", write=True) as txn:
        report = save_entries(txn, Parsed(rows[:2_100]), Overrides())
    tutor.undo_change(id=report["change_id"])
    assert [item["expression"] for item in tutor.search_items(query="ridg")["items"]] == ["橋"]


def test_one_of_many_homographs_is_still_found_by_its_reading_or_its_lack_of_one(tutor):
    for reading in READINGS[:12]:
        tutor.save("生", reading, homograph=True)
    last = READINGS[11]
    assert tutor.get_item(item_id=f"生[{last}する]")["item"]["reading"] == last
    with pytest.raises(Refused, match="another reading"):
        tutor.save("生", "なま")
    unread = tutor.upsert_item(item_type="vocabulary", expression="生", item_id=f"生[{last}]", clear=["reading"])
    assert (
        tutor.upsert_item(item_type="vocabulary", expression="生", reading="なま")["item"]["id"] == unread["item"]["id"]
    )
