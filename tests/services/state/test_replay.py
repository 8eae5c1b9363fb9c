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
