import pytest

from support import instant


@pytest.fixture(autouse=True)
def bridge(tutor):
    return tutor.save("橋", "はし", meaning_zh="桥", meaning_en="bridge")


def test_a_review_of_an_archived_item_warns_and_leaves_it_archived(tutor):
    tutor.save("橋", status="archived")
    result = tutor.review("橋", 0)
    assert result["item"]["status"] == "archived"
    assert "archived" in result["warning"]


def test_a_bare_date_is_noon_or_now_and_the_future_is_refused(tutor, clock):
    clock.now = instant("2026-03-02T09:00:00Z")
    assert tutor.review("橋", 4, reviewed_at="2026-03-01")["review"]["reviewed_at"] == "2026-03-01T12:00:00Z"
    assert tutor.review("橋", 4, reviewed_at="2026-03-02")["review"]["reviewed_at"] == "2026-03-02T09:00:00Z"
    assert tutor.review("橋", 4, reviewed_at=clock.after(minutes=5))["action"] == "recorded"
    for time in (clock.after(minutes=6), "2026-03-03"):
        assert "2026-03-02T09:00:00Z" in tutor.refusal(
            "submit_review", item_id="橋", review_type="recall", score=4, reviewed_at=time
        )


@pytest.mark.parametrize(
    ("sent", "filed"),
    [
        ({"score": 1, "user_answer": "みち"}, ["forgot"]),
        ({"score": 1, "user_answer": "みち", "error_type": "reading"}, ["reading"]),
        ({"score": 1, "confused_with": "箸"}, ["confusion"]),
        ({"score": 1}, []),
        ({"score": 2, "user_answer": "ハシ"}, []),
        ({"score": 4, "user_answer": "みち"}, []),
    ],
)
def test_a_failed_review_files_a_mistake_only_for_a_wrong_answer(tutor, sent, filed):
    tutor.submit_review(item_id="橋", review_type="recall", **sent)
    mistakes = tutor.search_history()["mistakes"]
    assert [mistake["problem_type"] for mistake in mistakes] == filed
    for mistake in mistakes:
        assert mistake["activity_type"] == "review"


def test_a_slip_in_a_sentence_is_corrected_only_by_what_the_tutor_sends(tutor):
    tutor.save("食べる", "たべる")
    tutor.review("食べる", 1, "usage", user_answer="パンに食べる", error_type="particle")
    tutor.review("食べる", 1, "usage", user_answer="食べない", expected_answer="食べた")
    passed = tutor.review("食べる", 4, user_answer="食べ", expected_answer="食べた")
    assert "expected_answer was not stored" in passed["warning"]
    for answer in ("食べる", "taberu", None):
        assert "mistake_id" not in tutor.review("食べる", 2, user_answer=answer, expected_answer=answer or "食べる")
    assert [mistake.get("expected_answer") for mistake in tutor.search_history()["mistakes"]] == ["食べた", None]


@pytest.mark.parametrize(
    ("skill", "error_type", "correction"),
    [
        ("recognition", None, "桥"),
        ("recall", None, "橋"),
        ("recognition", "reading", "はし"),
        ("usage", "particle", None),
    ],
)
def test_without_an_expected_answer_the_correction_is_what_was_asked_for(tutor, skill, error_type, correction):
    tutor.review("橋", 1, skill, user_answer="みち", error_type=error_type)
    [mistake] = tutor.search_history()["mistakes"]
    assert mistake.get("expected_answer") == correction


def test_a_form_of_the_item_is_a_mistake_only_when_the_form_was_the_problem(tutor):
    tutor.save("食べる", "たべる")
    assert "mistake_id" not in tutor.review("食べる", 1, "usage", user_answer="食べた")
    assert "mistake_id" in tutor.review("食べる", 1, "usage", user_answer="食べた", error_type="register")
    assert "mistake_id" not in tutor.review("食べる", 1, "usage", user_answer="食べる", error_type="register")
    as_expected = {"user_answer": "食べた", "expected_answer": "食べた"}
    assert "mistake_id" not in tutor.review("食べる", 1, "usage", error_type="register", **as_expected)


def test_the_lowest_pass_files_no_mistake_and_says_what_it_dropped(tutor):
    passed = tutor.review("橋", 3, confused_with="箸")
    assert "mistake_id" not in passed
    assert "confused_with was not stored" in passed["warning"]
    assert "warning" not in tutor.review("橋", 3)
    assert "warning" not in tutor.review("橋", 2, confused_with="箸")
