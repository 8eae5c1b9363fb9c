import shutil
import subprocess

import pytest

import stories
from japanese_learning_mcp.reports.pdf import find_browser
from support import Refused


@pytest.fixture
def asked(cli, tmp_path):
    """Write a sheet, and return each question's kind, text and choices."""

    def write_sheet():
        questions = cli("worksheet", "-o", tmp_path / "w.html")["questions"]
        return [(question["kind"], question["text"], *question["choices"]) for question in questions]

    return write_sheet


def test_an_empty_memory_gets_a_helpful_page(show):
    assert "Nothing is waiting" in show("worksheet").inner_text("body")


def test_it_asks_five_kinds_from_the_learners_own_data_and_changes_nothing(tutor, show, database):
    stories.two_weeks(tutor)
    tutor.save("締め切り", "しめきり", meaning_zh="截止日期")
    tutor.save("慌てる", "あわてる", meaning_zh="着急", example="遅刻しそうで慌てました。")
    tutor.review("慌てる", 1, "usage", reviewed_at=tutor.clock.after(days=-2))
    before = database.read_bytes()

    page = show("worksheet")

    questions = page.report["questions"]
    assert {question["kind"] for question in questions} >= {"reading", "word", "gap", "choice", "correct"}
    assert [question["number"] for question in questions] == list(range(1, len(questions) + 1))
    by_reference = {question["reference"]: question for question in questions}
    assert by_reference["慌てる"]["answer"] == "慌てました"
    assert by_reference["慌てる"]["directions"] == ["polite", "past"]
    for reference, question in by_reference.items():
        assert question["answer"] in page.inner_text("#key")
        times_shown = 1 if question["kind"] == "choice" else 0
        assert page.inner_text("#questions").count(question["answer"]) == times_shown
        if reference:
            assert tutor.item(reference)
    assert database.read_bytes() == before


def test_a_meaning_that_spells_the_word_is_not_used_to_ask_for_it(tutor, asked):
    tutor.save("経済", "けいざい", meaning_zh="经济")
    tutor.save("学生", "がくせい", meaning_zh="学生")
    tutor.save("手紙", "てがみ", meaning_zh="信")
    for word in ("経済", "学生", "手紙"):
        tutor.review(word, 1, "recall")
    assert asked() == [("reading", "経済"), ("reading", "学生"), ("word", "信")]


def test_neither_a_tilde_nor_a_label_tells_the_answer(tutor, asked):
    tutor.save("〜そうだ（伝聞）", item_type="grammar", meaning_zh="听说")
    tutor.save("〜ものの", item_type="grammar", meaning_zh="虽然")
    tutor.save("〜ものを", item_type="grammar", meaning_zh="本该……却", status="mastered")
    tutor.slip("〜ものの", confused_with="〜ものを")
    meaning, choice = asked()
    assert meaning == ("meaning", "～そうだ")
    assert set(choice[2:]) == {"ものの", "ものを"}


def test_a_correction_needs_context_comes_once_and_is_not_seen_elsewhere(tutor, asked):
    tutor.slip(None, "を", problem="particle", expected_answer="に")
    tutor.slip(
        None, "電車を乗ります", problem="particle", expected_answer="電車に乗ります", explanation="乗る takes に"
    )
    tutor.slip(None, "電車を乗ります", problem="particle", expected_answer="電車に乗ります")
    tutor.save("駅", meaning_zh="车站", example="駅で電車に乗る。")
    tutor.review("駅", 1, "usage")
    assert asked() == [("word", "车站"), ("correct", "電車を乗ります")]


def test_an_inflection_in_one_question_does_not_answer_another(tutor, asked):
    tutor.save("行く", meaning_zh="去")
    tutor.review("行く", 0, "recall")
    tutor.save("店", meaning_zh="铺子", example="昨日店に行った。")
    tutor.review("店", 1, "usage")
    assert asked() == [("word", "去"), ("word", "铺子")]


def test_a_sheet_with_room_says_why_an_item_is_not_on_it(tutor, show):
    tutor.save("学生", meaning_zh="学生")
    assert "need a reading" in show("worksheet").inner_text("#questions")


def test_size_and_filters_choose_and_the_sheet_says_what_did_not_fit(tutor, show):
    stories.two_weeks(tutor)
    assert "另有 8 个" in show("worksheet", "--size", "3").inner_text("#questions")
    chosen = show("worksheet", "--source", stories.STORY).report["questions"]
    assert {question["reference"] for question in chosen} == {"激怒", "威厳", "黙る"}


@pytest.mark.parametrize(("scheme", "language"), [("light", "en"), ("dark", "zh")])
def test_it_fits_a_phone_and_prints_black_on_white(tutor, show, scheme, language):
    stories.two_weeks(tutor)
    tutor.update_profile(language=language)
    tutor.save("あ" * 90, meaning_en="unbroken" * 100)
    page = show("worksheet", viewport={"width": 320, "height": 600}, color_scheme=scheme)
    page.check("#reveal")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    on_screen = page.evaluate("getComputedStyle(document.body).color")
    assert (on_screen == "rgb(235, 233, 228)") == (scheme == "dark")
    page.uncheck("#reveal")
    page.emulate_media(media="print")
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(17, 17, 17)"
    backgrounds = page.evaluate(
        "[...document.querySelectorAll('body, .card, .tag')].map(each => getComputedStyle(each).backgroundColor)"
    )
    assert set(backgrounds) == {"rgba(0, 0, 0, 0)"}
    assert page.locator("#answers").bounding_box()["height"] > 100


def test_it_is_answered_and_marked_by_keyboard_and_the_key_waits_to_be_asked_for(tutor, show):
    tutor.save("橋", "はし", meaning_en="bridge")
    tutor.save("買う", "かう", meaning_en="to buy")
    tutor.save("売る", "うる", meaning_en="to sell", status="mastered")
    tutor.slip("買う", confused_with="売る")
    page = show("worksheet")
    assert page.locator("#answers").bounding_box()["height"] == 0
    page.keyboard.press("Tab")
    page.keyboard.type("はし")
    for _ in range(3):
        page.keyboard.press("Tab")
        page.keyboard.press("Space")
    assert page.get_by_role("textbox", name="1. 橋").input_value() == "はし"
    assert page.evaluate("[...document.querySelectorAll(':checked')].map(each => each.name || each.id)") == [
        "choice2",
        "reveal",
        "result1",
    ]
    assert page.locator("#answers").bounding_box()["height"] > 100


@pytest.mark.skipif(not find_browser(), reason="no Chrome, Edge or Chromium was found")
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext to read the PDF with")
def test_the_pdf_is_a4_with_the_key_on_its_own_page(tutor, cli, tmp_path):
    stories.two_weeks(tutor)
    pdf = tmp_path / "练习 1.pdf"
    cli("worksheet", "-o", pdf)
    text = subprocess.check_output(["pdftotext", pdf, "-"], encoding="utf-8")
    *question_pages, key = text.removesuffix("\f").split("\f")
    assert question_pages
    assert "答案" not in "".join(question_pages)
    assert "答案" in key
    assert "日语练习" not in key
    assert "(A4)" in subprocess.check_output(["pdfinfo", pdf], encoding="utf-8")


def test_without_a_browser_the_message_points_to_the_html(cli, tmp_path, no_browser):
    with pytest.raises(Refused, match=r"Chrome, Edge or Chromium.*w\.html"):
        cli("worksheet", "-o", tmp_path / "w.pdf")
    assert (tmp_path / "w.html").exists()
