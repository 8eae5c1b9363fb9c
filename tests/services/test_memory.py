import os

import pytest

from support import tutor_on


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


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open file be replaced")
def test_a_file_put_in_the_databases_place_is_read_from_the_next_call_on(tutor, database, tmp_path):
    with tutor_on(tmp_path / "other.db") as other:
        other.save("箸")
    tutor.save("橋")
    (tmp_path / "other.db").replace(database)
    assert tutor.found("") == ["箸"]
