import pytest

from support import instant


@pytest.fixture(autouse=True)
def bridge(tutor):
    return tutor.save("橋", "はし", meaning_zh="桥", meaning_en="bridge")


@pytest.mark.parametrize(("score", "minutes"), [(0, 10), (1, 1440), (2, 4320), (3, 10080), (4, 20160), (5, 43200)])
def test_each_score_has_its_interval_and_target(tutor, clock, score, minutes):
    result = tutor.review("橋", score)
    assert result["next_due_at"] == clock.after(minutes=minutes)
    assert result["mastery"]["recognition"] == pytest.approx(0.25 * score / 5)
    assert result["mastery"]["recall"] == 0


def test_mastery_rises_by_a_quarter_and_falls_by_35_percent(tutor):
    moves = [tutor.review("橋", score, "mixed")["mastery"] for score in (5, 5, 0, 1)]
    assert [set(move.values()) for move in moves] == [{0.25}, {0.4375}, {0.284375}, {0.254844}]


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


def test_a_review_of_an_archived_item_warns_and_leaves_it_archived(tutor):
    tutor.save("橋", status="archived")
    result = tutor.review("橋", 0)
    assert result["item"]["status"] == "archived" and "archived" in result["warning"]


def test_one_in_the_morning_is_the_previous_study_day_and_travel_moves_no_past_day(tutor):
    tutor.update_profile(timezone="asia/shanghai")
    assert tutor.review("橋", 4, reviewed_at="2026-03-02T01:00")["review"]["reviewed_at"] == "2026-03-01T17:00:00Z"
    tutor.review("橋", 4, reviewed_at="2026-03-02T04:00")
    days = tutor.get_progress()["by_day"]
    assert [day["day"] for day in days] == ["2026-03-01", "2026-03-02"]
    tutor.update_profile(timezone="America/New_York")
    assert tutor.get_progress()["by_day"] == days


def test_a_bare_date_is_noon_or_now_and_the_future_is_refused(tutor, clock):
    clock.now = instant("2026-03-02T09:00:00Z")
    assert tutor.review("橋", 4, reviewed_at="2026-03-01")["review"]["reviewed_at"] == "2026-03-01T12:00:00Z"
    assert tutor.review("橋", 4, reviewed_at="2026-03-02")["review"]["reviewed_at"] == "2026-03-02T09:00:00Z"
    assert tutor.review("橋", 4, reviewed_at=clock.after(minutes=5))["action"] == "recorded"
    for time in (clock.after(minutes=6), "2026-03-03"):
        assert "2026-03-02T09:00:00Z" in tutor.refusal(
            "submit_review", item_id="橋", review_type="recall", score=4, reviewed_at=time
        )


@pytest.mark.parametrize("time", ["yesterday", "0001-01-01T00:00:00+09:00", "9999-12-31", "2026-02-30", "1772452800"])
def test_an_unreadable_time_says_what_to_send(tutor, time):
    assert "ISO 8601" in tutor.refusal("get_due_reviews", as_of=time)


def test_a_lapse_is_a_failed_first_review_of_a_day_after_a_pass(tutor, clock):
    for day in ([1], [4], [1, 1, 4], [4, 1], [0]):
        clock.advance(days=1)
        for score in day:
            tutor.review("橋", score)
    assert tutor.get_item(item_id="橋")["lapses"] == 2


def test_one_key_counts_once_for_an_hour_and_only_with_the_same_arguments(tutor, clock):
    first = tutor.review("橋", 4, idempotency_key="k")
    clock.advance(minutes=59)
    assert tutor.review("橋", "4", idempotency_key="k") == {**first, "replayed": True}
    assert "other arguments" in tutor.refusal(
        "submit_review", item_id="橋", review_type="recall", score=4, idempotency_key="k"
    )
    assert len(tutor.get_item(item_id="橋")["reviews"]) == 1
    clock.advance(minutes=2)
    assert "replayed" not in tutor.review("橋", 4, idempotency_key="k")
    tutor.review("橋", 4)
    assert len(tutor.get_item(item_id="橋")["reviews"]) == 3


@pytest.mark.parametrize(
    ("sent", "filed"),
    [
        ({"score": 1, "user_answer": "みち"}, "forgot"),
        ({"score": 1, "user_answer": "みち", "error_type": "reading"}, "reading"),
        ({"score": 1, "confused_with": "箸"}, "confusion"),
        ({"score": 1}, None),
        ({"score": 2, "user_answer": "ハシ"}, None),
        ({"score": 4, "user_answer": "みち"}, None),
    ],
)
def test_a_failed_review_files_a_mistake_only_for_a_wrong_answer(tutor, sent, filed):
    tutor.submit_review(item_id="橋", review_type="recall", **sent)
    mistakes = tutor.search_history()["mistakes"]
    assert [(m["activity_type"], m["problem_type"]) for m in mistakes] == ([("review", filed)] if filed else [])


def test_mistakes_are_never_deduplicated_and_move_nothing(tutor):
    before = tutor.review("橋", 4)
    ids = {tutor.slip("橋", "はしを", problem="particle")["mistake"]["id"] for _ in range(2)}
    item = tutor.item("橋")
    assert len(ids) == 2 and (item["mastery"], item["next_due_at"]) == (before["mastery"], before["next_due_at"])


def test_a_slip_in_a_sentence_is_corrected_only_by_what_the_tutor_sends(tutor, clock):
    tutor.save("食べる", "たべる")
    tutor.review("食べる", 1, "usage", user_answer="パンに食べる", error_type="particle")
    tutor.review("食べる", 1, "usage", user_answer="食べない", expected_answer="食べた")
    assert (
        "expected_answer was not stored"
        in tutor.review("食べる", 4, user_answer="食べ", expected_answer="食べた")["warning"]
    )
    for answer in ("食べる", "taberu", None):
        assert "mistake_id" not in tutor.review("食べる", 2, user_answer=answer, expected_answer=answer or "食べる")
    assert [mistake.get("expected_answer") for mistake in tutor.search_history()["mistakes"]] == ["食べた", None]


def test_a_failed_item_returns_with_the_wrong_answer(tutor, clock):
    tutor.save("手紙", meaning_zh="信")
    tutor.review("手紙", 1, user_answer="卫生纸")
    clock.advance(days=1)
    assert tutor.get_due_reviews()["items"][0]["last_mistake"] == {"user_answer": "卫生纸", "expected_answer": "信"}
    tutor.review("手紙", 0)
    assert "last_mistake" not in tutor.get_due_reviews(include_not_due=True)["items"][0]
