import json

import pytest

from japanese_learning_mcp.services.transfer.notebook import read_notebook
from support import vocabulary


def correct(tutor, word, **fields):
    return tutor.upsert_item(**vocabulary(word, item_id=word, **fields))


def taught(tutor):
    """All that a tutor is handed to bring up again."""
    briefing = tutor.get_briefing()
    shown = [briefing[key] for key in ("follow_ups", "mistake_patterns", "confusions")]
    shown += [tutor.get_due_reviews(include_not_due=True), tutor.plan_practice(), tutor.resource("recent-mistakes")]
    shown += [tutor.search_items(query="未明"), tutor.memory.read(read_notebook).mistakes]
    return json.dumps(shown, ensure_ascii=False)


@pytest.fixture
def failure(tutor, clock):
    saved = tutor.upsert_item(**vocabulary("未明", reading="みみょう", meaning_en="early dawn"))
    assert saved["item"]["reading"] == "みみょう"
    assert "みめい" in saved["warning"]
    failed = tutor.review("未明", 1, user_answer="みめい", error_type="reading")
    clock.advance(days=1)
    return failed


def test_a_false_failure_is_named_and_no_longer_taught(tutor, failure):
    slip = tutor.slip("未明", "ミメイ", activity="reading", problem="reading", expected_answer="みみょう")["mistake"]
    assert "みみょう" in taught(tutor)
    corrected = correct(tutor, "未明", reading="みめい")
    assert corrected["affected"] == [
        {"id": failure["review"]["id"], "kind": "review", "user_answer": "みめい", "mistake_id": failure["mistake_id"]},
        {"id": slip["id"], "kind": "mistake", "user_answer": "ミメイ"},
    ]
    assert "みみょう" not in taught(tutor)
    assert tutor.get_progress()["mistakes_by_type"] == {}
    assert [row["affected"] for row in tutor.get_item(item_id="未明")["mistakes"]] == [True, True]
    assert "affected" not in correct(tutor, "未明", meaning_en="before dawn")
    for row in corrected["affected"]:
        tutor.undo_change(id=row["id"])
    assert tutor.queue() == [("未明", "new")]


def test_a_real_mistake_stays_one(tutor, failure):
    tutor.slip("未明", "みあけ", activity="reading", problem="reading")
    assert len(correct(tutor, "未明", reading="みめい")["affected"]) == 1
    assert "みあけ" in taught(tutor)


@pytest.mark.parametrize("way_back", ["undo", "correct"])
def test_taking_the_correction_back_makes_it_a_mistake_again(tutor, failure, way_back):
    corrected = correct(tutor, "未明", reading="みめい")
    if way_back == "undo":
        tutor.undo_change(id=corrected["change_id"])
    else:
        assert "affected" not in correct(tutor, "未明", reading="みみょう")
    assert tutor.get_due_reviews()["items"][0]["last_mistake"]["user_answer"] == "みめい"


def test_undoing_a_wrong_edit_is_a_correction_too_and_may_be_erased(tutor, cli):
    tutor.save("未明", "みめい")
    wrong = correct(tutor, "未明", reading="みみょう")
    tutor.review("未明", 1, user_answer="みめい", error_type="reading")
    tutor.undo_change(id=wrong["change_id"])
    assert "みみょう" not in taught(tutor)
    cli("undo", wrong["change_id"], "--erase")


def test_a_failed_skill_is_not_followed_up_if_the_failure_was_false(tutor, failure):
    tutor.review("未明", 4, "recall")
    assert tutor.get_briefing()["follow_ups"][0]["reason"] == "failed_skill"
    row = vocabulary("未明", item_id="未明", reading="みめい")
    assert tutor.record_session(items=[row])["items"][0]["affected"][0]["id"] == failure["review"]["id"]
    assert tutor.get_briefing()["follow_ups"] == []


@pytest.mark.parametrize(
    ("field", "old", "new", "answer", "is_affected"),
    [
        ("reading", "みみょう", "みめい", "mimei", True),
        ("reading", "みみょう", "みめい", "みめいです。", True),
        ("reading", "みみょう", "みめい", "みめい, early dawn", True),
        ("reading", "みみょう", "みめい", "みめ", False),
        ("reading", "みめい", "みめい、びめい", "みめい", False),
        ("reading", None, "みめい", "みめい", False),
        ("meaning_en", "unclear", "early dawn; grey of morning", "Dawn", True),
        ("meaning_en", "unclear", "to dawn", "it means dawn", True),
        ("meaning_en", "unclear", "dawn", "dawning", False),
        ("meaning_en", "dawn", "early dawn", "dawn", False),
        ("meaning_en", "unclear", "to get off", "to get on", False),
        ("meaning_en", "unclear", "to get off", "get", False),
        ("meaning_en", "unclear", "to understand; to know", "I don't know", False),
        ("meaning_zh", "不明", "不方便", "方便", False),
        ("meaning_zh", "不明", "知道", "不知道", False),
        ("meaning_en", None, "dawn", "dawn", False),
        ("meaning_zh", "不明", "黎明；凌晨", "凌晨", True),
        ("meaning_zh", "不明", "黎明；凌晨", "明", False),
    ],
)
def test_an_answer_must_fit_the_new_value_and_not_the_old(tutor, field, old, new, answer, is_affected):
    tutor.upsert_item(**vocabulary("未明", **{field: old}))
    tutor.review("未明", 1, user_answer=answer)
    tutor.review("未明", 4, user_answer=answer)
    assert len(correct(tutor, "未明", **{field: new}).get("affected", [])) == is_affected


@pytest.mark.parametrize(
    ("expression", "reading", "item_type", "warns"),
    [
        ("学校", "がこう", "vocabulary", True),
        ("学校", "ガッコウ", "vocabulary", False),
        ("勉強する", "べんきょうする", "vocabulary", False),
        ("生", "しょう、せい", "kanji", False),
        ("魑魅語録", "ちみごろく", "vocabulary", False),
    ],
)
def test_only_a_reading_that_the_dictionary_contradicts_is_warned_of(tutor, expression, reading, item_type, warns):
    saved = tutor.upsert_item(item_type=item_type, expression=expression, reading=reading)
    assert ("warning" in saved) is warns
    assert "warning" not in tutor.upsert_item(item_type=item_type, expression=expression, notes="n")


def test_another_word_is_not_excused_by_a_japanese_meaning_that_holds_it(tutor):
    tutor.save("見落とす", meaning_ja="気づかない")
    tutor.save("見逃す")
    tutor.review("見落とす", 1, "recall", user_answer="見逃す")
    assert "affected" not in correct(tutor, "見落とす", meaning_ja="見ていながら気づかない。見逃す。")
    assert tutor.get_briefing()["confusions"][0]["confused_with"] == "見逃す"


def test_a_correction_in_two_steps_or_by_a_merge_is_reported_too(tutor):
    for word in ("机", "つくえ"):
        tutor.save(word, meaning_en="chair")
        tutor.review(word, 1, user_answer="desk")
    assert "affected" not in correct(tutor, "机", clear=["meaning_en"])
    assert len(correct(tutor, "机", meaning_en="desk")["affected"]) == 1
    assert len(tutor.merge_items(keep_item_id="机", merge_item_id="つくえ")["affected"]) == 1


@pytest.mark.parametrize(
    ("old", "new", "answer", "expected", "is_affected"),
    [
        ("ゆき", "ゆげ", "ゆげが出ます。", "ゆきが出ます", True),
        ("ゆき", "ゆげ", "ゆげを出ます", "ゆきが出ます", False),
        ("ふかす", "むす", "野菜をむしました", "野菜をふかしました", True),
    ],
)
def test_a_sentence_is_excused_if_the_reading_was_all_that_was_corrected(
    tutor, old, new, answer, expected, is_affected
):
    tutor.save("蒸", old)
    failed = tutor.review("蒸", 1, "speaking", user_answer=answer, expected_answer=expected)
    affected = correct(tutor, "蒸", reading=new).get("affected", [])
    assert [row["id"] for row in affected] == [failed["review"]["id"]] * is_affected
