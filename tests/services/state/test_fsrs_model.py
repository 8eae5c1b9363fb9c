from datetime import UTC, datetime, timedelta

import fsrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from japanese_learning_mcp.services.state import fsrs_model

GAPS = st.one_of(st.just(0), st.integers(1, 5), st.integers(1, 2_000))


@settings(max_examples=300)
@given(st.lists(st.tuples(GAPS, st.integers(1, 4)), min_size=1, max_size=60), st.sampled_from([0.7, 0.9, 0.97]))
def test_the_formulas_give_what_the_library_does(answers, retention):
    scheduler = fsrs.Scheduler(
        desired_retention=retention, learning_steps=(), relearning_steps=(), enable_fuzzing=False
    )
    card = fsrs.Card(card_id=1)
    moment = datetime(2020, 1, 1, tzinfo=UTC)
    for days, rating in answers:
        moment += timedelta(days=days)
        card, _ = scheduler.review_card(card, fsrs.Rating(rating), moment)
    stability = fsrs_model.stability_after(answers)
    assert stability == pytest.approx(card.stability, rel=1e-9)
    assert fsrs_model.days_to_wait(stability, retention) == (card.due - moment).days
