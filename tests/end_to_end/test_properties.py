"""Properties of the pure rules, on seeded random input."""

from hypothesis import given
from hypothesis import strategies as st

from japanese_learning_mcp.japanese.normalize import fold, normalize_expression, readings_conflict
from japanese_learning_mcp.services.review_service import moved_mastery

texts = st.text(st.one_of(st.sampled_from("～〜~ 　\tｶﾞがA\u3099\u200b"), st.characters()))


@given(texts)
def test_normalising_is_idempotent_and_ignores_what_it_should(text):
    normal = normalize_expression(text)
    assert normalize_expression(normal) == normal == normalize_expression(f" 〜{text}　")
    assert not normal.startswith(("~", " "))
    assert "  " not in normal
    assert "〜" not in normal
    assert fold(text.replace("が", "ガ")) == fold(text)


@given(texts, texts)
def test_reading_conflict_is_symmetric_and_never_with_itself(first, second):
    assert readings_conflict(first, second) == readings_conflict(second, first)
    assert not readings_conflict(first, first)


@given(st.floats(0, 1), st.lists(st.integers(0, 5)))
def test_mastery_stays_in_bounds_and_never_overshoots(mastery, scores):
    for score in scores:
        moved = moved_mastery(mastery, score)
        assert 0 <= min(mastery, score / 5) <= moved <= max(mastery, score / 5) <= 1
        mastery = moved
