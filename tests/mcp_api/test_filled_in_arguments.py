"""Calls from a client that adds an argument of its own, or fills in a zero for each one that was left out."""

import pytest

from japanese_learning_mcp.mcp_api import schemas
from japanese_learning_mcp.models.terms import SKILLS
from support import TOOLS, vocabulary

ZERO_BY_TYPE = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": []}
NO_MASTERY = {f"{skill}_mastery": 0 for skill in SKILLS}


def filled_in(tool, **meant):
    zeros = {"wait_for_previous": False}
    for name, schema in schemas.definition(TOOLS[tool]).input_schema["properties"].items():
        zeros[name] = ZERO_BY_TYPE[schema.get("anyOf", [schema])[0]["type"]]
    return zeros | meant


@pytest.fixture
def bridge(tutor):
    tutor.save("橋", "はし", meaning_en="bridge")
    tutor.review("橋", 4)
    return tutor.save("橋", focus=True, usage_mastery=0.5)


def test_every_read_answers_as_if_they_were_left_out(tutor, bridge):
    needed = {"search_items": {"query": "橋"}, "get_item": {"item_id": "橋"}, "analyze_text": {"text": "橋を渡る"}}
    for name, tool in TOOLS.items():
        if tool.effect == "reads":
            meant = needed.get(name, {})
            assert tutor.call(name, filled_in(name, **meant)) == tutor.call(name, meant)
    assert tutor.get_progress(days="0")["days"] == 7
    assert "greater than or equal to 1" in tutor.refusal("get_progress", days=-1)


def test_rows_of_a_session_are_read_alike_and_a_score_of_0_is_real(tutor, bridge):
    item = filled_in("upsert_item", **vocabulary("橋"))
    review = filled_in("submit_review", item_id="橋", review_type="recall")
    saved = tutor.record_session(**filled_in("record_session", items=[item], reviews=[review]))
    assert saved["items"][0]["action"] == "unchanged"
    assert "ignored" in saved["warning"]
    latest = tutor.get_item(item_id="橋")["reviews"][0]
    assert latest["score"] == 0
    assert "response_time_ms" not in latest


def test_five_zeros_are_ignored_with_a_warning_that_offers_no_way_to_force_them(tutor, bridge):
    saved = tutor.upsert_item(**vocabulary("橋", notes="n", focus=False, **NO_MASTERY))
    assert saved["item"] == bridge | {"notes": "n", "version": bridge["version"] + 1}
    assert "ignored" in saved["warning"]
    assert "item_id" not in saved["warning"]


def test_one_real_mastery_among_the_zeros_is_set(tutor, bridge):
    saved = tutor.save("橋", **NO_MASTERY | {"speaking_mastery": 0.3})
    assert saved["mastery"] == bridge["mastery"] | {"speaking": 0.3}


def test_with_item_id_they_wipe_only_in_a_call_that_has_no_other_purpose_or_blank(tutor, bridge):
    named = vocabulary("橋", item_id=bridge["id"])
    assert tutor.upsert_item(**filled_in("upsert_item", **named))["item"] == bridge
    assert tutor.upsert_item(**named, homograph=False, **NO_MASTERY)["item"] == bridge
    assert tutor.upsert_item(**named, reading="きょう", **NO_MASTERY)["item"]["mastery"] == bridge["mastery"]
    assert set(tutor.upsert_item(**named, **NO_MASTERY)["item"]["mastery"].values()) == {0}


def test_no_new_items_a_day_is_real_unless_a_retention_of_0_comes_with_it(tutor):
    saved = tutor.update_profile(**filled_in("update_profile", language="zh"))
    assert (saved["profile"]["new_per_day"], saved["profile"]["desired_retention"]) == (10, 0.9)
    assert "desired_retention=0.9" in saved["warning"]
    assert tutor.update_profile(**filled_in("update_profile", desired_retention=0.9))["profile"]["new_per_day"] == 0
