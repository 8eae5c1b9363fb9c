def lapse(tutor, word, times):
    """Fail the word on that many days, after a pass."""
    tutor.review(word, 4, reviewed_at=tutor.clock.after(days=-times - 1))
    for days_ago in range(times):
        tutor.review(word, 1, reviewed_at=tutor.clock.after(days=-days_ago))


def test_a_leech_is_a_learning_item_with_eight_lapses_and_the_worst_comes_first(tutor):
    for word, times in [("甲", 7), ("乙", 8), ("丙", 9), ("丁", 8)]:
        tutor.save(word)
        lapse(tutor, word, times)
    tutor.save("丁", status="archived")
    leeches = tutor.get_briefing()["leeches"]
    assert [(leech["expression"], leech["lapses"]) for leech in leeches] == [("丙", 9), ("乙", 8)]


def test_a_passive_item_is_recognised_well_and_produced_less_than_half_as_well(tutor):
    tutor.save("甲", recognition_mastery=0.34)
    tutor.save("乙", recognition_mastery=0.9, recall_mastery=0.1, usage_mastery=0.2)
    tutor.save("丙", recognition_mastery=0.33)
    tutor.save("丁", recognition_mastery=0.8, speaking_mastery=0.4)
    tutor.save("戊", recognition_mastery=0.9, status="archived")
    passive = tutor.get_briefing()["passive_items"]
    assert [(row["expression"], row["recognition"], row["production"]) for row in passive] == [
        ("乙", 0.9, 0.2),
        ("甲", 0.34, 0),
    ]


def test_patterns_count_90_days_of_mistakes_and_show_the_learners_latest_words(tutor, clock):
    tutor.slip(None, "too old", problem="register", occurred_at=clock.after(days=-90, minutes=-1))
    tutor.slip(None, "駅に会う", problem="particle", occurred_at=clock.after(days=-90))
    tutor.slip(None, "猫を好き", problem="particle", expected_answer="猫が好き", explanation="not shown")
    tutor.slip(None, problem="particle")
    tutor.slip(None, problem="pronunciation", explanation="long vowels")
    tutor.undo_change(id=tutor.slip(None, "undone", problem="grammar")["change_id"])
    assert tutor.get_briefing()["mistake_patterns"] == [
        {"problem_type": "particle", "count": 3, "example": {"user_answer": "猫を好き", "expected_answer": "猫が好き"}},
        {"problem_type": "pronunciation", "count": 1, "example": {"explanation": "long vowels"}},
    ]


def test_patterns_count_only_the_latest_200_mistakes(tutor, clock):
    tutor.slip(None, problem="register", occurred_at=clock.after(days=-1))
    tutor.record_session(mistakes=[{"activity_type": "speaking", "problem_type": "particle"}] * 200)
    [pattern] = tutor.get_briefing()["mistake_patterns"]
    assert pattern["count"] == 200
