from support import vocabulary


def answers(tutor, **filters):
    return [mistake["user_answer"] for mistake in tutor.search_history(**filters)["mistakes"]]


def summaries(tutor, **filters):
    return [session["summary"] for session in tutor.search_history(**filters)["sessions"]]


def test_history_is_searched_for_a_verb_in_any_form(tutor):
    for answer in ("電車を乗りました", "バスを乗る", "乗客が多いだ"):
        tutor.slip(None, answer, problem="particle")
    for query in ("乗る", "乗った"):
        assert answers(tutor, query=query) == ["バスを乗る", "電車を乗りました"]


def test_a_query_of_several_words_is_searched_for_as_it_is_written(tutor):
    for answer in ("バスに乗る人", "電車を乗りました"):
        tutor.slip(None, answer, problem="particle")
    assert answers(tutor, query="乗る人") == ["バスに乗る人"]


def test_history_comes_by_its_own_time_in_pages_and_from_since(tutor, clock):
    for text, days_ago in [("b", 1), ("a", 2), ("c", 0), ("d", 0)]:
        mistake = {"activity_type": "writing", "problem_type": "other", "user_answer": text}
        tutor.record_session(mistakes=[mistake], summary=text, occurred_at=clock.after(days=-days_ago))
    assert answers(tutor) == summaries(tutor) == ["d", "c", "b", "a"]
    assert answers(tutor, since=clock.after(days=-1)) == summaries(tutor, since="2026-03-01") == ["d", "c", "b"]
    assert answers(tutor, limit=2, offset=1) == summaries(tutor, limit=2, offset=1) == ["c", "b"]
    assert tutor.search_history(limit=3)["has_more"] is True
    assert tutor.search_history(limit=4)["has_more"] is False


def test_a_filter_on_the_kind_of_mistake_leaves_sessions_out(tutor):
    tutor.slip(None, "a", "speaking", "particle")
    tutor.slip(None, "b", "writing", "particle")
    tutor.slip(None, "c", "writing", "spelling")
    tutor.record_session(summary="s")
    assert answers(tutor, activity_type="writing") == ["c", "b"]
    assert answers(tutor, activity_type="writing", problem_type="particle") == ["b"]
    assert summaries(tutor, problem_type="particle") == []


def test_an_items_history_has_both_sides_of_a_confusion_and_the_sessions_that_touched_it(tutor):
    tutor.record_session(items=[vocabulary("橋")], summary="saved")
    tutor.record_session(items=[vocabulary("箸")], summary="another word")
    tutor.record_session(reviews=[{"item_id": "橋", "review_type": "recall", "score": 4}], summary="reviewed")
    tutor.slip("橋", "wanted")
    tutor.slip("箸", "given", confused_with="橋")
    tutor.slip("箸", "unrelated")
    assert answers(tutor, item_id="橋") == answers(tutor, query="橋") == ["given", "wanted"]
    assert summaries(tutor, item_id="橋") == ["reviewed", "saved"]


def test_get_item_gives_each_skill_its_own_count_score_and_date(tutor, clock):
    tutor.save("橋")
    tutor.review("橋", 5, "mixed")
    tutor.review("橋", 1, "recall")
    skills = tutor.get_item(item_id="橋")["skills"]
    assert skills["recall"] == {"mastery": 0.2325, "reviews": 2, "last_score": 1, "next_due_at": clock.after(days=1)}
    assert skills["usage"] == {"mastery": 0.25, "reviews": 1, "last_score": 5, "next_due_at": clock.after(days=30)}


def test_get_item_shows_the_ten_newest_mistakes_and_says_when_there_are_more(tutor):
    tutor.save("橋")
    for number in range(10):
        tutor.slip("橋", f"answer {number}")
    assert tutor.get_item(item_id="橋")["has_more"] is False
    tutor.slip("橋", "newest")
    detail = tutor.get_item(item_id="橋")
    assert len(detail["mistakes"]) == 10
    assert detail["mistakes"][0]["user_answer"] == "newest"
    assert detail["has_more"] is True


def test_get_item_shows_twenty_relations_and_says_when_there_are_more(tutor):
    tutor.save("橋")
    for number in range(21):
        tutor.save(f"語{number}")
        tutor.relate("橋", f"語{number}")
    detail = tutor.get_item(item_id="橋")
    assert len(detail["relations"]) == 20
    assert detail["has_more"] is True
