def test_an_exam_date_in_the_past_is_saved_with_a_warning(tutor):
    assert "has passed" in tutor.update_profile(exam_date="2025-07-06")["warning"]
    assert "warning" not in tutor.update_profile(exam_date="2026-07-05")
    assert "warning" not in tutor.update_profile(clear=["exam_date"])


def test_previous_holds_what_was_overwritten_and_a_repeat_changes_nothing(tutor):
    first = tutor.update_profile(language="zh", target_level="N2", new_per_day=5)
    assert first["action"] == "updated"
    assert first["previous"] == {"new_per_day": 10}
    again = tutor.update_profile(language="zh", target_level="unknown")
    assert again["action"] == "unchanged"
    assert again["profile"]["target_level"] == "N2"
    assert "change_id" not in again
    assert "previous" not in again


def test_clear_returns_a_setting_to_its_default(tutor):
    tutor.update_profile(language="zh", new_per_day=5, add_note="likes trains")
    result = tutor.update_profile(clear=["language", "new_per_day", "notes"])
    assert "language" not in result["profile"]
    assert result["profile"]["new_per_day"] == 10
    assert result["profile"]["notes"] == []
    assert result["previous"] == {"language": "zh", "new_per_day": 5, "notes": ["likes trains"]}


def test_a_note_is_removed_by_its_whole_text_or_by_a_part_that_only_it_has(tutor):
    for note in ("likes trains", "likes trains at night", "works in Osaka"):
        tutor.update_profile(add_note=note)
    assert "picks 2" in tutor.refusal("update_profile", remove_note="likes")
    assert "works in Osaka" in tutor.refusal("update_profile", remove_note="Kyoto")
    tutor.update_profile(remove_note="Likes Trains")
    assert tutor.update_profile(remove_note="osaka")["profile"]["notes"] == ["likes trains at night"]


def test_a_full_profile_takes_a_note_in_exchange_for_another(tutor):
    for number in range(50):
        tutor.update_profile(add_note=f"note {number}")
    assert "at most 50" in tutor.refusal("update_profile", add_note="new")
    assert tutor.update_profile(add_note="note 7")["action"] == "unchanged"
    assert tutor.update_profile(add_note="new", remove_note="note 7")["profile"]["notes"][-1] == "new"
