import random

import pytest

from support import vocabulary


def follow_ups(tutor, **more):
    return [(row["expression"], row["review_type"]) for row in tutor.get_due_reviews(**more)["follow_ups"]]


def test_rows_come_by_reason_and_reading_them_writes_nothing(tutor, clock, database):
    tutor.save("甲", status="backlog")
    for word in "乙丙丁":
        tutor.save(word)
    tutor.save("戊", status="mastered")
    tutor.save("己", status="archived")
    tutor.review("丙", 1, reviewed_at=clock.after(days=-2))
    tutor.review("丁", 0, reviewed_at=clock.after(minutes=-10))
    before = database.read_bytes()
    result = tutor.get_due_reviews(limit=3)
    assert result["due_count"] == 2
    assert result["new_count"] == 2
    assert result["has_more"] is True
    assert tutor.queue() == [("丁", "relearn"), ("丙", "due"), ("乙", "new"), ("甲", "backlog")]
    assert database.read_bytes() == before


def test_a_relearn_item_comes_before_900_overdue(tutor, clock):
    for first in range(0, 900, 100):
        words = [f"語{number}" for number in range(first, first + 100)]
        tutor.record_session(
            items=[vocabulary(word) for word in words],
            reviews=[{"item_id": word, "review_type": "recall", "score": 1} for word in words],
            occurred_at=clock.after(days=-5 - first // 100),
        )
    tutor.save("橋")
    tutor.review("橋", 0, reviewed_at=clock.after(minutes=-11))
    result = tutor.get_due_reviews(limit=20)
    assert result["items"][0]["expression"] == "橋"
    assert result["due_count"] == 901
    assert len(result["items"]) == 20
    rest = [(row["due_at"], row["id"]) for row in result["items"][1:]]
    assert rest == sorted(rest)
    assert result["items"][1]["expression"] == "語800"
    assert tutor.get_due_reviews(item_type="vocabulary")["due_count"] == 901
    for advised in (tutor.get_briefing(), tutor.get_progress()):
        assert "64 reviews a day" in advised["advice"]
        assert "fsrs" in advised["advice"]
    assert "update_profile" not in str(tutor.resource("stats"))
    tutor.update_profile(scheduler="fsrs")
    assert "advice" not in tutor.get_progress()


def test_the_backlog_gives_the_easiest_first_and_only_so_many_a_day(tutor, clock):
    tutor.update_profile(new_per_day=2)
    for word, level in [("甲", "unknown"), ("乙", "N1"), ("丙", "N5"), ("丁", "N5")]:
        tutor.save(word, status="backlog", jlpt_level=level)
    assert tutor.queue() == [("丙", "backlog"), ("丁", "backlog")]
    tutor.review("丙", 4)
    assert tutor.queue(jlpt_level="N1") == [("乙", "backlog")]
    tutor.review("丁", 4)
    assert tutor.queue() == []
    assert tutor.get_due_reviews()["next_due_at"] == clock.after(days=14)
    assert tutor.queue(as_of="2026-03-03") == [("乙", "backlog"), ("甲", "backlog")]


def test_a_row_asks_the_failed_skill_then_the_untried_then_the_weakest(tutor):
    tutor.save("橋")
    steps = [
        ("recognition", 5, "recall"),
        ("recall", 3, "usage"),
        ("listening", 1, "listening"),
        ("usage", 4, "listening"),
        ("listening", 3, "recall"),
        ("mixed", 0, "recognition"),
        ("recognition", 3, "recall"),
    ]
    for skill, score, asked_next in steps:
        tutor.review("橋", score, skill)
        [row] = tutor.get_due_reviews(include_not_due=True)["items"]
        assert row["review_type"] == asked_next


def test_a_skill_filter_follows_that_skills_own_reviews(tutor, clock):
    for word in "甲乙丙丁":
        tutor.save(word)
    tutor.save("戊", status="mastered", recognition_mastery=0.9)
    tutor.review("甲", 1, "speaking")
    tutor.review("甲", 5)
    tutor.review("丙", 5)
    tutor.review("丁", 5, "mixed")
    clock.advance(days=2)
    drill = [("甲", "due"), ("戊", "new"), ("丙", "new"), ("乙", "new")]
    assert tutor.queue(review_type="speaking") == drill
    assert tutor.queue(review_type="speaking", include_not_due=True) == [*drill, ("丁", "early")]
    result = tutor.get_due_reviews(review_type="speaking")
    assert result["due_count"] == 1
    assert result["new_count"] == 3
    assert result["items"][1]["review_type"] == "speaking"


def test_filters_take_nested_names_and_an_unknown_one_suggests_the_known(tutor):
    tutor.save("甲", source="日本語::Core", tags=["Lesson 1"])
    tutor.save("乙", source="走れメロス", tags=["lesson 10"])
    assert tutor.queue(source="日本語") == tutor.queue(tag="lesson 1") == [("甲", "new")]
    assert "走れメロス" in tutor.get_due_reviews(source="メロス")["warning"]


def test_a_failed_skill_pushed_out_by_a_pass_follows_up_until_it_is_passed(tutor, clock):
    tutor.save("橋")
    tutor.review("橋", 0, "speaking", user_answer="みち")
    assert follow_ups(tutor) == []
    assert tutor.review("橋", 5)["next_due_at"] == clock.after(days=30)
    [row] = tutor.get_due_reviews()["follow_ups"]
    assert row["review_type"] == "speaking"
    assert row["user_answer"] == "みち"
    assert row["expected_answer"] == "橋"
    tutor.review("橋", 5, "recall")
    assert follow_ups(tutor) == [("橋", "speaking")]
    tutor.review("橋", 3, "speaking")
    assert follow_ups(tutor) == []


def test_a_speaking_mistake_needs_a_later_productive_pass_in_a_later_change(tutor, clock):
    tutor.save("橋")
    tutor.record_session(
        mistakes=[{"item_id": "橋", "activity_type": "speaking", "problem_type": "forgot"}],
        reviews=[{"item_id": "橋", "review_type": "speaking", "score": 5}],
    )
    tutor.review("橋", 5, "recall", reviewed_at=clock.after(days=-1))
    tutor.review("橋", 5)
    assert follow_ups(tutor) == [("橋", "speaking")]
    assert follow_ups(tutor, item_type="kanji") == []
    tutor.review("橋", 3, "recall")
    assert follow_ups(tutor) == []


def test_a_follow_up_lasts_30_days_counted_to_as_of(tutor, clock):
    # A mastered item is never due, so it cannot leave the follow-ups by being listed in the queue.
    tutor.save("橋", status="mastered")
    tutor.slip("橋", problem="forgot")
    assert follow_ups(tutor, as_of=clock.after(days=30)) == [("橋", "speaking")]
    assert follow_ups(tutor, as_of=clock.after(days=30, minutes=1)) == []


def test_follow_ups_are_the_newest_five_not_listed_and_last_30_days(tutor, clock):
    for word in "甲乙丙丁戊己":
        clock.advance(minutes=1)
        tutor.save(word, status="mastered", focus=True)
    tutor.save("庚")
    tutor.slip("庚", "かのえ", problem="forgot")
    assert [word for word, _ in follow_ups(tutor)] == list("己戊丁丙乙")
    assert tutor.get_due_reviews()["items"][0]["last_mistake"]["user_answer"] == "かのえ"
    tutor.save("己", focus=False)
    tutor.review("戊", 4)
    assert [word for word, _ in follow_ups(tutor)] == list("丁丙乙甲")
    clock.advance(days=30, minutes=1)
    assert follow_ups(tutor) == []


def test_over_60_days_words_move_on_to_usage_and_each_days_queue_empties(tutor, clock):
    chance = random.Random(1)
    asked = {}
    for number in range(12):
        tutor.save(f"語{number}")
    for _ in range(60):
        for _round in range(10):
            rows = tutor.get_due_reviews(as_of=clock.after(minutes=10))["items"]
            if not rows:
                break
            clock.advance(minutes=10)
            for row in rows:
                asked.setdefault(row["id"], []).append(row["review_type"])
                tutor.review(row["id"], chance.choice([0, 1, 3, 3, 4, 4]), row["review_type"])
        assert rows == []
        clock.advance(days=1)
    assert len(asked) == 12
    for skills in asked.values():
        assert list(dict.fromkeys(skills)) == ["recognition", "recall", "usage"]


def test_using_a_word_that_was_marked_as_known_begins_nothing(tutor):
    tutor.update_profile(new_per_day=1)
    tutor.save("猫", status="backlog")
    tutor.save("犬", status="backlog")
    tutor.save("猫", status="mastered")
    tutor.review("猫", 5, "speaking")
    assert tutor.queue() == [("犬", "backlog")]


def test_a_focus_mark_does_not_hide_an_open_slip(tutor, clock):
    tutor.save("猫")
    tutor.review("猫", 5)
    tutor.slip("猫", "猫を好き", problem="particle", expected_answer="猫が好き")
    clock.advance(days=1)
    tutor.save("猫", focus=True)
    [follow_up] = tutor.get_due_reviews()["follow_ups"]
    assert follow_up["review_type"] == "speaking"
    assert follow_up["expected_answer"] == "猫が好き"


def test_the_backlog_allowance_counts_an_item_however_it_was_begun(tutor):
    tutor.update_profile(new_per_day=2)
    for word in "甲乙丙":
        tutor.save(word, status="backlog")
    tutor.save("甲", example="甲だ。")
    tutor.review("甲", 4)
    tutor.review("乙", 5)
    tutor.save("乙", status="mastered")
    assert tutor.queue() == []


@pytest.mark.parametrize("time", ["yesterday", "0001-01-01T00:00:00+09:00", "9999-12-31", "2026-02-30", "1772452800"])
def test_an_unreadable_time_says_what_to_send(tutor, time):
    assert "ISO 8601" in tutor.refusal("get_due_reviews", as_of=time)


def test_a_failed_item_returns_with_the_wrong_answer(tutor, clock):
    tutor.save("手紙", meaning_zh="信")
    tutor.review("手紙", 1, user_answer="卫生纸")
    clock.advance(days=1)
    assert tutor.get_due_reviews()["items"][0]["last_mistake"] == {"user_answer": "卫生纸", "expected_answer": "信"}
    tutor.review("手紙", 0)
    assert "last_mistake" not in tutor.get_due_reviews(include_not_due=True)["items"][0]


def test_a_queue_that_just_fits_its_limit_has_no_more(tutor):
    tutor.save("甲")
    tutor.save("乙")
    assert tutor.get_due_reviews(limit=2)["has_more"] is False
    assert tutor.get_due_reviews(limit=1)["has_more"] is True


def test_asking_for_mixed_keeps_the_whole_queue(tutor, clock):
    tutor.save("橋")
    tutor.review("橋", 1, "recall", reviewed_at=clock.after(days=-1))
    [row] = tutor.get_due_reviews(review_type="mixed")["items"]
    assert row["reason"] == "due"
    assert row["review_type"] == "mixed"


def test_a_skill_never_passed_is_asked_before_a_weaker_one(tutor):
    tutor.save("橋", recall_mastery=0.9, usage_mastery=0.9)
    tutor.review("橋", 3)
    assert tutor.get_due_reviews(include_not_due=True)["items"][0]["review_type"] == "recall"


def test_a_skill_drill_begins_with_the_best_known_and_then_the_mastered(tutor):
    tutor.save("甲")
    tutor.save("乙", status="mastered")
    tutor.save("丙", recognition_mastery=0.5)
    assert tutor.queue(review_type="speaking") == [("丙", "new"), ("乙", "new"), ("甲", "new")]


def test_an_item_due_at_midnight_utc_is_counted_once(tutor):
    tutor.save("橋")
    tutor.review("橋", 1, reviewed_at="2026-03-01T00:00:00Z")
    assert tutor.get_due_reviews()["due_count"] == 1
