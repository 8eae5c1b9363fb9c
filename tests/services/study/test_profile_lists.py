"""The profile's `skills` and `external_sources`, as the queue follows them."""

import pytest

from support import vocabulary


def asked(tutor):
    return {row["expression"]: row["review_type"] for row in tutor.get_due_reviews(include_not_due=True)["items"]}


def test_the_queue_moves_through_the_chosen_skills_in_order(tutor):
    tutor.save("語")
    tutor.save("山", item_type="kanji")
    changed = tutor.update_profile(skills=["listening", "speaking", "listening"])
    assert changed["profile"]["skills"] == ["listening", "speaking"]
    assert changed["previous"] == {"skills": ["recognition", "recall", "usage"]}
    assert tutor.update_profile(skills="listening,speaking")["action"] == "unchanged"
    assert asked(tutor) == {"語": "listening", "山": "recognition"}
    tutor.review("語", 4, "listening")
    tutor.review("語", 1, "usage")
    assert asked(tutor)["語"] == "speaking"
    cleared = tutor.update_profile(clear=["skills"])
    assert asked(tutor)["語"] == "usage"
    tutor.undo_change(id=cleared["change_id"])
    assert asked(tutor)["語"] == "speaking"
    assert "recognition" in tutor.refusal("update_profile", skills=["mixed"])


@pytest.fixture
def deck(tutor, clock):
    """Two overdue words, a new one and a waiting one in a subdeck, and one due word of the learner's own."""
    rows = [vocabulary(word, source="Core::N5") for word in ("外", "別", "新")]
    rows += [vocabulary("待", source="Core::N5", status="backlog"), vocabulary("内", source="Core 2")]
    reviews = [{"item_id": word, "review_type": "recognition", "score": 5} for word in ("外", "外", "別", "内")]
    tutor.record_session(items=rows, reviews=reviews)
    clock.advance(days=30)
    return tutor.update_profile(external_sources=["core"], exam_date="2026-12-06")


def test_a_deck_that_is_reviewed_elsewhere_stays_out_of_the_queue_and_its_counts(tutor, deck):
    assert deck["profile"]["external_sources"] == ["core"]
    assert "warning" not in deck
    assert deck["due_count"] == 1
    assert tutor.queue(include_not_due=True) == tutor.queue(item_type="vocabulary") == [("内", "due")]
    assert tutor.queue(review_type="recall") == [("内", "new")]
    progress = tutor.get_progress()
    assert (progress["due_count"], progress["new_count"], progress["coming_load"][0]["due"]) == (1, 0, 1)
    assert progress["remembered"] == 2
    assert [(row["expression"], row["reason"]) for row in tutor.plan_practice()["targets"]] == [
        ("内", "due"),
        ("外", "passive"),
    ]
    for source in ("Core", "core::n5"):
        assert tutor.queue(source=source) == [("外", "due"), ("別", "due"), ("新", "new"), ("待", "backlog")]
        assert tutor.get_due_reviews(source=source)["due_count"] == 2
    tutor.slip("別", "別を", problem="particle")
    assert tutor.get_briefing()["follow_ups"][0]["expression"] == "別"


def test_a_failure_made_here_brings_one_in_until_its_next_pass_but_never_overdue(tutor, clock, deck):
    tutor.review("内", 5)
    tutor.review("外", 1)
    clock.advance(days=20)
    assert tutor.queue() == [("外", "due")]
    assert tutor.get_progress()["goal"]["cause"] == "few_items"
    tutor.review("外", 3)
    clock.advance(days=8)
    assert tutor.queue() == []


def test_the_list_is_replaced_whole_cleared_and_undone(tutor, deck):
    replaced = tutor.update_profile(external_sources=["Core 2", "Cor"])
    assert replaced["previous"] == {"external_sources": ["core"]}
    assert 'No item has the source "Cor"' in replaced["warning"]
    assert tutor.get_briefing()["due_count"] == 2
    tutor.undo_change(id=replaced["change_id"])
    assert tutor.get_briefing()["due_count"] == 1
    assert tutor.update_profile(clear=["external_sources"])["profile"]["external_sources"] == []
    assert tutor.get_briefing()["due_count"] == 3


def test_an_item_follows_its_sources_as_they_change(tutor, deck):
    merged = tutor.merge_items(keep_item_id="内", merge_item_id="別")
    assert tutor.queue() == []
    tutor.undo_change(id=merged["change_id"])
    tutor.save("外", clear=["source"])
    assert tutor.queue() == [("外", "due"), ("内", "due")]


def test_the_briefing_never_clips_a_name_that_would_be_sent_back(tutor):
    decks = [f"{number} {'a long name ' * 30}".strip() for number in range(12)]
    tutor.save("語")
    tutor.update_profile(external_sources=[*decks, "\u200b"])
    assert tutor.get_briefing()["profile"]["external_sources"][:12] == decks
    assert tutor.queue() == [("語", "new")]
