from japanese_learning_mcp.services.insight.dashboard import dashboard
from support import vocabulary


def test_one_in_the_morning_is_the_previous_study_day_and_travel_moves_no_past_day(tutor):
    tutor.save("橋", "はし")
    tutor.update_profile(timezone="asia/shanghai")
    assert tutor.review("橋", 4, reviewed_at="2026-03-02T01:00")["review"]["reviewed_at"] == "2026-03-01T17:00:00Z"
    tutor.review("橋", 4, reviewed_at="2026-03-02T04:00")
    days = tutor.get_progress()["by_day"]
    assert [day["day"] for day in days] == ["2026-03-01", "2026-03-02"]
    tutor.update_profile(timezone="America/New_York")
    assert tutor.get_progress()["by_day"] == days


def test_the_figures_cover_the_days_asked_for_and_nothing_that_was_undone(tutor, clock):
    tutor.save("橋")
    tutor.review("橋", 5, reviewed_at=clock.after(days=-3))
    tutor.slip("橋", problem="register", occurred_at=clock.after(days=-3))
    tutor.review("橋", 3, reviewed_at=clock.after(days=-2))
    tutor.slip("橋", problem="particle", occurred_at=clock.after(days=-2))
    tutor.review("橋", 2)
    tutor.review("橋", 4)
    tutor.undo_change(id=tutor.review("橋", 0, user_answer="みち")["change_id"])
    progress = tutor.get_progress(days=3)
    assert progress["reviews"] == 3
    assert progress["pass_rate"] == 0.667
    assert progress["by_day"] == [
        {"day": "2026-02-28", "reviews": 1, "pass_rate": 1},
        {"day": "2026-03-02", "reviews": 2, "pass_rate": 0.5},
    ]
    assert progress["mistakes_by_type"] == {"particle": 1}


def test_items_are_counted_by_level_and_status_and_mastery_is_a_mean_over_the_practised(tutor):
    tutor.save("甲", jlpt_level="N5", recall_mastery=0.8)
    tutor.save("乙", jlpt_level="N5", status="mastered", recognition_mastery=0.5)
    tutor.save("丙", status="backlog")
    tutor.save("丁", status="archived", recall_mastery=1)
    progress = tutor.get_progress()
    assert progress["item_count"] == 4
    assert progress["items_by_status"] == {"backlog": 1, "learning": 1, "mastered": 1, "archived": 1}
    assert progress["items_by_level"] == {
        "N5": {"learning": 1, "mastered": 1},
        "unknown": {"backlog": 1, "archived": 1},
    }
    assert progress["practised_count"] == 2
    assert progress["mastery"] == {"recognition": 0.25, "recall": 0.4, "listening": 0, "speaking": 0, "usage": 0}


def test_a_streak_counts_any_kind_of_study_and_today_does_not_break_it_yet(tutor, clock):
    tutor.save("橋")
    tutor.review("橋", 4, reviewed_at=clock.after(days=-5))
    tutor.undo_change(id=tutor.review("橋", 4, reviewed_at=clock.after(days=-4))["change_id"])
    tutor.record_session(summary="s", occurred_at=clock.after(days=-3))
    tutor.slip("橋", occurred_at=clock.after(days=-2))
    tutor.review("橋", 4, reviewed_at=clock.after(days=-1))
    assert tutor.get_progress()["streak"] == 3
    clock.advance(days=1)
    assert tutor.get_progress()["streak"] == 0


def test_the_coming_load_puts_the_overdue_on_today(tutor, clock):
    for word in "甲乙丙丁":
        tutor.save(word)
    tutor.review("甲", 1, reviewed_at=clock.after(days=-9))
    tutor.review("乙", 0)
    tutor.review("丙", 2)
    tutor.review("丁", 5)
    load = tutor.get_progress()["coming_load"]
    assert len(load) == 14
    assert [day for day in load if day["due"]] == [{"day": "2026-03-02", "due": 2}, {"day": "2026-03-05", "due": 1}]


def test_the_goal_counts_what_was_never_passed_up_to_the_target_level(tutor, clock):
    tutor.update_profile(target_level="N4", exam_date="2026-03-12")
    tutor.save("易", jlpt_level="N5")
    tutor.save("並", jlpt_level="N4", status="backlog")
    tutor.save("無")
    tutor.save("難", jlpt_level="N3")
    tutor.save("知", jlpt_level="N4", status="mastered")
    tutor.save("捨", jlpt_level="N4", status="archived")
    tutor.save("済", jlpt_level="N4")
    tutor.review("済", 3, reviewed_at=clock.after(days=-1))
    tutor.review("難", 5)
    goal = tutor.get_progress(days=2)["goal"]
    assert goal["days_left"] == 10
    assert goal["remaining"] == 3
    assert goal["needed_per_day"] == 0.3
    assert goal["actual_per_day"] == 0.5
    assert "among 5 saved" in goal["note"]
    assert "Only 3 are" in goal["note"]
    assert "on_track" not in goal


def test_a_hundred_items_and_three_days_earn_a_verdict_until_the_exam_has_passed(tutor, clock):
    tutor.update_profile(exam_date="2026-06-09")
    tutor.record_session(items=[vocabulary(f"語{number}", jlpt_level="N1") for number in range(100)], summary="s")
    tutor.record_session(summary="s", occurred_at=clock.after(days=-1))
    assert "on_track" not in tutor.get_progress(days=1)["goal"]
    tutor.record_session(summary="s", occurred_at=clock.after(days=-2))
    assert tutor.get_progress(days=1)["goal"]["on_track"] is False
    tutor.review("語0", 4)
    goal = tutor.get_progress(days=1)["goal"]
    assert goal["needed_per_day"] == goal["actual_per_day"] == 1
    assert goal["on_track"] is True
    assert "too few" not in goal["note"]
    clock.advance(days=99)
    assert tutor.get_progress()["goal"]["needed_per_day"] == 99
    clock.advance(days=1)
    goal = tutor.get_progress()["goal"]
    assert goal["note"] == "The exam date has passed."
    assert "needed_per_day" not in goal
    assert "on_track" not in goal


def test_a_failure_that_names_its_kind_counts_once_with_or_without_an_answer(tutor):
    tutor.save("橋", "はし")
    tutor.review("橋", 0, error_type="forgot", reviewed_at=tutor.clock.after(days=-40))
    tutor.record_session(reviews=[{"item_id": "橋", "review_type": "recall", "score": 0, "error_type": "forgot"}] * 3)
    tutor.review("橋", 1, error_type="forgot", user_answer="みち")
    tutor.review("橋", 2, error_type="pronunciation", user_answer="はし")
    tutor.review("橋", 3, error_type="spelling")
    tutor.undo_change(id=tutor.review("橋", 0, error_type="meaning")["change_id"])
    tutor.undo_change(id=tutor.review("橋", 0, error_type="reading", user_answer="きょう")["mistake_id"])
    assert tutor.get_progress()["mistakes_by_type"] == {"forgot": 4, "pronunciation": 1}
    assert tutor.resource("stats")["mistakes_by_type"] == {"forgot": 4, "pronunciation": 1}
    shown = tutor.memory.read(dashboard)
    examples = [(shown.words[row.item_id].expression, row.user_answer) for row in shown.mistake_examples["forgot"]]
    assert examples == [("橋", "みち"), ("橋", None)]
