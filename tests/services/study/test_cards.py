"""What `show_cards` tells the model. The page is tested in `tests/reports/test_cards.py`."""

from support import save_lists, sql, tutor_on

PAGE = "ui://japanese-learning/cards"


def test_it_is_an_app_whose_page_holds_no_saved_text(tutor):
    tutor.save("秘密の言葉")
    tools = {tool.name: tool for tool in tutor.portal.call(tutor.client.list_tools).tools}
    assert tools["show_cards"].meta["ui"]["resourceUri"] == PAGE
    assert tools["show_cards"].input_schema == tools["get_due_reviews"].input_schema
    [page] = tutor.portal.call(tutor.client.read_resource, PAGE).contents
    assert page.mime_type == "text/html;profile=mcp-app"
    assert page.text.startswith("<!doctype html>")
    assert "秘密" not in page.text


def test_the_six_tools_come_without_it(database):
    with tutor_on(database, all_tools=False) as tutor:
        assert PAGE not in str(tutor.portal.call(tutor.client.list_resources))


def test_a_host_without_apps_is_told_how_many_wait_and_how_to_quiz(tutor, database):
    tutor.review(tutor.save("橋", "はし", meaning_en="bridge")["id"], 1)
    tutor.save("川", tags=["nature"])
    tutor.save("海", tags=["nature"])
    tutor.clock.advance(days=1)
    changes = sql(database, "SELECT * FROM changes")
    opened = tutor.show_cards(limit=2)
    assert opened["advice"].startswith("1 due and 2 new wait; this round has 2.")
    assert "quiz by get_due_reviews" in tutor.text
    assert "bridge" not in tutor.text
    assert opened["item_ids"] == [row["id"] for row in tutor.get_due_reviews(limit=2)["items"]]
    assert tutor.show_cards(tag="nature")["due_count"] == 0
    assert "3 untested in usage" in tutor.show_cards(review_type="usage")["advice"]
    assert sql(database, "SELECT * FROM changes") == changes


def test_with_no_cards_it_names_what_else_there_is(tutor):
    assert "import_items" in tutor.show_cards()["advice"]
    tutor.review(tutor.save("橋", tags=["nature"])["id"], 4)
    opened = tutor.show_cards()
    assert (opened["next_due_at"], "plan_practice" in opened["advice"]) == (tutor.clock.after(days=14), True)
    assert "nature" in tutor.show_cards(tag="natuer")["warning"]
    tutor.slip("橋", "箸")
    assert "follow_ups" in tutor.show_cards()["advice"]


def test_saving_the_chinese_that_it_asks_for_leaves_the_days_new_words_as_they_were(tutor):
    tutor.update_profile(language="zh", new_per_day=30)
    save_lists(tutor, "n5-words", "n5-kanji")
    queue = tutor.queue(limit=50)
    assert len(tutor.show_cards(limit=5)["needs_chinese"]) == 5
    rows = tutor.show_cards()["needs_chinese"]
    tutor.record_session(items=[{**row, "meaning_zh": "中文"} for row in rows])
    assert (len(rows), tutor.queue(limit=50)) == (30, queue)
    assert "needs_chinese" not in tutor.show_cards()
