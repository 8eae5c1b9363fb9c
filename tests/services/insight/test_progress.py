def test_one_in_the_morning_is_the_previous_study_day_and_travel_moves_no_past_day(tutor):
    tutor.save("橋", "はし")
    tutor.update_profile(timezone="asia/shanghai")
    assert tutor.review("橋", 4, reviewed_at="2026-03-02T01:00")["review"]["reviewed_at"] == "2026-03-01T17:00:00Z"
    tutor.review("橋", 4, reviewed_at="2026-03-02T04:00")
    days = tutor.get_progress()["by_day"]
    assert [day["day"] for day in days] == ["2026-03-01", "2026-03-02"]
    tutor.update_profile(timezone="America/New_York")
    assert tutor.get_progress()["by_day"] == days
