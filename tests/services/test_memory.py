def test_one_key_counts_once_for_an_hour_and_only_with_the_same_arguments(tutor, clock):
    tutor.save("橋", "はし")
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
