from support import vocabulary


def test_a_change_is_summed_up_by_what_it_added_and_edited(tutor, cli, clock):
    tutor.save("橋")
    session = tutor.record_session(
        items=[vocabulary("橋", notes="n"), vocabulary("箸", example="箸で食べる。")],
        relations=[{"from_item_id": "橋", "to_item_id": "箸", "relation_type": "confusable_with"}],
        reviews=[{"item_id": "橋", "review_type": "recall", "score": 1, "user_answer": "箸"}],
        summary="s",
    )
    change = cli("history")["changes"][0]
    assert change["change_id"] == session["change_id"]
    assert change["made_at"] == clock.after()
    assert change["expressions"] == ["橋", "箸"]
    assert change["counts"] == dict.fromkeys(
        ["items", "relations", "examples", "reviews", "mistakes", "sessions", "edits"], 1
    )
