"""A word's history, and the confusions."""

from playwright.sync_api import expect

import stories
from japanese_learning_mcp.services.insight import dashboard

RULE = "橋 rises in pitch, and 箸 falls."


def open_history(page, word):
    page.fill("#search", word)
    page.click("#rows button")
    return page.inner_text("dialog[open]")


def directions(page):
    return [" ".join(text.split()) for text in page.locator("#confusions .direction:visible").all_inner_texts()]


def test_every_word_on_the_page_opens_its_history_even_past_the_tables_size(tutor, show, monkeypatch):
    stories.two_weeks(tutor)
    tutor.save("難解")
    for days_ago in range(12, 3, -1):
        tutor.review("難解", 4 if days_ago == 12 else 1, reviewed_at=tutor.clock.after(days=-days_ago))
    for _ in range(3):
        tutor.review("把握", 5)
    tutor.save("余分", status="backlog")
    tutor.save("余計", status="archived")
    monkeypatch.setattr(dashboard, "MOST_ITEMS", 1)
    page = show("dashboard")
    for place in ("queue", "follow_ups", "leeches", "passive", "confusions", "mistakes"):
        words = page.locator(f"#{place} [data-item]:visible").all()
        assert words, place
        for word in words:
            word.dispatch_event("click")
            expect(page.locator("dialog[open] h2")).to_have_text(word.inner_text().split()[0])
            page.keyboard.press("Escape")
    assert "（共 15 个）" in page.inner_text("#all_items")


def test_it_is_reached_read_and_left_by_keyboard(tutor, show):
    stories.two_weeks(tutor)
    page = show("dashboard")
    page.fill("#search", "ミオト")
    # Past the switch, four filters and six column heads.
    for key in (*["Tab"] * 12, "Enter"):
        page.keyboard.press(key)
    history = page.inner_text("dialog[open]")
    for part in ("見落とす", "見逃しました", "1 / 5", "大事なメールを見落とした。 由模型生成", "未测试"):
        assert part in history

    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.textContent") == "見落とす"


def test_back_closes_a_history_and_close_leaves_no_step_behind(tutor, show):
    tutor.save("橋")
    tutor.save("箸")
    tutor.relate("橋", "箸")
    page = show("dashboard")
    page.click("nav a[href='#all_items']")
    title = page.locator("dialog[open] h2")
    open_history(page, "橋")
    scrolled = page.evaluate("scrollY")
    page.click("dialog .word")
    expect(title).to_have_text("箸")
    page.go_back()
    expect(title).to_have_text("橋")
    page.go_back()
    expect(title).to_have_count(0)
    assert page.evaluate("scrollY") == scrolled

    open_history(page, "橋")
    page.click("dialog .word")
    page.click("#close")
    page.wait_for_function("() => !history.state.steps")
    page.go_back()
    assert page.url.endswith(".html")
    expect(title).to_have_count(0)


def test_on_a_phone_close_stays_in_reach_in_a_long_history(tutor, show):
    tutor.save("長" * 200, "なが" * 100, notes="note " * 60)
    tutor.record_session(reviews=[{"item_id": "長" * 200, "review_type": "recall", "score": 4}] * 40)
    page = show("dashboard", viewport={"width": 320, "height": 568}, has_touch=True)
    page.tap("#rows button")
    last_line = page.get_by_text("Older history is left out")
    last_line.scroll_into_view_if_needed()
    expect(last_line).to_be_in_viewport()
    expect(page.locator("#close")).to_be_in_viewport(ratio=1)
    page.tap("#close")
    assert not page.is_visible("dialog")


def test_it_shows_the_examples_that_get_item_shows(tutor, show):
    tutor.save("猫", example="ねこがいる。")
    tutor.save("ねこ", example="ネコがいる。")
    tutor.merge_items(keep_item_id="猫", merge_item_id="ねこ")
    [example] = tutor.get_item(item_id="猫")["examples"]
    text = open_history(show("dashboard"), "猫")
    assert example["sentence"] in text
    assert text.count("がいる。") == 1


def test_a_history_names_the_word_it_was_confused_with_and_the_explanation(tutor, show):
    tutor.save("橋", "はし")
    tutor.save("箸", "はし")
    tutor.slip("橋", confused_with="箸", explanation=RULE)
    tutor.slip("橋", confused_with="端")
    tutor.undo_change(id=tutor.slip("橋", confused_with="梯")["change_id"])
    page = show("dashboard")
    history = open_history(page, "橋")
    assert "橋 taken for 箸" in history
    assert "橋 taken for 端" in history
    assert "梯" not in page.inner_text("body")
    assert RULE in page.inner_text("dialog li:has(button)")

    page.click("dialog button.word")
    assert page.inner_text("dialog h2") == "箸"
    assert "橋 taken for 箸" in page.inner_text("dialog")
    assert RULE in page.inner_text("dialog")


def test_one_off_slips_push_out_no_direction_of_a_two_way_confusion(tutor, show):
    tutor.save("橋", "はし")
    tutor.save("箸", "はし")
    tutor.relate("橋", "箸", "confusable_with", explanation=RULE)
    tutor.slip("箸", confused_with="橋")
    for _ in range(3):
        tutor.slip("橋", confused_with="箸")
    tutor.clock.advance(days=1)
    for word in "一二三四五六七八九十百千万円年月火水木金土山川田中上下左右人":
        tutor.save(word)
        tutor.slip(word, confused_with="犬")
    tutor.save("人", status="archived")
    page = show("dashboard")
    assert directions(page)[:2] == ["橋 taken for 箸 3 times", "箸 taken for 橋 once"]
    assert RULE in page.inner_text(".pairs > li")
    assert page.inner_text("#confusions summary") == "24 more pairs"


def test_two_homographs_are_told_apart(tutor, show):
    skilful = tutor.save("上手", "じょうず")
    upper_hand = tutor.save("上手", "うわて", homograph=True)
    tutor.slip(skilful["id"], confused_with=upper_hand["id"])
    page = show("dashboard")
    assert directions(page) == ["上手（じょうず） taken for 上手（うわて） once"]
    page.locator("#confusions .word").last.click()
    assert "うわて" in page.inner_text("dialog header")
    assert "上手（じょうず） taken for 上手（うわて）" in page.inner_text("dialog")
