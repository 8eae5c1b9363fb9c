def test_a_new_item_is_learning_with_an_unknown_level_and_no_mastery(tutor):
    result = tutor.upsert_item(item_type="grammar", expression=" ～ながら ")
    item = result["item"]
    assert result["action"] == "created"
    assert item["status"] == "learning"
    assert item["jlpt_level"] == "unknown"
    assert item["expression"] == "～ながら"
    assert item["normalized_expression"] == "ながら"
    assert set(item["mastery"].values()) == {0}
    assert "change_id" in result
    assert "next_due_at" not in item


def test_a_repeat_is_unchanged_and_makes_no_change(tutor):
    for _ in range(2):
        result = tutor.upsert_item(
            item_type="vocabulary", expression="橋", tags=["N5"], example="橋を渡る。", focus=True
        )
    assert result["action"] == "unchanged"
    assert "change_id" not in result


def test_a_conflicting_reading_offers_both_ways_on_and_touches_nothing(tutor):
    sky = tutor.save("空", "そら", meaning_en="sky")
    message = tutor.refusal("upsert_item", item_type="vocabulary", expression="空", reading="から", meaning_en="empty")
    assert "item_id" in message
    assert "homograph=true" in message
    assert sky["id"] in message
    assert tutor.item("空") == sky
    empty = tutor.save("空", "から", homograph=True)
    assert empty["id"] != sky["id"]
    assert tutor.save("空", "カラ", homograph=True)["id"] == empty["id"] == tutor.item("空[から]")["id"]
    unread = tutor.refusal("upsert_item", item_type="vocabulary", expression="空")
    assert sky["id"] in unread
    assert empty["id"] in unread


def test_a_declared_homograph_leaves_an_item_without_a_reading_alone(tutor):
    sky = tutor.save("空", meaning_en="sky")
    assert tutor.save("空", "から", meaning_en="empty", homograph=True)["id"] != sky["id"]
    assert tutor.save("空", "そら")["id"] == sky["id"]


def test_item_id_corrects_a_reading_or_spelling_but_makes_no_duplicate(tutor):
    item = tutor.save("見落す", "みおどす")
    result = tutor.upsert_item(item_type="vocabulary", expression="見落とす", reading="みおとす", item_id=item["id"])
    assert result["previous"] == {"expression": "見落す", "reading": "みおどす"}
    other = tutor.save("見逃す")
    assert "duplicate" in tutor.refusal(
        "upsert_item", item_type="vocabulary", expression="見落とす", reading="みおとす", item_id=other["id"]
    )
    assert tutor.item(other["id"])["expression"] == "見逃す"


def test_omitted_null_and_empty_arguments_leave_values_alone(tutor):
    tutor.save("橋", "はし", meaning_zh="桥", jlpt_level="N1", status="archived", tags=["a"])
    result = tutor.upsert_item(
        item_type="vocabulary",
        expression="橋",
        notes="n",
        meaning_zh="",
        reading=None,
        jlpt_level="unknown",
        tags=["b", "A"],
    )
    item = result["item"]
    assert item["status"] == "archived"
    assert item["jlpt_level"] == "N1"
    assert item["meaning_zh"] == "桥"
    assert item["reading"] == "はし"
    assert item["tags"] == ["a", "b"]
    assert "archived" in result["warning"]
    assert "previous" not in result


def test_clear_empties_first_and_previous_returns_what_was_lost(tutor):
    tutor.save("橋", notes="old", meaning_en="brige", tags=["a", "b"], jlpt_level="N1")
    result = tutor.upsert_item(
        item_type="vocabulary",
        expression="橋",
        clear=["notes", "tags", "jlpt_level"],
        tags=["b", "c"],
        meaning_en="bridge",
    )
    assert result["previous"] == {"notes": "old", "meaning_en": "brige", "tags": ["a", "b"], "jlpt_level": "N1"}
    assert "notes" not in result["item"]
    assert result["item"]["tags"] == ["b", "c"]


def test_an_upsert_without_status_begins_a_backlog_item_only(tutor):
    for status, after in [("backlog", "learning"), ("mastered", "mastered"), ("archived", "archived")]:
        tutor.save(status + "語", status=status)
        assert tutor.save(status + "語")["status"] == after


def test_set_mastery_gives_no_date_and_cannot_wipe_reviews_by_accident(tutor, clock):
    item = tutor.save("橋", recall_mastery=0.6)
    assert item["mastery"]["recall"] == 0.6
    assert tutor.queue() == [("橋", "new")]
    assert tutor.review("橋", 5, "recall")["mastery"]["recall"] == 0.7
    assert item["id"] in tutor.refusal("upsert_item", item_type="vocabulary", expression="橋", recall_mastery=0)
    after = tutor.save("橋", recall_mastery=0, item_id=item["id"])
    assert after["mastery"]["recall"] == 0
    assert after["next_due_at"] == clock.after(days=30)


def test_examples_accumulate_and_a_models_is_unverified(tutor):
    tutor.save("橋", example="橋を渡る。")
    tutor.save("橋", example="長い橋だ。", example_source="learner")
    tutor.save("橋", example="橋を渡る。", example_translation="过桥。")
    examples = tutor.get_item(item_id="橋")["examples"]
    for example in examples:
        del example["id"]
    assert examples == [
        {"sentence": "橋を渡る。", "translation": "过桥。", "source": "llm_generated", "verification": "unverified"},
        {"sentence": "長い橋だ。", "source": "learner", "verification": "unverified"},
    ]


def test_a_word_met_again_elsewhere_stays_under_its_first_source_until_that_is_cleared(tutor):
    tutor.save("激怒", source="走れメロス")
    assert tutor.save("激怒", source="news")["source"] == "news"
    assert tutor.found("", source="走れメロス") == tutor.found("", source="news") == ["激怒"]
    tutor.save("激怒", source="news", clear=["source"])
    assert tutor.found("", source="走れメロス") == []
    assert tutor.found("", source="news") == ["激怒"]


def test_a_level_is_set_and_corrected_by_saving_again(tutor):
    tutor.save("橋")
    assert tutor.save("橋", jlpt_level="N4")["jlpt_level"] == "N4"
    corrected = tutor.upsert_item(item_type="vocabulary", expression="橋", jlpt_level="N5")
    assert corrected["item"]["jlpt_level"] == "N5"
    assert corrected["previous"] == {"jlpt_level": "N4"}


def test_a_version_rises_with_each_edit_and_undo_and_with_nothing_else(tutor):
    assert tutor.save("橋", meaning_en="bridge")["version"] == 1
    tutor.review("橋", 4)
    tutor.record_session(items=[{"item_type": "vocabulary", "expression": "橋", "meaning_en": "bridge"}], summary="s")
    edited = tutor.upsert_item(item_type="vocabulary", expression="橋", notes="mine", expected_version=1)
    assert edited["item"]["version"] == 2
    tutor.undo_change(id=edited["change_id"])
    undone = tutor.item("橋")["version"]
    assert undone > 2
    tutor.update_items(item_ids=["橋"], add_tags=["a"])
    assert tutor.search_items(query="橋")["items"][0]["version"] == undone + 1


def test_a_stale_version_saves_nothing_and_shows_the_present_values(tutor):
    tutor.save("橋", meaning_en="bridge")
    tutor.save("橋", notes="from another chat")
    refusal = tutor.refusal("upsert_item", item_type="vocabulary", expression="橋", notes="mine", expected_version=1)
    assert "expected_version=2" in refusal
    assert '"notes":"from another chat"' in refusal
    assert tutor.item("橋")["notes"] == "from another chat"
    assert "not saved" in tutor.refusal("upsert_item", item_type="vocabulary", expression="箸", expected_version=1)
    assert tutor.save("橋", notes="mine", expected_version=0)["notes"] == "mine"
