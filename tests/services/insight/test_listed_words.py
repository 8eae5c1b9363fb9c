"""A server keeps what it found out about the lists, so each test asks it before and after another program writes."""

import pytest

from japanese_learning_mcp.services.insight import listed_words
from support import batches, tutor_on, vocabulary


def saved(tutor):
    return tutor.get_progress()["goal"]["syllabus"]["saved"]


@pytest.fixture
def other(tutor, database, clock):
    """A second server on a memory with one listed word, which `tutor` has counted."""
    tutor.update_profile(target_level="N5", exam_date=clock.after(days=200)[:10])
    tutor.save("水", "みず")
    tutor.save("鵺", "ぬえ")
    assert saved(tutor) == 1
    with tutor_on(database, clock) as second:
        yield second


def test_other_words_and_reviews_cause_no_new_look_up_but_reviews_still_count(tutor, other, monkeypatch):
    monkeypatch.setattr(listed_words, "_look_up", lambda *_: pytest.fail("the words were looked up again"))
    other.save("麒麟児")
    other.review("水", 4)
    syllabus = tutor.get_progress()["goal"]["syllabus"]
    assert (syllabus["saved"], syllabus["remembered"]) == (1, 1)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"expression": "山"}, 2),
        ({"expression": "鵺", "source": "n5-words"}, 2),
        ({"expression": "水", "status": "archived"}, 0),
    ],
)
def test_an_edit_that_bears_on_a_list_is_seen(tutor, other, edit, expected):
    other.save(**edit)
    assert saved(tutor) == expected


@pytest.mark.parametrize("correction", [{"expression": "水", "reading": "すい"}, {"expression": "瑞"}])
def test_a_corrected_word_stops_counting(tutor, other, correction):
    other.upsert_item(item_id=other.item("水")["id"], item_type="vocabulary", **correction)
    assert saved(tutor) == 0


def test_a_listed_word_is_seen_after_more_edits_than_are_checked(tutor, other):
    names = [f"語{number}" for number in range(listed_words._MOST_EDITS_CHECKED + 1)]
    for rows in batches([vocabulary(name) for name in [*names, "山"]]):
        other.record_session(items=rows)
    assert saved(tutor) == 2


def test_a_merge_and_its_undo_are_seen(tutor, other):
    other.save("山", status="archived")
    other.save("峯々")
    assert saved(tutor) == 1
    merge = other.merge_items(keep_item_id="峯々", merge_item_id="山")
    assert saved(tutor) == 2
    other.undo_change(id=merge["change_id"])
    assert saved(tutor) == 1


def test_an_erased_word_stops_counting(tutor, other, cli):
    change_id = other.upsert_item(**vocabulary("山"))["change_id"]
    assert saved(tutor) == 2
    cli("undo", change_id, "--erase")
    assert saved(tutor) == 1


def test_a_restored_memory_is_counted_afresh_even_when_its_log_is_as_long(tutor, other, cli, tmp_path):
    backup = tmp_path / "earlier.db"
    cli("backup", "-o", backup)
    other.save("山")
    assert saved(tutor) == 2
    cli("restore", backup)
    other.save("麒麟児")
    assert saved(tutor) == 1
