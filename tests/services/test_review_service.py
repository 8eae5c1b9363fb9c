import pytest


@pytest.fixture(autouse=True)
def bridge(tutor):
    return tutor.save("橋", "はし", meaning_zh="桥", meaning_en="bridge")


@pytest.mark.parametrize(("score", "minutes"), [(0, 10), (1, 1440), (2, 4320), (3, 10080), (4, 20160), (5, 43200)])
def test_each_score_has_its_interval_and_target(tutor, clock, score, minutes):
    result = tutor.review("橋", score)
    assert result["next_due_at"] == clock.after(minutes=minutes)
    assert result["mastery"]["recognition"] == pytest.approx(0.25 * score / 5)
    assert result["mastery"]["recall"] == 0


def test_mastery_rises_by_a_quarter_and_falls_by_35_percent(tutor):
    for score, after in [(5, 0.25), (5, 0.4375), (0, 0.284375), (1, 0.254844)]:
        mastery = tutor.review("橋", score, "mixed")["mastery"]
        assert set(mastery.values()) == {after}
