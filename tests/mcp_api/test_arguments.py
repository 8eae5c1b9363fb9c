import json

import pytest

from support import Process

WORD = {"item_type": "vocabulary", "expression": "橋"}
SLIP = {"activity_type": "other", "problem_type": "other"}


def size(tutor):
    return len(tutor.text.encode())


def test_what_models_really_send_is_understood(tutor):
    item = tutor.upsert_item(
        item_type="Vocabulary",
        expression="橋",
        jlpt_level="",
        status="LEARNING",
        tags='["a", "b"]',
        focus="true",
        notes="null",
    )["item"]
    assert (item["jlpt_level"], item["tags"], item["notes"]) == ("unknown", ["a", "b"], "null")
    assert tutor.save("橋", tags="c, d", clear="Notes", recall_mastery="0.5")["tags"] == ["a", "b", "c", "d"]
    assert tutor.review("橋", "4", "Recall", error_type="", response_time_ms="900")["review"]["score"] == 4
    assert tutor.record_session(items=json.dumps([WORD]))["items"][0]["action"] == "unchanged"
    assert tutor.found(100, limit="5") == []


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("upsert_item", {**WORD, "note": "x"}, "did you mean notes?"),
        ("upsert_item", {**WORD, "meaning": "x"}, "meaning_zh or meaning_ja or meaning_en"),
        ("upsert_item", {"expression": "橋"}, "item_type is required: one of vocabulary, grammar"),
        ("upsert_item", {**WORD, "status": "known"}, "'backlog', 'learning', 'mastered' or 'archived', not \"known\""),
        ("upsert_item", {**WORD, "expression": " 〜 "}, "holds no word"),
        ("upsert_item", {**WORD, "notes": "a\ufffdb"}, "valid UTF-8"),
        ("upsert_item", {**WORD, "notes": {"a": 1}}, "notes should be a valid string"),
        ("upsert_item", {**WORD, "recall_mastery": "nan"}, "finite"),
        ("upsert_item", {**WORD, "recall_mastery": 80}, "less than or equal to 1"),
        ("upsert_item", {**WORD, "example_translation": "x"}, "Send both"),
        ("submit_review", {"item_id": "橋", "review_type": "recall", "score": True}, "cannot be true or false"),
        ("submit_review", {"item_id": "橋", "review_type": "recall", "score": 3.5}, "integer"),
        ("submit_review", {"item_id": "橋", "review_type": "recall", "score": 6}, "less than or equal to 5"),
        ("record_mistake", {**SLIP, "item_id": "橋"}, "leave item_id out"),
        ("record_session", {}, "nothing to save"),
        ("get_briefing", {"verbose": 1}, "Unknown argument"),
        ("update_profile", {"timezone": "../../etc/passwd"}, "Asia/Shanghai"),
        ("update_profile", {"exam_date": "July"}, "YYYY-MM-DD"),
        ("update_profile", {"remove_note": "x"}, "exactly one"),
        ("undo_change", {"id": "last"}, "not the id"),
    ],
)
def test_bad_input_says_what_to_send_and_saves_nothing(tutor, tool, arguments, words):
    assert words in tutor.refusal(tool, **arguments)
    assert tutor.memory.read(lambda txn: txn.value("SELECT count(*) FROM changes")) == 0


def test_each_limit_just_under_just_over_and_far_over_on_a_real_process(database):
    limits = [
        ("upsert_item", WORD, "expression", 200),
        ("upsert_item", WORD, "reading", 200),
        ("upsert_item", WORD, "meaning_zh", 1_000),
        ("upsert_item", WORD, "source", 1_000),
        ("upsert_item", WORD, "notes", 5_000),
        ("upsert_item", WORD, "example", 5_000),
        ("record_mistake", {**SLIP, "item_id": "橋"}, "user_answer", 5_000),
        ("search_items", {}, "query", 5_000),
        ("analyze_text", {}, "text", 50_000),
    ]
    with Process(database) as server:
        for tool, rest, name, limit in limits:
            assert server.call(tool, {**rest, name: "𠮟" * limit})
            for length in (limit + 1, 1_000_000):
                message = server.refusal(tool, **{**rest, name: "𠮟" * length})
                assert message == f"{name} has {length:,} characters; send at most {limit:,}."
        assert len(server.record_session(mistakes=[SLIP] * 200)["mistakes"]) == 200
        assert "at most 200" in server.refusal("record_session", mistakes=[SLIP] * 150, items=[WORD] * 51)
        assert "too many" in server.refusal("record_session", mistakes=[SLIP] * 50_000)
        assert len(server.search_history(limit=100)["mistakes"]) == 100
        assert "100" in server.refusal("search_history", limit=101)


def test_broken_bytes_are_refused_and_the_server_lives(database):
    call = b'{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":"upsert_item","arguments":%s}}'
    with Process(database) as server:
        server.greet()
        for expression in (b"\xb6\xab\xbe\xa9", b"\\ud800"):
            server.send(call % b'{"item_type":"kanji","expression":"%s"}' % expression)
            answer = server.receive()
            assert "error" in answer or answer["result"]["isError"]
        assert server.found("") == []


def test_a_session_is_all_or_nothing_and_names_every_bad_row(tutor):
    message = tutor.refusal(
        "record_session",
        items=[WORD, {**WORD, "note": "x"}, 7],
        mistakes=[{**SLIP, "item_id": "橋"}, {**SLIP, "occurred_at": "2099-01-01"}],
        reviews=[{"item_id": "箸", "review_type": "recall", "score": 4}],
    )
    assert [line.split(":")[0] for line in message.splitlines()[1:]] == [
        "items[1]",
        "items[2]",
        "mistakes[1]",
        "reviews[0]",
    ]
    assert tutor.found("") == []


def test_results_stay_within_their_budgets_however_long_the_text(tutor):
    long = {"meaning_zh": "义" * 1000, "meaning_ja": "𠮟" * 1000, "meaning_en": "e" * 1000, "notes": "注" * 5000}
    names = [f"{number}" + "𠮟" * 190 for number in range(100)]
    tutor.record_session(items=[{**WORD, **long, "expression": name, "reading": "あ" * 200} for name in names])
    texts = dict.fromkeys(["user_answer", "expected_answer", "explanation", "prompt"], "誤" * 5000)
    mistakes = [{**SLIP, **texts, "item_id": name, "confused_with": "別" * 5000} for name in names]
    receipt = tutor.record_session(mistakes=mistakes * 2, summary="要" * 5000, next_steps="次" * 5000)
    assert len(receipt["mistakes"]) == 200 and size(tutor) <= 40_000
    for number in range(50):
        tutor.update_profile(add_note=f"{number}" + "事" * 4990)
    assert size(tutor) <= 40_000 and "at most 50" in tutor.refusal("update_profile", add_note="more")
    for tool, arguments in [("search_items", {"query": "注"}), ("get_due_reviews", {}), ("search_history", {})]:
        tutor.call(tool, {**arguments, "limit": 100})
        assert size(tutor) <= 40_000 and "…" in tutor.text and '"has_more":true' in tutor.text
    briefing = tutor.get_briefing()
    assert size(tutor) <= 4_000 and briefing["has_more"] and briefing["next_steps"].endswith("…")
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
    assert (briefing["next_steps"], briefing["has_more"]) == ("次" * 200, True) and size(tutor) <= 4_000
    assert min(len(briefing[name]) for name in ("follow_ups", "confusions", "mistake_patterns", "passive_items")) >= 2


def test_an_exam_date_in_the_past_is_saved_with_a_warning(tutor):
    assert "has passed" in tutor.update_profile(exam_date="2025-07-06")["warning"]
    assert "warning" not in tutor.update_profile(exam_date="2026-07-05")
    assert "warning" not in tutor.update_profile(clear=["exam_date"])
