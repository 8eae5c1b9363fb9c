import json

import pytest

from support import Process, sql

WORD = {"item_type": "vocabulary", "expression": "橋"}
SLIP = {"activity_type": "other", "problem_type": "other"}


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
    assert item["jlpt_level"] == "unknown"
    assert item["tags"] == ["a", "b"]
    assert item["notes"] == "null"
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
def test_bad_input_says_what_to_send_and_saves_nothing(tutor, database, tool, arguments, words):
    tutor.memory.open()
    assert words in tutor.refusal(tool, **arguments)
    assert sql(database, "SELECT * FROM changes") == []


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
