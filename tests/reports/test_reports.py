"""The dashboard and the worksheet, in a real browser."""

import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

import stories
from japanese_learning_mcp.clock import DAY, system_clock
from japanese_learning_mcp.reports.pdf import find_browser
from japanese_learning_mcp.services.insight import dashboard as dashboard_service
from support import Clock, Refused

ATTACK = '</script><img src=x onerror="window.attacked=1">{{7*7}}<!--'
needs_browser = pytest.mark.skipif(not find_browser(), reason="no Chrome, Edge or Chromium was found")


@pytest.fixture
def clock():
    """Commands use the real time, so the story ends now."""
    return Clock(system_clock() - 13 * DAY)


@pytest.fixture(scope="module")
def browser():
    if not find_browser():
        pytest.skip("no Chrome, Edge or Chromium was found")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def show(browser, cli, tmp_path):
    """Run a command and open its page. Any console message, error or request beyond the file fails the test."""
    noise, pages = [], []

    def open_page(command, *flags, **screen):
        path = tmp_path / f"{command}{len(pages)}.html"
        report = cli(command, "-o", path, *flags)
        pages.append(page := browser.new_page(**screen))
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(error))
        page.on("request", lambda request: request.url != path.as_uri() and noise.append(request.url))
        page.goto(path.as_uri())
        page.report = report
        return page

    yield open_page
    for page in pages:
        page.close()
    assert noise == []


def test_an_empty_memory_gets_helpful_pages(show):
    assert "japanese-learning-mcp import" in show("dashboard").inner_text("main")
    assert "Nothing is waiting" in show("worksheet").inner_text("body")


def test_the_dashboard_answers_in_order_and_agrees_with_get_progress(tutor, show):
    stories.two_weeks(tutor)
    tutor.update_profile(exam_date=tutor.clock.after(days=100)[:10])
    page, week, month = show("dashboard"), tutor.get_progress(), tutor.get_progress(days=30)
    assert page.locator("h2").all_inner_texts()[:4] == [
        "今天该做什么？",
        "备考进度跟得上吗？",
        "我的弱项在哪里？",
        "最近学得怎么样？",
    ]
    goal = [week["goal"][key] for key in ("days_left", "remaining", "needed_per_day", "actual_per_day")]
    figures = [
        week["due_count"],
        week["new_count"],
        week["streak"],
        *goal,
        0,
        "–",
        month["reviews"],
        f"{month['pass_rate']:.0%}",
    ]
    assert page.locator(".figures b").all_inner_texts() == list(map(str, figures))
    assert f"能认 {week['mastery']['recognition']:.0%}" in page.inner_text("#skills")
    assert page.locator("#confusions .count").all_text_contents() == ["2", "2", "3"]
    assert "問題を取り組んでいます" in page.inner_text("#mistakes") and "读了一页小说。" in page.inner_text("#journal")
    assert page.get_attribute("html", "lang") == page.get_attribute("#rows td:nth-child(2) span", "lang") == "zh-Hans"
    assert page.get_attribute("#rows button", "lang") == "ja"


def test_the_table_searches_filters_and_opens_a_history_by_keyboard(tutor, show):
    stories.two_weeks(tutor)
    page = show("dashboard")
    page.select_option("#type", "grammar")
    assert page.locator("#rows button").all_inner_texts() == ["〜ざるを得ない"]
    page.select_option("#type", "")
    page.fill("#search", "ミオト")
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert all(
        part in page.inner_text("dialog[open]") for part in ("見落とす", "見逃しました", "1 / 5", "大事なメール")
    )
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.textContent") == "見落とす"


def test_it_fits_a_phone_and_follows_the_dark_theme(tutor, show):
    stories.two_weeks(tutor)
    tutor.update_profile(language="en"), tutor.save("長" * 200, meaning_en="w" * 1000)
    page = show("dashboard", viewport={"width": 340, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 340 and page.inner_text("h1") == "My Japanese"
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 24, 28)"


def test_the_dashboard_shows_the_examples_that_get_item_shows(tutor, show):
    tutor.save("猫", example="ねこがいる。"), tutor.save("ねこ", example="ネコがいる。")
    tutor.merge_items(keep_item_id="猫", merge_item_id="ねこ")
    [example] = tutor.get_item(item_id="猫")["examples"]
    page = show("dashboard")
    page.click("#rows button")
    text = page.inner_text("body")
    assert example["sentence"] in text and text.count("がいる。") == 1


def test_past_its_size_the_dashboard_says_what_it_left_out(tutor, show, monkeypatch):
    stories.two_weeks(tutor)
    monkeypatch.setattr(dashboard_service, "MOST_ITEMS", 5)
    assert "表中列出 5 个条目（共 12 个）" in show("dashboard").inner_text("#all_items")


def test_whatever_was_typed_stays_text(tutor, show):
    tutor.save("橋" + ATTACK, ATTACK, meaning_en=ATTACK, notes=ATTACK, tags=[ATTACK], example=ATTACK)
    tutor.slip("橋" + ATTACK, ATTACK, confused_with="別" + ATTACK, expected_answer="正" + ATTACK, explanation=ATTACK)
    tutor.record_session(summary=ATTACK, next_steps=ATTACK)
    dashboard, worksheet = show("dashboard"), show("worksheet")
    dashboard.click("#rows button")
    for page in (dashboard, worksheet):
        assert ATTACK in page.inner_text("body") and page.locator("img").count() == 0
        assert page.evaluate("window.attacked") is None


def test_a_worksheet_asks_five_kinds_from_the_learners_own_data_and_changes_nothing(tutor, show, database):
    stories.two_weeks(tutor)
    tutor.save("締め切り", "しめきり", meaning_zh="截止日期")
    tutor.save("慌てる", "あわてる", meaning_zh="着急", example="遅刻しそうで慌てました。")
    tutor.review("慌てる", 1, "usage", reviewed_at=tutor.clock.after(days=-2))
    before = database.read_bytes()
    page = show("worksheet")
    questions = {question["reference"]: question for question in page.report["questions"]}
    assert {question["kind"] for question in questions.values()} >= {"reading", "word", "gap", "choice", "correct"}
    assert (questions["慌てる"]["answer"], questions["見落とす"]["text"]) == ("慌てました", "大事なメールを＿＿＿＿。")
    asked = page.inner_text("#questions")
    for question in questions.values():
        assert question["answer"] in page.inner_text("#key")
        assert asked.count(question["answer"]) == (question["kind"] == "choice")
    for reference in filter(None, questions):
        assert tutor.item(reference)
    assert database.read_bytes() == before


def test_a_meaning_that_spells_the_word_is_not_used_to_ask_for_it(tutor, cli, tmp_path):
    for word, reading, meaning in [
        ("経済", "けいざい", "经济"),
        ("学生", "がくせい", "学生"),
        ("手紙", "てがみ", "信"),
    ]:
        tutor.save(word, reading, meaning_zh=meaning), tutor.review(word, 1, "recall")
    questions = cli("worksheet", "-o", tmp_path / "w.html")["questions"]
    assert [(q["kind"], q["text"]) for q in questions] == [("reading", "経済"), ("reading", "学生"), ("word", "信")]


def asked(cli, tmp_path):
    return [(q["kind"], q["text"], *q["choices"]) for q in cli("worksheet", "-o", tmp_path / "w.html")["questions"]]


def test_a_question_with_two_right_answers_is_asked_another_way(tutor, cli, tmp_path):
    for word, reading, meaning in [
        ("美しい", "うつくしい", "漂亮"),
        ("綺麗", "きれい", "漂亮"),
        ("九", "きゅう", "nine"),
    ]:
        (
            tutor.save(word, reading, meaning_zh=meaning),
            tutor.review(word, 0, "recall", reviewed_at=tutor.clock.after(days=-1)),
        )
    tutor.save("九", "く", meaning_zh="nine", homograph=True, status="mastered")
    assert asked(cli, tmp_path) == [("reading", "美しい"), ("reading", "綺麗"), ("meaning", "九")]


def test_neither_a_tilde_nor_a_label_tells_the_answer(tutor, cli, tmp_path):
    tutor.save("〜そうだ（伝聞）", item_type="grammar", meaning_zh="听说")
    tutor.save("〜ものの", item_type="grammar", meaning_zh="虽然"), tutor.slip("〜ものの", confused_with="〜ものを")
    word, choice = asked(cli, tmp_path)
    assert word == ("word", "听说") and set(choice[2:]) == {"ものの", "ものを"}


def test_a_correction_needs_context_comes_once_and_is_not_seen_elsewhere(tutor, cli, tmp_path):
    tutor.slip(None, "を", problem="particle", expected_answer="に")
    for explanation in ("乗る takes に", None):
        tutor.slip(
            None, "電車を乗ります", problem="particle", expected_answer="電車に乗ります", explanation=explanation
        )
    tutor.save("駅", meaning_zh="车站", example="駅で電車に乗る。"), tutor.review("駅", 1, "usage")
    assert asked(cli, tmp_path) == [("word", "车站"), ("correct", "電車を乗ります")]


def test_an_inflection_in_one_question_does_not_answer_another(tutor, cli, tmp_path):
    tutor.save("行く", meaning_zh="去"), tutor.review("行く", 0, "recall")
    tutor.save("店", meaning_zh="铺子", example="昨日店に行った。"), tutor.review("店", 1, "usage")
    assert asked(cli, tmp_path) == [("word", "去"), ("word", "铺子")]


def test_a_sheet_with_room_says_why_an_item_is_not_on_it(tutor, show):
    tutor.save("学生", meaning_zh="学生")
    assert "need a reading" in show("worksheet").inner_text("#questions")


def test_the_table_is_searched_in_simplified_characters_and_with_any_tilde(tutor, show):
    tutor.save("図書館"), tutor.save("〜ものの", item_type="grammar")
    page = show("dashboard")
    for query, word in [("图书馆", "図書館"), ("～もの", "〜ものの")]:
        page.fill("#search", query)
        assert page.locator("#rows button").all_inner_texts() == [word]


def test_size_and_filters_choose_and_the_sheet_says_what_did_not_fit(tutor, show):
    stories.two_weeks(tutor)
    assert "另有 8 个" in show("worksheet", "--size", "3").inner_text("#questions")
    chosen = show("worksheet", "--source", stories.STORY).report["questions"]
    assert {question["reference"] for question in chosen} == {"激怒", "威厳", "黙る"}


@needs_browser
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext to read the PDF with")
def test_the_pdf_is_a4_with_the_key_on_its_own_page(tutor, cli, tmp_path):
    stories.two_weeks(tutor)
    cli("worksheet", "-o", pdf := tmp_path / "练习 1.pdf")
    *asked, key = subprocess.check_output(["pdftotext", pdf, "-"], encoding="utf-8").split("\f")[:-1]
    assert asked and "答案" in key and "答案" not in "".join(asked) and "日语练习" not in key
    assert "(A4)" in subprocess.check_output(["pdfinfo", pdf], encoding="utf-8")


def test_without_a_browser_the_message_points_to_the_html(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_BROWSER", "no-such-browser")
    with pytest.raises(Refused, match=r"Chrome, Edge or Chromium.*w\.html"):
        cli("worksheet", "-o", tmp_path / "w.pdf")
    assert (tmp_path / "w.html").exists()
