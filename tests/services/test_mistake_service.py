def test_mistakes_are_never_deduplicated_and_move_nothing(tutor):
    tutor.save("橋", "はし")
    before = tutor.review("橋", 4)
    first = tutor.slip("橋", "はしを", problem="particle")
    second = tutor.slip("橋", "はしを", problem="particle")
    item = tutor.item("橋")
    assert first["mistake"]["id"] != second["mistake"]["id"]
    assert item["mastery"] == before["mastery"]
    assert item["next_due_at"] == before["next_due_at"]
