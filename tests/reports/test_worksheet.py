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
    assert by_reference["見落とす"]["text"] == "大事なメールを＿＿＿＿。"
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


def test_a_question_with_two_right_answers_is_asked_another_way(tutor, asked):
    tutor.save("美しい", "うつくしい", meaning_zh="漂亮")
    tutor.save("綺麗", "きれい", meaning_zh="漂亮")
    tutor.save("九", "きゅう", meaning_zh="nine")
    for word in ("美しい", "綺麗", "九"):
        tutor.review(word, 0, "recall", reviewed_at=tutor.clock.after(days=-1))
    tutor.save("九", "く", meaning_zh="nine", homograph=True, status="mastered")
    assert asked() == [("reading", "美しい"), ("reading", "綺麗"), ("meaning", "九")]


def test_neither_a_tilde_nor_a_label_tells_the_answer(tutor, asked):
    tutor.save("〜そうだ（伝聞）", item_type="grammar", meaning_zh="听说")
    tutor.save("〜ものの", item_type="grammar", meaning_zh="虽然")
    tutor.slip("〜ものの", confused_with="〜ものを")
    word, choice = asked()
    assert word == ("word", "听说")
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


def test_without_a_browser_the_message_points_to_the_html(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_BROWSER", "no-such-browser")
    with pytest.raises(Refused, match=r"Chrome, Edge or Chromium.*w\.html"):
        cli("worksheet", "-o", tmp_path / "w.pdf")
    assert (tmp_path / "w.html").exists()
