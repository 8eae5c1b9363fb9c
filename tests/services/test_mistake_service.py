def test_mistakes_are_never_deduplicated_and_move_nothing(tutor):
    tutor.save("橋", "はし")
    before = tutor.review("橋", 4)
    ids = {tutor.slip("橋", "はしを", problem="particle")["mistake"]["id"] for _ in range(2)}
    item = tutor.item("橋")
    assert len(ids) == 2
    assert item["mastery"] == before["mastery"]
    assert item["next_due_at"] == before["next_due_at"]
