import pytest


@pytest.mark.parametrize(("language", "meaning"), [(None, "桥"), ("en", "bridge"), ("ja", "桥")])
def test_one_meaning_is_shown_in_the_profiles_language_if_there_is_one(tutor, language, meaning):
    tutor.update_profile(language=language)
    tutor.save("橋", meaning_zh="桥", meaning_en="bridge")
    assert tutor.get_due_reviews()["items"][0]["meaning"] == meaning


def test_a_focus_mark_lasts_until_a_later_pass(tutor, clock):
    tutor.save("橋")
    tutor.review("橋", 5)
    tutor.save("橋", focus=True)
    tutor.review("橋", 2)
    tutor.review("橋", 5, reviewed_at=clock.after(days=-1))
    assert tutor.item("橋")["focus"] is True
    tutor.review("橋", 3)
    assert "focus" not in tutor.item("橋")


def test_a_focus_mark_lasts_30_days_at_most(tutor, clock):
    tutor.save("橋", focus=True)
    clock.advance(days=30)
    assert tutor.item("橋")["focus"] is True
    clock.advance(minutes=1)
    assert "focus" not in tutor.item("橋")
