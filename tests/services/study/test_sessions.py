WORD = {"item_type": "vocabulary", "expression": "橋"}
SLIP = {"activity_type": "other", "problem_type": "other"}


def test_a_session_is_all_or_nothing_and_names_every_bad_row(tutor):
    message = tutor.refusal(
        "record_session",
        items=[WORD, {**WORD, "note": "x"}, 7],
        mistakes=[{**SLIP, "item_id": "橋"}, {**SLIP, "occurred_at": "2099-01-01"}],
        reviews=[{"item_id": "箸", "review_type": "recall", "score": 4}],
    )
    assert [line.split(":")[0] for line in message.splitlines()[1:]] == [
        "items[1]",
        "items[2]",
        "mistakes[1]",
        "reviews[0]",
    ]
    assert tutor.found("") == []
