from support import vocabulary

SLIP = {"activity_type": "other", "problem_type": "other"}


def size(tutor):
    """The bytes of the latest result."""
    return len(tutor.text.encode())


def test_results_stay_within_their_budgets_however_long_the_text(tutor):
    long = {"meaning_zh": "义" * 1000, "meaning_ja": "𠮟" * 1000, "meaning_en": "e" * 1000, "notes": "注" * 5000}
    names = [f"{number}" + "𠮟" * 190 for number in range(100)]
    tutor.record_session(items=[vocabulary(name, reading="あ" * 200, **long) for name in names])
    texts = dict.fromkeys(["user_answer", "expected_answer", "explanation", "prompt"], "誤" * 5000)
    mistakes = [{**SLIP, **texts, "item_id": name, "confused_with": "別" * 400} for name in names]
    # Looking up a word of this length is slow, so only the newest mistakes have one.
    for mistake in mistakes[-5:]:
        mistake["confused_with"] = "別" * 5000
    receipt = tutor.record_session(mistakes=mistakes * 2, summary="要" * 5000, next_steps="次" * 5000)
    assert len(receipt["mistakes"]) == 200
    assert size(tutor) <= 40_000
    for tool, arguments in [("search_items", {"query": "注"}), ("get_due_reviews", {}), ("search_history", {})]:
        tutor.call(tool, {**arguments, "limit": 100})
        assert size(tutor) <= 40_000
        assert "…" in tutor.text
        assert '"has_more":true' in tutor.text
    for number in range(50):
        tutor.update_profile(add_note=f"{number}" + "事" * 4990)
    assert size(tutor) <= 40_000
    assert "at most 50" in tutor.refusal("update_profile", add_note="more")
    briefing = tutor.get_briefing()
    assert size(tutor) <= 4_000
    assert briefing["has_more"]
    assert briefing["next_steps"].endswith("…")
    assert tutor.item(names[0])["notes"] == long["notes"]
    assert tutor.upsert_item(**vocabulary(names[0], notes="n"))["previous"]["notes"] == long["notes"]


def test_get_item_shows_a_long_example_whole(tutor):
    tutor.save("橋", example="長" * 2000)
    assert tutor.get_item(item_id="橋")["examples"][0]["sentence"] == "長" * 2000


def test_a_crowded_briefing_drops_rows_before_it_clips_the_plan(tutor):
    words = [f"見落とす{number}" for number in range(6)]
    slip = {
        "activity_type": "speaking",
        "user_answer": "昨日の会議で大事な点を見逃しました。",
        "expected_answer": "見落としました。",
    }
    problems = ["particle", "confusion", "grammar", "register", "spelling", "meaning"]
    tutor.record_session(
        items=[vocabulary(word, meaning_zh="看漏，忽略", recognition_mastery=0.9) for word in words],
        mistakes=[
            {**slip, "item_id": word, "problem_type": problem, "confused_with": "見逃す"}
            for word, problem in zip(words, problems, strict=True)
        ],
        summary="要" * 150,
        next_steps="次" * 200,
    )
    briefing = tutor.get_briefing()
    assert briefing["next_steps"] == "次" * 200
    assert briefing["has_more"] is True
    assert size(tutor) <= 4_000
    for name in ("follow_ups", "confusions", "mistake_patterns", "passive_items"):
        assert len(briefing[name]) >= 2
