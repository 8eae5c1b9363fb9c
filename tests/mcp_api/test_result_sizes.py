WORD = {"item_type": "vocabulary", "expression": "橋"}
SLIP = {"activity_type": "other", "problem_type": "other"}


def size(tutor):
    return len(tutor.text.encode())


def test_results_stay_within_their_budgets_however_long_the_text(tutor):
    long = {"meaning_zh": "义" * 1000, "meaning_ja": "𠮟" * 1000, "meaning_en": "e" * 1000, "notes": "注" * 5000}
    names = [f"{number}" + "𠮟" * 190 for number in range(100)]
    tutor.record_session(items=[{**WORD, **long, "expression": name, "reading": "あ" * 200} for name in names])
    texts = dict.fromkeys(["user_answer", "expected_answer", "explanation", "prompt"], "誤" * 5000)
    mistakes = [{**SLIP, **texts, "item_id": name, "confused_with": "別" * 5000} for name in names]
    receipt = tutor.record_session(mistakes=mistakes * 2, summary="要" * 5000, next_steps="次" * 5000)
    assert len(receipt["mistakes"]) == 200
    assert size(tutor) <= 40_000
    for number in range(50):
        tutor.update_profile(add_note=f"{number}" + "事" * 4990)
    assert size(tutor) <= 40_000
    assert "at most 50" in tutor.refusal("update_profile", add_note="more")
    for tool, arguments in [("search_items", {"query": "注"}), ("get_due_reviews", {}), ("search_history", {})]:
        tutor.call(tool, {**arguments, "limit": 100})
        assert size(tutor) <= 40_000
        assert "…" in tutor.text
        assert '"has_more":true' in tutor.text
    briefing = tutor.get_briefing()
    assert size(tutor) <= 4_000
    assert briefing["has_more"]
    assert briefing["next_steps"].endswith("…")
    assert (
        tutor.item(names[0])["notes"]
        == long["notes"]
        == tutor.upsert_item(**{**WORD, "expression": names[0], "notes": "n"})["previous"]["notes"]
    )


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
        items=[{**WORD, "expression": word, "meaning_zh": "看漏，忽略", "recognition_mastery": 0.9} for word in words],
        mistakes=[
            {**slip, "item_id": w, "problem_type": p, "confused_with": "見逃す"}
            for w, p in zip(words, problems, strict=True)
        ],
        summary="要" * 150,
        next_steps="次" * 200,
    )
    briefing = tutor.get_briefing()
    assert briefing["next_steps"] == "次" * 200
    assert briefing["has_more"] is True
    assert size(tutor) <= 4_000
    assert min(len(briefing[name]) for name in ("follow_ups", "confusions", "mistake_patterns", "passive_items")) >= 2
