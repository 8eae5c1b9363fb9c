"""A clock that was stepped, or was wrong by a year, falsifies nothing that is done after it is corrected."""

import pytest

from support import Clock, tutor_on, vocabulary

YEAR = 365 * 1440


@pytest.fixture(params=["fixed", "fsrs"])
def learner(request, tutor):
    tutor.update_profile(scheduler=request.param)
    tutor.save("橋", "はし")
    return tutor


@pytest.mark.parametrize("minutes", [2, 1500, YEAR])
def test_the_review_made_last_decides_after_the_clock_goes_back(learner, clock, minutes):
    clock.advance(minutes=minutes)
    learner.review("橋", 4)
    clock.advance(minutes=-minutes)
    result = learner.review("橋", 0, user_answer="はち")
    assert result["next_due_at"] == clock.after(minutes=10)
    assert result["mastery"]["recognition"] == pytest.approx(0.13)
    clock.advance(minutes=10)
    [row] = learner.get_due_reviews()["items"]
    assert (row["reason"], row["last_mistake"]["user_answer"]) == ("relearn", "はち")


def test_a_review_dated_a_few_minutes_ahead_does_not_outrank_the_next(learner, clock):
    learner.review("橋", 4, reviewed_at=clock.after(minutes=4))
    assert learner.review("橋", 0)["next_due_at"] == clock.after(minutes=10)


def test_a_review_entered_late_still_counts_at_its_own_time(learner, clock):
    due_at = learner.review("橋", 4)["next_due_at"]
    clock.advance(minutes=1)
    assert learner.review("橋", 0, reviewed_at=clock.after(days=-1))["next_due_at"] > clock.after(minutes=10)
    if learner.get_briefing()["profile"]["scheduler"] == "fixed":
        assert learner.item("橋")["next_due_at"] == due_at


def dates_after(database, readings):
    """The date after each pass under FSRS, the clock reading that many days from the start."""
    clock = Clock()
    start = clock.now
    dates = []
    with tutor_on(database, clock) as tutor:
        tutor.update_profile(scheduler="fsrs")
        tutor.save("橋")
        for days in readings:
            clock.now = start
            clock.advance(days=days)
            dates.append(tutor.review("橋", 4)["next_due_at"])
    return dates


@pytest.mark.parametrize("wrong_day", [365, -9000])
def test_fsrs_takes_one_wrong_date_for_no_gap_at_all(tmp_path, wrong_day):
    right = dates_after(tmp_path / "right.db", [0, 2, 12, 50, 400])
    wrong = dates_after(tmp_path / "wrong.db", [0, 2, wrong_day, 12, 50, 400])
    assert wrong[-3:] == right[-3:]


def test_several_reviews_at_one_wrong_date_do_not_outvote_the_day_before(tmp_path):
    right = dates_after(tmp_path / "right.db", [0, 12, 50])
    wrong = dates_after(tmp_path / "wrong.db", [0, -9000, -9000, -9000, 12, 50])
    assert wrong[-2:] == right[-2:]


def test_another_skills_review_from_the_future_does_not_stay_there(tutor, clock):
    tutor.save("橋")
    clock.advance(days=365)
    tutor.review("橋", 4, "recall")
    clock.advance(days=-365)
    tutor.review("橋", 4)
    assert tutor.get_item(item_id="橋")["skills"]["recall"]["next_due_at"] == clock.after(days=14)


def test_what_was_marked_in_the_future_is_ended_by_a_review_of_today(tutor, clock):
    tutor.save("箸")
    clock.advance(days=365)
    tutor.save("橋", focus=True, recall_mastery=0.9)
    tutor.save("端", status="mastered")
    tutor.slip("橋", "箸")
    clock.advance(days=-365)
    assert tutor.review("端", 1)["item"]["status"] == "learning"
    assert tutor.review("橋", 4, "recall")["mastery"]["recall"] == pytest.approx(0.865)
    assert tutor.get_due_reviews()["follow_ups"] == []
    for _ in range(2):
        clock.advance(days=1)
        tutor.review("橋", 4, "recall")
    assert [confusion["open"] for confusion in tutor.get_item(item_id="橋")["confusions"]] == [False]
    assert tutor.upsert_item(**vocabulary("橋", focus=True))["action"] == "updated"


def test_a_mistake_made_under_a_wrong_clock_moves_no_date(learner, clock):
    due_at = learner.review("橋", 4)["next_due_at"]
    clock.advance(days=-9000)
    learner.slip("橋", "はち")
    assert learner.item("橋")["next_due_at"] == due_at


def test_a_day_in_the_future_is_not_the_last_session_nor_part_of_this_week(tutor, clock):
    tutor.save("橋")
    clock.advance(days=365)
    tutor.record_session(summary="ahead", next_steps="old plan")
    tutor.review("橋", 1, user_answer="はち")
    clock.advance(days=-365)
    tutor.record_session(summary="corrected", next_steps="new plan")
    clock.advance(days=3)
    briefing = tutor.get_briefing()
    assert briefing["last_session"]["summary"] == "corrected"
    assert (briefing["next_steps"], briefing["days_since_last_study"]) == ("new plan", 3)
    progress = tutor.get_progress(days=7)
    assert (progress["reviews"], progress["mistakes_by_type"]) == (0, {})


def test_future_reviews_are_named_by_the_briefing_until_mended_and_by_doctor_for_good(tutor, clock, cli):
    tutor.save("橋")
    tutor.save("箸")
    # The commands read the real clock.
    clock.advance(days=100 * 365)
    ahead = [tutor.review(word, 4)["review"]["id"] for word in "橋箸"]
    assert "warning" not in tutor.get_briefing()
    clock.advance(days=-100 * 365)
    tutor.review("橋", 0)
    warning = tutor.get_briefing()["warning"]
    assert "箸" in warning
    assert "橋" not in warning
    tutor.review("箸", 4)
    assert "warning" not in tutor.get_briefing()
    [check] = [check for check in cli("doctor")["checks"] if check["name"] == "clock"]
    assert check["status"] == "warning"
    for part in (*ahead, "橋", "箸", "2126-"):
        assert part in check["detail"]
