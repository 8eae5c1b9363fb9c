from support import vocabulary


def test_undoing_a_misgrade_takes_its_mistake_and_restores_mastery_and_date(tutor):
    tutor.save("橋")
    good = tutor.review("橋", 4, "recall")
    wrong = tutor.review("橋", 0, "recall", user_answer="みち")
    result = tutor.undo_change(id=wrong["review"]["id"])
    assert result["action"] == "undone"
    assert result["withdrawn"] == {"reviews": 1, "mistakes": 1}
    assert result["items"][0]["mastery"] == good["mastery"]
    assert result["items"][0]["next_due_at"] == good["next_due_at"]
    assert tutor.search_history()["mistakes"] == []
    assert "already undone" in tutor.refusal("undo_change", id=wrong["review"]["id"])
    assert "cannot itself be undone" in tutor.refusal("undo_change", id=result["change_id"])
    assert "archived" in tutor.refusal("undo_change", id=tutor.item("橋")["id"])


def test_undoing_a_review_returns_an_item_to_the_backlog(tutor):
    tutor.save("橋", status="backlog")
    tutor.undo_change(id=tutor.review("橋", 4)["change_id"])
    assert tutor.queue() == [("橋", "backlog")]


def test_values_set_or_restated_later_stay(tutor):
    tutor.save("橋", meaning_en="first")
    change = tutor.upsert_item(
        item_type="vocabulary",
        expression="橋",
        meaning_en="second",
        meaning_zh="桥",
        notes="n",
        source="s",
        tags=["a", "b"],
    )["change_id"]
    tutor.save("橋", notes="later", meaning_zh="桥", tags=["b", "c"])
    tutor.undo_change(id=change)
    item = tutor.item("橋")
    assert item["meaning_en"] == "first"
    assert item["meaning_zh"] == "桥"
    assert item["notes"] == "later"
    assert item["tags"] == ["b", "c"]
    assert "source" not in item


def test_an_item_that_later_changes_use_is_kept_until_they_are_undone_too(tutor):
    words = [vocabulary(word, meaning_en="m") for word in "甲乙丙"]
    session = tutor.record_session(items=words, summary="s", idempotency_key="k")
    review = tutor.review("甲", 4)
    tutor.record_session(items=[vocabulary("乙")], summary="met again")
    assert [kept["expression"] for kept in tutor.undo_change(id=session["change_id"])["kept"]] == ["甲", "乙"]
    assert tutor.found("") == ["乙", "甲"]
    assert tutor.item("甲")["meaning_en"] == "m"
    tutor.undo_change(id=review["change_id"])
    assert tutor.undo_change(id=session["change_id"])["withdrawn"] == {"items": 1}
    assert "replayed" not in tutor.record_session(items=words, summary="s", idempotency_key="k")


def test_undoing_a_rename_never_makes_two_of_one_word(tutor):
    item = tutor.save("橋")
    renamed = tutor.upsert_item(item_type="vocabulary", expression="箸", item_id=item["id"], notes="n")
    tutor.save("橋")
    assert tutor.undo_change(id=renamed["change_id"])["kept"][0]["expression"] == "箸"
    assert "notes" not in tutor.item("箸")


def test_single_examples_relations_mistakes_and_sessions_can_be_undone(tutor):
    saved = tutor.record_session(
        items=[vocabulary(word, example=word + "だ。") for word in "甲乙"],
        relations=[{"from_item_id": "甲", "to_item_id": "乙", "relation_type": "similar_to"}],
        mistakes=[{"item_id": "甲", "activity_type": "writing", "problem_type": "confusion", "confused_with": "乙"}],
        summary="s",
    )
    example = tutor.get_item(item_id="甲")["examples"][0]
    for row in (example, saved["relations"][0], saved["mistakes"][0], {"id": saved["session_id"]}):
        tutor.undo_change(id=row["id"])
    detail = tutor.get_item(item_id="甲")
    for name in ("examples", "relations", "mistakes", "confusions"):
        assert detail[name] == []
    briefing = tutor.get_briefing()
    assert "last_session" not in briefing
    assert briefing["follow_ups"] == []


def test_what_a_later_change_sent_again_survives_undoing_the_first(tutor):
    session = {
        "items": [vocabulary(word, example="猫と犬がいる。") for word in "猫犬"],
        "relations": [{"from_item_id": "猫", "to_item_id": "犬", "relation_type": "similar_to", "explanation": "pets"}],
    }
    first = tutor.record_session(**session, summary="one")
    tutor.record_session(**session, summary="two")
    bulk = tutor.update_items(item_ids=["猫"], set_status="mastered", set_jlpt_level="N5", add_tags=["x"])
    tutor.update_items(item_type="vocabulary", set_status="mastered", set_jlpt_level="N5", add_tags=["x"])
    profile = tutor.update_profile(language="zh")
    tutor.update_profile(language="zh", new_per_day=3)
    for change in (first, bulk, profile):
        tutor.undo_change(id=change["change_id"])
    cat = tutor.get_item(item_id="猫")
    assert cat["item"]["status"] == "mastered"
    assert cat["item"]["jlpt_level"] == "N5"
    assert cat["item"]["tags"] == ["x"]
    assert len(cat["examples"]) == 1
    assert cat["relations"][0]["explanation"] == "pets"
    assert tutor.get_briefing()["profile"]["language"] == "zh"


def test_an_undone_example_or_relation_does_not_return_under_another_id(tutor):
    tutor.save("猫", example="猫がいる。")
    tutor.save("猫", example="猫がいる。", example_translation="A cat.")
    tutor.save("ねこ")
    tutor.save("犬")
    for word in ("猫", "ねこ"):
        tutor.relate(word, "犬")
    tutor.merge_items(keep_item_id="猫", merge_item_id="ねこ")
    for kind in ("examples", "relations"):
        tutor.undo_change(id=tutor.get_item(item_id="猫")[kind][0]["id"])
        assert tutor.get_item(item_id="猫")[kind] == []


def test_undoing_a_status_is_not_stopped_by_a_later_edit_of_something_else(tutor):
    tutor.save("橋")
    mastered = tutor.upsert_item(**vocabulary("橋", status="mastered"))
    tutor.save("橋", notes="later")
    tutor.undo_change(id=mastered["change_id"])
    assert tutor.item("橋")["status"] == "learning"


def test_undoing_one_row_leaves_the_rows_of_other_kinds_alone(tutor):
    tutor.save("橋", example="橋を渡る。")
    tutor.save("箸")
    tutor.relate("橋", "箸", explanation="one sound")
    tutor.slip("橋", "箸")
    before = tutor.get_item(item_id="橋")
    tutor.undo_change(id=tutor.review("橋", 4)["review"]["id"])
    assert tutor.get_item(item_id="橋") == before


def test_undoing_a_change_takes_its_relation_away(tutor):
    tutor.save("橋")
    tutor.save("箸")
    assert tutor.undo_change(id=tutor.relate("橋", "箸")["change_id"])["withdrawn"] == {"relations": 1}
    assert tutor.get_item(item_id="橋")["relations"] == []
