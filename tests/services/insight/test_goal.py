import pytest

from japanese_learning_mcp.syllabus import words
from support import batches, save_lists, vocabulary


def grade(tutor, references, score):
    for rows in batches([{"item_id": each, "review_type": "recognition", "score": score} for each in references]):
        tutor.record_session(reviews=rows)


def study(tutor, first_score=4):
    """One day's queue. What is new gets `first_score`, and the rest passes."""
    rows = tutor.get_due_reviews(limit=100)["items"]
    grade(tutor, [row["id"] for row in rows if row["reason"] == "backlog"], first_score)
    grade(tutor, [row["id"] for row in rows if row["reason"] != "backlog"], 4)


def goal_of(tutor):
    return tutor.get_progress()["goal"]


def aim(tutor, level, days):
    tutor.update_profile(target_level=level, exam_date=tutor.clock.after(days=days)[:10])


def hundred_words_over_three_days(tutor):
    names = [f"語{number}" for number in range(100)]
    tutor.record_session(items=[vocabulary(name, jlpt_level="N1") for name in names])
    for _ in range(3):
        tutor.clock.advance(days=1)
        grade(tutor, names, 4)
    return names


@pytest.mark.parametrize("first_score", [4, 1])
def test_ten_new_words_a_day_are_on_track_from_the_third_day_if_seven_are_needed(tutor, clock, first_score):
    aim(tutor, "N5", days=100)
    save_lists(tutor, "n5-words")
    for _ in range(2):
        study(tutor, first_score)
        assert "on_track" not in goal_of(tutor)
        clock.advance(days=1)
    study(tutor, first_score)
    goal = goal_of(tutor)
    assert (goal["on_track"], goal["actual_per_day"], round(goal["needed_per_day"])) == (True, 10, 7)
    assert goal["finish_date"] == clock.after(days=-(-goal["remaining"] // 10))[:10]
    assert goal["syllabus"]["saved"] == goal["syllabus"]["words"] == len(words.of_level("N5"))
    assert goal["syllabus"]["remembered"] == tutor.get_progress()["remembered"]
    assert "new_per_day" not in goal["reason"]


def test_it_says_to_raise_new_per_day_with_or_without_a_verdict(tutor, clock):
    aim(tutor, "N5", days=48)
    save_lists(tutor, "n5-words")
    assert "raise it to 15" in goal_of(tutor)["reason"]
    for _ in range(3):
        clock.advance(days=1)
        study(tutor)
    goal = goal_of(tutor)
    assert goal["on_track"] is False
    assert "new_per_day is 10" in goal["reason"]
    assert "raise it to 15" in goal["reason"]


@pytest.mark.parametrize("level", ["N1", None])
def test_a_learner_who_has_failed_every_word_is_not_on_track(tutor, level):
    aim(tutor, level, days=200)
    grade(tutor, hundred_words_over_three_days(tutor), 1)
    goal = goal_of(tutor)
    assert (goal["remaining"], goal["actual_per_day"], goal["on_track"], goal["cause"]) == (100, 0, False, "failing")
    assert "finish_date" not in goal


def test_a_few_words_of_the_level_earn_no_yes(tutor):
    aim(tutor, "N1", days=200)
    hundred_words_over_three_days(tutor)
    goal = goal_of(tutor)
    assert "on_track" not in goal
    assert "n1-words" in goal["reason"]
    assert goal["syllabus"] == {"words": len(words.all_words()), "saved": 0, "remembered": 0}


def test_ordinary_failures_do_not_put_a_finished_learner_behind_but_an_overdue_pile_does(tutor, clock):
    aim(tutor, None, days=200)
    names = hundred_words_over_three_days(tutor)
    clock.advance(days=10)
    grade(tutor, names[:5], 1)
    assert (goal_of(tutor)["remaining"], goal_of(tutor)["on_track"]) == (5, True)
    clock.advance(days=6)
    goal = goal_of(tutor)
    assert goal["on_track"] is False
    assert goal["reason"].startswith("100 items are overdue, more than the 5 reviews")


def test_an_overdue_pile_is_behind_even_before_a_verdict_is_earned(tutor, clock):
    aim(tutor, "N1", days=300)
    tutor.record_session(items=[vocabulary("語")], reviews=[{"item_id": "語", "review_type": "recall", "score": 3}])
    clock.advance(days=7)
    assert "on_track" not in goal_of(tutor)
    clock.advance(days=1)
    assert goal_of(tutor)["on_track"] is False


def test_the_syllabus_counts_a_word_in_any_spelling_but_not_its_homograph(tutor):
    aim(tutor, "N5", days=200)
    tutor.save("学校", status="mastered")
    tutor.save("水", "みず")
    tutor.save("空", "くう")
    tutor.save("山", item_type="kanji")
    tutor.save("川", status="archived")
    assert goal_of(tutor)["syllabus"] == {"words": len(words.of_level("N5")), "saved": 2, "remembered": 1}
    tutor.save("川", status="learning")
    tutor.save("たべる", meaning_en="to eat")
    tutor.save("勉強する", "べんきょうする", meaning_en="to study")
    save_lists(tutor, "n5-words")
    assert goal_of(tutor)["syllabus"]["saved"] == len(words.of_level("N5"))


def test_the_verdict_does_not_turn_each_morning(tutor, clock):
    aim(tutor, "N5", days=73)
    save_lists(tutor, "n5-words")
    for _ in range(4):
        study(tutor)
        clock.advance(days=1)
    goal = goal_of(tutor)
    assert goal["actual_per_day"] < goal["needed_per_day"]
    assert goal["on_track"] is True
    assert goal["reason"].startswith("Up to yesterday 10 items")
    clock.advance(days=1)
    assert goal_of(tutor)["on_track"] is False
