"""What the cards and the review log of a collection add to its notes."""

import pytest

from benchmarks.anki_files import add_note, add_note_type, add_reviews, collection, export_package
from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers.parsed import AnkiReview, Options
from japanese_learning_mcp.importers.reading import read_files

THEN = 1_700_000_000_000
BRIDGE = {"Front": "橋", "Back": "bridge"}


@pytest.fixture
def col(tmp_path):
    with collection(tmp_path / "c.anki2") as opened:
        yield opened


@pytest.fixture(params=["new schema", "old schema"])
def only_entry(request, tmp_path, col):
    """Export the collection, and return the one entry that its package gives."""

    def export_and_read():
        path = export_package(col, tmp_path / "deck.apkg", legacy=request.param == "old schema")
        [entry] = read_files([path], Options()).entries
        return entry

    return export_and_read


def test_each_button_gives_its_score_with_the_interval_and_the_time_taken(col, only_entry):
    [card] = add_note(col, "Basic", BRIDGE)
    add_reviews(
        col, [(THEN, card, 1, -600), (THEN + 1, card, 2, 0), (THEN + 2, card, 3, 4), (THEN + 3, card, 4, 99_999)]
    )
    assert only_entry().reviews == [
        AnkiReview(THEN, card, "recognition", 1, 600, 4000),
        AnkiReview(THEN + 1, card, "recognition", 3, None, 4000),
        AnkiReview(THEN + 2, card, "recognition", 4, 4 * DAY, 4000),
        AnkiReview(THEN + 3, card, "recognition", 5, 36_500 * DAY, 4000),
    ]


@pytest.mark.parametrize(
    ("front", "skill"),
    [
        ("{{Word}}", "recognition"),
        ("{{furigana:Word}}", "recognition"),
        ("{{Key}}", "recognition"),
        ("<br>" * 100 + "{{Word}}", "recognition"),
        ("{{Chinese}}", "recall"),
        ("{{Chinese}} {{type:Word}}", "recall"),
        ("{{Chinese}} {{hint:Word}}", "recall"),
        ("{{#Word}}{{Chinese}}{{/Word}}", "recall"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_card_is_recognition_only_if_its_front_shows_the_japanese(col, only_entry, front, skill):
    add_note_type(col, "Mine", ["Word", "Chinese", "Key"], [front])
    [card] = add_note(col, "Mine", {"Word": "学生", "Chinese": "学生", "Key": "学生 (2)"})
    add_reviews(col, [(THEN, card, 3, 1)])
    assert only_entry().reviews[0].review_type == skill


def test_a_note_with_a_card_still_in_use_is_not_archived_and_keeps_its_tags(col, only_entry):
    cards = add_note(col, "Basic (and reversed card)", BRIDGE, tags=["lesson::1"])
    col.sched.suspend_cards(cards[:1])
    entry = only_entry()
    assert entry.status is None
    assert entry.tags == ["lesson::1"]


def test_a_card_in_a_filtered_deck_counts_for_its_home_deck(col, tmp_path):
    add_note(col, "Basic", BRIDGE, "Home")
    assert col.sched.rebuild_filtered_deck(col.decks.new_filtered("Cramming")).count == 1
    col.close()
    [entry] = read_files([tmp_path / "c.anki2"], Options()).entries
    assert entry.source == "Home"


def test_too_many_reviews_are_refused(col, only_entry, monkeypatch):
    [card] = add_note(col, "Basic", BRIDGE)
    add_reviews(col, [(THEN, card, 3, 1), (THEN + 1, card, 3, 2)])
    monkeypatch.setattr("japanese_learning_mcp.importers.anki.collection.MOST_REVIEWS", 1)
    with pytest.raises(UserError, match="more than 1 reviews"):
        only_entry()
