import pytest


@pytest.fixture
def twins(tutor, clock):
    kept = tutor.save("見落とす", meaning_en="overlook", notes="one", tags=["a"], status="backlog", source="list")
    other = tutor.save(
        "見落す", "みおとす", meaning_en="miss", meaning_zh="看漏", notes="two", tags=["b"], source="story"
    )
    tutor.save("見逃す")
    tutor.review("見落す", 5, reviewed_at=clock.after(days=-2))
    tutor.review("見落す", 1, reviewed_at=clock.after(days=-1))
    for start, end in [("見落とす", "見落す"), ("見落す", "見逃す"), ("見落とす", "見逃す")]:
        tutor.relate(start, end)
    tutor.slip("見落す", confused_with="見落とす")
    return kept, other


def test_a_merge_fills_gaps_joins_history_and_keeps_the_old_names_working(tutor, twins):
    kept, other = twins
    result = tutor.merge_items(keep_item_id="見落とす", merge_item_id="見落す")
    item = result["item"]
    assert item["id"] == kept["id"]
    assert item["reading"] == "みおとす"
    assert item["meaning_en"] == "overlook"
    assert item["meaning_zh"] == "看漏"
    assert item["notes"] == "one\ntwo"
    assert item["tags"] == ["a", "b"]
    assert result["not_copied"]["meaning_en"] == "miss"
    assert item["mastery"]["recognition"] == 0.2325
    assert tutor.queue(source="story") == [("見落とす", "due")]
    detail = tutor.get_item(item_id=other["id"])
    assert len(detail["relations"]) == 1
    assert detail["confusions"] == []
    for again in (
        tutor.save("見落す"),
        tutor.save("見落す", item_id=kept["id"]),
        tutor.save("見おとす", item_id=other["id"]),
    ):
        assert again["id"] == kept["id"]
        assert again["expression"] == "見落とす"
    assert "one item already" in tutor.refusal("merge_items", keep_item_id="見落す", merge_item_id="見落とす")


def test_undoing_a_merge_gives_each_item_its_own_history_back(tutor, twins):
    before = [tutor.get_item(item_id=item["id"]) for item in twins]
    tutor.undo_change(id=tutor.merge_items(keep_item_id="見落とす", merge_item_id="見落す")["change_id"])
    assert [tutor.get_item(item_id=item["id"]) for item in twins] == before


def test_a_merged_item_returns_with_the_wrong_answer_of_its_latest_review(tutor, clock):
    for word, answer in (("見落とす", "見送る"), ("見落す", "見下ろす")):
        tutor.save(word)
        tutor.review(word, 1, "recall", user_answer=answer)
        clock.advance(days=1)
    tutor.merge_items(keep_item_id="見落とす", merge_item_id="見落す")
    assert tutor.get_due_reviews()["items"][0]["last_mistake"]["user_answer"] == "見下ろす"


def test_update_items_changes_what_matches_and_spares_the_archived(tutor):
    tutor.save("橋", jlpt_level="N5", tags=["old"])
    tutor.save("箸", jlpt_level="N5", status="archived")
    tutor.save("端")
    result = tutor.update_items(jlpt_level="n5", set_status="mastered", add_tags="known", remove_tags=["OLD"])
    assert result["action"] == "updated"
    assert result["count"] == 1
    assert [tutor.item(word)["status"] for word in "橋箸端"] == ["mastered", "archived", "learning"]
    assert tutor.item("橋")["tags"] == ["known"]
    assert tutor.update_items(tag="known", set_status="mastered")["action"] == "unchanged"
    assert tutor.update_items(item_ids=["箸"], set_status="learning")["count"] == 1
    assert "which items" in tutor.refusal("update_items", set_status="archived", item_ids=[])
    assert "what to change" in tutor.refusal("update_items", tag="known")
