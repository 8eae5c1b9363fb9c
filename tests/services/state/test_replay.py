import pytest


@pytest.fixture(autouse=True)
def bridge(tutor):
    return tutor.save("橋", "はし", meaning_zh="桥", meaning_en="bridge")


def test_a_back_dated_review_counts_at_its_own_time(tutor, clock):
    tutor.review("橋", 5)
    result = tutor.review("橋", 1, reviewed_at=clock.after(days=-3))
    assert result["next_due_at"] == clock.after(days=30)
    assert result["mastery"]["recognition"] == pytest.approx(0.05 + 0.25 * 0.95)


def test_a_review_begins_a_backlog_item_and_only_a_later_failure_unmasters(tutor, clock):
    tutor.save("橋", status="backlog")
    assert tutor.review("橋", 4, reviewed_at=clock.after(days=-9))["item"]["status"] == "learning"
    tutor.save("橋", status="mastered")
    assert tutor.review("橋", 1, reviewed_at=clock.after(days=-1))["item"]["status"] == "mastered"
    assert tutor.review("橋", 3)["item"]["status"] == "mastered"
    assert tutor.review("橋", 2)["item"]["status"] == "learning"
    assert tutor.save("橋", status="mastered")["status"] == "mastered"


def test_a_lapse_is_a_failed_first_review_of_a_day_after_a_pass(tutor, clock):
    for day in ([1], [4], [1, 1, 4], [4, 1], [0]):
        clock.advance(days=1)
        for score in day:
            tutor.review("橋", score)
    assert tutor.get_item(item_id="橋")["lapses"] == 2


@pytest.mark.parametrize(
    ("activity", "problem", "skill"),
    [
        ("writing", "forgot", "usage"),
        ("listening", "forgot", "listening"),
        ("reading", "forgot", "recognition"),
        ("other", "particle", "usage"),
        ("other", "forgot", "recall"),
    ],
)
def test_a_mistake_is_followed_up_in_the_skill_that_it_was_made_in(tutor, activity, problem, skill):
    tutor.slip("橋", activity=activity, problem=problem)
    [follow_up] = tutor.get_briefing()["follow_ups"]
    assert follow_up["review_type"] == skill
    assert follow_up["reason"] == "mistake"


def test_any_pass_answers_a_mistake_in_reading(tutor):
    tutor.slip("橋", activity="reading", problem="forgot")
    tutor.review("橋", 3, "listening")
    assert tutor.get_briefing()["follow_ups"] == []


def test_an_archived_item_has_no_follow_up_and_no_open_confusion(tutor):
    tutor.slip("橋", confused_with="箸")
    tutor.save("橋", status="archived")
    briefing = tutor.get_briefing()
    assert briefing["follow_ups"] == []
    assert briefing["confusions"] == []


def test_the_newest_cause_is_followed_up_whatever_its_kind(tutor, clock):
    tutor.review("橋", 1, "listening")
    tutor.review("橋", 5)
    clock.advance(days=1)
    tutor.slip("橋", activity="writing", problem="forgot")
    [follow_up] = tutor.get_briefing()["follow_ups"]
    assert follow_up["reason"] == "mistake"
