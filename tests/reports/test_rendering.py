import pytest

from support import MARKUP


@pytest.mark.parametrize("command", ["dashboard", "worksheet"])
def test_whatever_was_typed_stays_text(tutor, show, command):
    word = "橋" + MARKUP
    tutor.save(word, MARKUP, meaning_en=MARKUP, notes=MARKUP, tags=[MARKUP], example=MARKUP)
    tutor.slip(word, MARKUP, confused_with="別" + MARKUP, expected_answer="正" + MARKUP, explanation=MARKUP)
    tutor.record_session(summary=MARKUP, next_steps=MARKUP)
    page = show(command)
    if command == "dashboard":
        page.click("#rows button")
    assert MARKUP in page.inner_text("body")
    assert page.locator("img").count() == 0
    assert page.evaluate("window.attacked") is None
