import stories
from japanese_learning_mcp.services.insight import dashboard


def listed_words(page):
    return page.locator("#rows button").all_inner_texts()


def test_an_empty_memory_points_to_import(show):
    assert "japanese-learning-mcp import" in show("dashboard").inner_text("main")


def test_it_answers_the_learners_questions_in_order(tutor, show):
    stories.two_weeks(tutor)
    tutor.update_profile(exam_date=tutor.clock.after(days=100)[:10])
    page = show("dashboard")
    headings = page.locator("h2").all_inner_texts()
    assert headings[:4] == ["今天该做什么？", "备考进度跟得上吗？", "我的弱项在哪里？", "最近学得怎么样？"]
    assert page.locator("#confusions .count").all_text_contents() == ["2", "2", "3"]
    assert "問題を取り組んでいます" in page.inner_text("#mistakes")
    assert "读了一页小说。" in page.inner_text("#journal")


def test_its_figures_agree_with_get_progress(tutor, show):
    stories.two_weeks(tutor)
    tutor.update_profile(exam_date=tutor.clock.after(days=100)[:10])
    page = show("dashboard")
    week = tutor.get_progress()
    month = tutor.get_progress(days=30)
    today = [week["remembered"], week["due_count"], week["new_count"], week["streak"]]
    goal = [week["goal"][key] for key in ("days_left", "remaining", "needed_per_day", "actual_per_day")]
    lately = [0, "–", month["reviews"], f"{month['pass_rate']:.0%}"]
    assert page.locator(".figures b").all_inner_texts() == [str(figure) for figure in today + goal + lately]
    assert "{passing} / {tested}".format(**week["skills"]["recognition"]) in page.inner_text("#skills")
    assert week["skills"]["listening"]["tested"] == 0
    assert "未测试" in page.inner_text("#skills")
    assert "过期的复习" in page.inner_text("#exam .verdict")


def test_each_text_says_which_language_it_is_in(tutor, show):
    stories.two_weeks(tutor)
    page = show("dashboard")
    assert page.get_attribute("html", "lang") == "zh-Hans"
    assert page.get_attribute("#rows td:nth-child(2) span", "lang") == "zh-Hans"
    assert page.get_attribute("#rows button", "lang") == "ja"


def test_the_table_searches_filters_and_opens_a_history_by_keyboard(tutor, show):
    stories.two_weeks(tutor)
    page = show("dashboard")
    page.select_option("#type", "grammar")
    assert listed_words(page) == ["〜ざるを得ない"]

    page.select_option("#type", "")
    page.fill("#search", "ミオト")
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    history = page.inner_text("dialog[open]")
    for part in ("見落とす", "見逃しました", "1 / 5", "大事なメール"):
        assert part in history

    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.textContent") == "見落とす"


def test_the_table_is_searched_in_simplified_characters_and_with_any_tilde(tutor, show):
    tutor.save("図書館")
    tutor.save("〜ものの", item_type="grammar")
    page = show("dashboard")
    page.fill("#search", "图书馆")
    assert listed_words(page) == ["図書館"]
    page.fill("#search", "～もの")
    assert listed_words(page) == ["〜ものの"]


def test_it_fits_a_phone_and_follows_the_dark_theme(tutor, show):
    stories.two_weeks(tutor)
    tutor.update_profile(language="en")
    tutor.save("長" * 200, meaning_en="w" * 1000)
    page = show("dashboard", viewport={"width": 340, "height": 700}, color_scheme="dark")
    assert page.inner_text("h1") == "My Japanese"
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 24, 28)"


def test_it_shows_the_examples_that_get_item_shows(tutor, show):
    tutor.save("猫", example="ねこがいる。")
    tutor.save("ねこ", example="ネコがいる。")
    tutor.merge_items(keep_item_id="猫", merge_item_id="ねこ")
    [example] = tutor.get_item(item_id="猫")["examples"]
    page = show("dashboard")
    page.click("#rows button")
    text = page.inner_text("body")
    assert example["sentence"] in text
    assert text.count("がいる。") == 1


def test_past_its_size_it_says_what_it_left_out(tutor, show, monkeypatch):
    stories.two_weeks(tutor)
    monkeypatch.setattr(dashboard, "MOST_ITEMS", 5)
    assert "表中列出 5 个条目（共 12 个）" in show("dashboard").inner_text("#all_items")


def test_arrows_in_opposite_directions_bow_to_opposite_sides(tutor, show):
    tutor.save("促す")
    tutor.save("妨げる")
    tutor.slip("促す", confused_with="妨げる")
    tutor.slip("妨げる", confused_with="促す")
    arrows = show("dashboard").locator("#confusions path.arrow")
    boxes = [arrow.bounding_box() for arrow in arrows.all()]
    left, right = sorted(boxes, key=lambda box: box["x"])
    assert left["x"] + left["width"] < right["x"]


def test_one_marathon_day_does_not_wash_out_the_calendar(tutor, show):
    tutor.save("猫")
    for _ in range(12):
        tutor.review("猫", 4)
        tutor.clock.advance(days=1)
    for word in "犬鳥魚馬牛":
        tutor.save(word)
        tutor.review(word, 4)
    assert show("dashboard").locator('.calendar [style="--shade: 100%"]').count() == 13


def test_the_words_most_often_confused_are_drawn_first(tutor, show):
    tutor.save("猫")
    tutor.save("促す")
    tutor.slip("猫", confused_with="犬")
    tutor.slip("促す", confused_with="妨げる")
    tutor.clock.advance(days=1)
    tutor.slip("促す", confused_with="妨げる")
    assert show("dashboard").locator("#confusions .count").all_text_contents() == ["2", "1"]
