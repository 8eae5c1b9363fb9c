def test_history_is_searched_for_a_verb_in_any_form(tutor):
    for answer in ("電車を乗りました", "バスを乗る", "乗客が多いだ"):
        tutor.slip(None, answer, problem="particle")
    for query in ("乗る", "乗った"):
        found = tutor.search_history(query=query)["mistakes"]
        assert [mistake["user_answer"] for mistake in found] == ["バスを乗る", "電車を乗りました"]
