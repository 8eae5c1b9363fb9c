import pytest

from support import save_lists, sql, vocabulary


def words(count, prefix="語"):
    return [f"{prefix}{number}" for number in range(count)]


def learn(tutor, names, days_ago, score=3, skill="recognition", context=None, **fields):
    """Save the words with one review each. Under the fixed table a 3 waits seven days."""
    tutor.record_session(
        items=[vocabulary(name, **fields) for name in names],
        reviews=[{"item_id": name, "review_type": skill, "score": score} for name in names],
        occurred_at=tutor.clock.after(days=-days_ago),
        context=context,
    )


def targets(tutor, **arguments):
    return [(row["expression"], row["reason"]) for row in tutor.plan_practice(**arguments)["targets"]]


def test_a_briefing_a_plan_and_a_session_review_twenty_words(tutor, database):
    learn(tutor, words(20), days_ago=8, meaning_en="word")
    briefing = tutor.get_briefing()
    assert briefing["due_count"] == 20
    assert "plan_practice" in briefing["practice"]
    changes = sql(database, "SELECT count(*) FROM changes")
    plan = tutor.plan_practice(limit=20)
    assert sql(database, "SELECT count(*) FROM changes") == changes
    assert {(row["reason"], row["review_type"], row["meaning"]) for row in plan["targets"]} == {
        ("due", "speaking", "word")
    }
    reviews = [{"item_id": row["id"], "review_type": row["review_type"], "score": 4} for row in plan["targets"]]
    assert tutor.record_session(reviews=reviews, context="conversation")["due_count"] == 0
    assert tutor.get_progress(days=1)["contexts"]["conversation"] == {"reviews": 20}
    assert targets(tutor) == []


@pytest.mark.parametrize(
    ("activity", "expected"),
    [
        ("conversation", {"語": "speaking"}),
        ("listening", {"語": "listening"}),
        ("reading", {"語": "recognition", "山": "recognition"}),
        ("writing", {"語": "usage", "山": "recall"}),
    ],
)
def test_each_activity_tests_its_own_skill_and_a_kanji_only_where_it_is_written(tutor, activity, expected):
    learn(tutor, ["語"], days_ago=8)
    learn(tutor, ["山"], days_ago=8, item_type="kanji")
    plan = tutor.plan_practice(activity=activity)
    assert {row["expression"]: row["review_type"] for row in plan["targets"]} == expected
    assert "unprompted" in plan["steps"]


def test_every_reason_is_given_and_nothing_that_was_passed_today(tutor):
    learn(tutor, ["期限"], days_ago=8)
    learn(tutor, ["昨日"], days_ago=1)
    learn(tutor, ["今日"], days_ago=0)
    for days_ago in (3, 2):
        learn(tutor, ["受身"], days_ago, score=5)
    for word in ("助詞", "橋"):
        tutor.save(word)
    tutor.slip("助詞", "助詞を", problem="particle", expected_answer="助詞に")
    tutor.slip("橋", confused_with="箸")
    tutor.slip("今日", confused_with="今朝")
    rows = {row["expression"]: row for row in tutor.plan_practice()["targets"]}
    assert {word: row["reason"] for word, row in rows.items()} == {
        "期限": "due",
        "昨日": "just_learned",
        "受身": "passive",
        "助詞": "follow_up",
        "橋": "confusion",
    }
    assert rows["橋"]["confused_with"] == "箸"
    assert rows["助詞"]["last_mistake"] == {"user_answer": "助詞を", "expected_answer": "助詞に"}


@pytest.mark.parametrize(("limit", "due"), [(1, 1), (2, 2), (3, 2), (10, 8), (30, 24)])
def test_most_targets_are_due_and_the_oldest_come_first_however_many_slips_there_are(tutor, limit, due):
    learn(tutor, words(30, "新"), days_ago=8)
    learn(tutor, words(30, "古"), days_ago=20)
    tutor.record_session(items=[vocabulary(word, focus=True) for word in words(30, "印")])
    chosen = targets(tutor, limit=limit)
    assert len(chosen) == limit
    assert [word for word, reason in chosen if reason == "due"] == words(due, "古")


def test_the_queues_filters_apply_and_the_limit_is_stated(tutor):
    learn(tutor, ["切符"], days_ago=8, tags=["travel"])
    learn(tutor, ["会議"], days_ago=8)
    assert targets(tutor, tag="travel") == [("切符", "due")]
    assert "travel" in tutor.plan_practice(tag="trav")["warning"]
    assert "30" in tutor.refusal("plan_practice", limit=31)
    assert len(targets(tutor, limit=0)) == 2


def test_two_days_of_conversation_passes_are_followed_by_a_quiz(tutor, clock):
    tutor.save("語")
    for _ in range(2):
        tutor.review("語", 3, "speaking", context="conversation")
    clock.advance(days=7)
    assert targets(tutor) == [("語", "due")]
    tutor.review("語", 3, "speaking", context="conversation")
    assert tutor.plan_practice()["quiz_count"] == 0
    clock.advance(days=7)
    tutor.slip("語", "語を", problem="particle")
    plan = tutor.plan_practice()
    assert (plan["targets"], plan["quiz_count"]) == ([], 1)
    assert [row["expression"] for row in plan["quiz"]] == ["語"]
    assert 'context="quiz"' in plan["steps"]
    assert tutor.queue() == [("語", "due")]
    card = tutor.review("語", 3, "recall", context="cards")
    clock.advance(days=7)
    assert targets(tutor) == [("語", "due")]
    tutor.undo_change(id=card["change_id"])
    assert tutor.plan_practice()["quiz_count"] == 1


def test_a_word_used_in_conversation_leaves_no_follow_up_for_its_failed_recall(tutor, clock):
    for word, context in (("会話", "conversation"), ("試験", "quiz")):
        learn(tutor, [word], days_ago=1, score=1, skill="recall")
        tutor.review(word, 4, "speaking", context=context)
    assert [row["expression"] for row in tutor.get_briefing()["follow_ups"]] == ["試験"]
    clock.advance(days=1)
    assert ("試験", "follow_up") in targets(tutor)
    assert ("試験", "follow_up") not in targets(tutor, activity="reading")


def test_context_changes_no_date_or_mastery_and_a_row_may_have_its_own(tutor):
    rows = [{"item_id": word, "review_type": "usage", "score": 4} for word in "甲乙"]
    rows[1]["context"] = "cards"
    tutor.record_session(items=[vocabulary(word) for word in "甲乙丙"], reviews=rows, context="conversation")
    tutor.review("丙", 4, "usage")
    shown = [tutor.get_item(item_id=word) for word in "甲乙丙"]
    assert [each["reviews"][0]["context"] for each in shown] == ["conversation", "cards", "quiz"]
    assert shown[0]["skills"] == shown[1]["skills"] == shown[2]["skills"]


@pytest.mark.parametrize(
    ("known", "level"),
    [({}, "N5"), ({"N1": 5}, "N5"), ({"N1": 30}, "N2"), ({"N4": 330}, "N4"), ({"unknown": 1100}, "N4")],
)
def test_the_level_follows_what_is_known_and_not_what_waits(tutor, known, level):
    tutor.record_session(items=[vocabulary(word, jlpt_level="N1", status="backlog") for word in words(50, "待")])
    for jlpt_level, count in known.items():
        rows = [vocabulary(word, jlpt_level=jlpt_level, status="mastered") for word in words(count)]
        for start in range(0, count, 200):
            tutor.record_session(items=rows[start : start + 200])
    plan = tutor.plan_practice()
    assert plan["level"] == level
    assert level in plan["steps"]


def test_kana_kanji_and_grammar_do_not_raise_the_level(tutor):
    save_lists(tutor, "hiragana", "katakana", "n5-words", "n5-kanji", "n5-grammar", status="mastered")
    assert tutor.plan_practice()["level"] == "N5"


def test_a_learner_who_only_talks_still_meets_new_words_unless_much_is_due(tutor):
    tutor.record_session(items=[vocabulary(word, status="backlog") for word in words(8, "待")])
    tutor.save("趣味")
    plan = tutor.plan_practice()
    assert [row["expression"] for row in plan["new_items"]] == ["趣味", *words(4, "待")]
    assert "new_items" in plan["steps"]
    assert "get_due_reviews" in plan["steps"]
    learn(tutor, words(21), days_ago=8)
    assert "new_items" not in tutor.plan_practice()
