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
    after = [tutor.get_item(item_id=item["id"]) for item in twins]
    for earlier, later in zip(before, after, strict=True):
        assert earlier["item"].pop("version") < later["item"].pop("version")
    assert after == before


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


def test_update_items_counts_what_it_matched_changed_and_overwrote(tutor):
    tutor.save("橋", jlpt_level="N5", tags=["a"])
    tutor.save("箸", jlpt_level="N4", tags=["a"], status="backlog")
    tutor.save("端", jlpt_level="N4", tags=["a"], status="mastered")
    result = tutor.update_items(tag="a", set_jlpt_level="N4", set_status="mastered")
    assert result["matched"] == 3
    assert result["count"] == 2
    assert result["previous"] == {"status": {"learning": 1, "backlog": 1}, "jlpt_level": {"N5": 1}}
    assert "warning" not in result


def test_update_items_warns_of_no_match_an_unknown_tag_and_a_write_to_the_archive(tutor):
    tutor.save("橋", status="archived", tags=["Lesson 1"])
    assert tutor.update_items(jlpt_level="N1", add_tags=["x"])["warning"] == "No item matches."
    assert "Lesson 1" in tutor.update_items(tag="lesson", add_tags=["x"])["warning"]
    assert "archived" in tutor.update_items(status="archived", add_tags=["x"])["warning"]
    assert "warning" not in tutor.update_items(status="archived", set_status="learning")


@pytest.mark.parametrize(
    ("kept", "merged", "after"),
    [
        ("backlog", "mastered", "mastered"),
        ("backlog", "archived", "backlog"),
        ("learning", "mastered", "learning"),
        ("archived", "learning", "archived"),
    ],
)
def test_a_merge_changes_the_kept_status_only_to_leave_the_backlog(tutor, kept, merged, after):
    tutor.save("猫", status=kept)
    tutor.save("ねこ", status=merged)
    assert tutor.merge_items(keep_item_id="猫", merge_item_id="ねこ")["item"]["status"] == after


def test_a_merge_takes_over_a_level_and_a_focus_and_does_not_repeat_notes(tutor):
    tutor.save("猫", notes="a pet; counted with 匹", meaning_en="cat")
    tutor.save("ねこ", notes="a pet", meaning_en="cat", jlpt_level="N5", focus=True)
    result = tutor.merge_items(keep_item_id="猫", merge_item_id="ねこ")
    assert result["item"]["jlpt_level"] == "N5"
    assert result["item"]["focus"] is True
    assert result["item"]["notes"] == "a pet; counted with 匹"
    assert "not_copied" not in result


def test_a_merge_that_would_copy_a_homographs_reading_is_refused(tutor):
    unread = tutor.save("空")
    tutor.save("空", "そら", homograph=True)
    tutor.save("そら", "そら")
    assert "would duplicate" in tutor.refusal("merge_items", keep_item_id=unread["id"], merge_item_id="そら")


def test_an_item_that_a_merge_took_past_the_limits_can_be_saved_back(tutor):
    for word in ("分かる", "解る"):
        tutor.save(word, notes=word[0] * 5_000, tags=[f"{word}{number}" for number in range(501)])
    item = tutor.merge_items(keep_item_id="分かる", merge_item_id="解る")["item"]
    assert item["notes"] == "分" * 5_000 + "\n" + "解" * 5_000
    as_it_is = {name: item[name] for name in ("item_type", "expression", "notes", "tags")}
    assert tutor.upsert_item(**as_it_is)["action"] == "unchanged"
    assert tutor.record_session(items=[as_it_is | {"meaning_en": "to understand"}])["items"][0]["action"] == "updated"
    assert "at most 5,000" in tutor.refusal("upsert_item", **as_it_is | {"notes": item["notes"] + "!"})
    assert "at most 5,000" in tutor.refusal("upsert_item", **as_it_is | {"expression": "判る"})
    assert "too many" in tutor.refusal("upsert_item", **as_it_is | {"expression": "判る"})
    assert "at most 200" in tutor.refusal("upsert_item", **as_it_is | {"tags": ["x" * 201]})
