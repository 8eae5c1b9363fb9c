def test_an_exam_date_in_the_past_is_saved_with_a_warning(tutor):
    assert "has passed" in tutor.update_profile(exam_date="2025-07-06")["warning"]
    assert "warning" not in tutor.update_profile(exam_date="2026-07-05")
    assert "warning" not in tutor.update_profile(clear=["exam_date"])
