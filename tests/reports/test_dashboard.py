"""The dashboard's figures and advice, and the page as a whole."""

import re

import pytest

import stories
from support import save_lists, vocabulary

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}


def numbers(page, selector):
    """Each whole number in the elements' text."""
    text = " ".join(page.locator(selector).all_inner_texts())
    return [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", text)]


def study_n5(tutor):
    """Five days up to today, in every context, and then an undone review and an archived word."""
    tutor.clock.advance(days=9)
    tutor.update_profile(language="en", target_level="N5", exam_date=tutor.clock.after(days=200)[:10])
    save_lists(tutor, "n5-words")
    for day, context in enumerate(("quiz", "cards", "conversation", "quiz", "conversation")):
        tutor.clock.advance(days=min(day, 1))
        reviews = []
        for place, row in enumerate(tutor.get_due_reviews(limit=9)["items"]):
            reviews.append({"item_id": row["id"], "review_type": row["review_type"], "score": 4 if place % 4 else 1})
        tutor.record_session(reviews=reviews, context=context)
    tutor.save("撤回")
    tutor.undo_change(id=tutor.review("撤回", 5, "listening", context="conversation")["change_id"])
    tutor.save("保管")
    tutor.review("保管", 5, "speaking")
    tutor.save("保管", status="archived")
    tutor.save("既知", status="mastered")


def test_an_empty_memory_says_what_to_tell_the_tutor_in_both_languages(show):
    text = show("dashboard").inner_text("main")
    assert "“I want to learn Japanese. Set me up.”" in text
    assert "我想学日语" in text
    assert "japanese-learning-mcp" not in text


def test_every_figure_agrees_with_get_progress(tutor, show):
    study_n5(tutor)
    page = show("dashboard")
    today, week, month = (tutor.get_progress(days=days) for days in (1, 7, 30))
    goal = week["goal"]
    stages = week["stages"]

    assert numbers(page, ".headline") == [week["remembered"]]
    assert numbers(page, "#remembered .warm") == [week["streak"]]
    assert numbers(page, "#work .figures") == [today["reviews"], week["due_count"] + week["new_count"]]
    assert numbers(page, "#load .value") == [day["due"] for day in week["coming_load"] if day["due"]]
    assert numbers(page, "#learned .dot") == [sum(stages.values()) - goal["remaining"]]
    assert numbers(page, "#learned .key") == [sum(stages.values()) - goal["remaining"] - 1, 1]

    assert numbers(page, ".stages b") == [stages[name] for name in ("mastered", "solid", "growing", "fresh", "waiting")]
    for stage, count in stages.items():
        assert sum(numbers(page, f".levels .key li:has(> .{stage})")) == count
    assert numbers(page, "#accuracy .figures b") == [round(100 * week["pass_rate"])]
    assert numbers(page, "#accuracy .dot") == [round(100 * day["pass_rate"]) for day in week["by_day"]]
    talked = month["contexts"]["conversation"]["reviews"]
    assert numbers(page, "#contexts .figures") == [round(100 * talked / month["reviews"]), talked, month["reviews"], 30]
    assert numbers(page, "#calendar .figures") == [len(month["by_day"]), month["reviews"]]

    paces = [f"{round(goal[name], 1):g}" for name in ("needed_per_day", "actual_per_day")]
    assert page.locator("#exam .figures b").all_inner_texts() == [str(goal["remaining"]), *paces]
    year, _, day = map(int, goal["finish_date"].split("-"))
    assert numbers(page, ".milestones li:first-child b") == [day, year]
    assert numbers(page, ".milestones li:last-child .soft") == [goal["days_left"]]
    assert numbers(page, "#syllabus")[0] == goal["syllabus"]["remembered"]
    assert sum(numbers(page, "#syllabus")) == goal["syllabus"]["words"]

    for skill, shown in zip(week["skills"].values(), page.locator("#skills li").all_text_contents(), strict=True):
        assert ("{passing} of {tested}".format(**skill) if skill["tested"] else "Not tested yet") in shown
    assert week["skills"]["listening"]["tested"] == week["skills"]["speaking"]["tested"] == 0


def test_follow_ups_are_not_called_nothing(tutor, show):
    tutor.clock.advance(days=13)
    tutor.save("橋")
    tutor.review("橋", 5)
    quiet = show("dashboard")
    assert "Nothing is waiting" in quiet.inner_text("#work")
    assert quiet.inner_text(".headline").split() == ["1", "word", "remembered", "today"]
    assert quiet.inner_text("#work .figures").split() == ["1", "review", "done", "0", "left"]
    assert not quiet.is_visible("#stale")

    tutor.slip("橋", "はじ", problem="pronunciation")
    page = show("dashboard")
    assert "Nothing" not in page.inner_text("#today")
    assert "はじ" in page.inner_text("#follow_ups")


def test_a_wrong_sentence_that_waits_is_not_called_nothing(tutor, show):
    tutor.slip(None, "猫を好きです", problem="particle", expected_answer="猫が好きです")
    assert "something to try again" in show("dashboard").inner_text("#work")


def test_a_page_that_is_opened_on_a_later_day_says_so(tutor, show):
    tutor.save("橋")
    page = show("dashboard")
    page.clock.set_fixed_time(tutor.clock.after(days=15))
    page.reload()
    assert "Show my dashboard" in page.inner_text("#stale:visible")


def test_a_review_from_the_future_is_owned_up_to(tutor, show):
    tutor.save("橋")
    assert show("dashboard").locator("#wrong_clock").count() == 0
    tutor.clock.advance(days=400)
    tutor.review("橋", 4)
    assert "clock" in show("dashboard").inner_text("#wrong_clock")


def test_homographs_in_the_queue_show_their_readings(tutor, show):
    tutor.save("辛い", "からい")
    tutor.save("辛い", "つらい", homograph=True)
    tutor.save("橋", "はし")
    chips = show("dashboard").locator("#queue button").all_inner_texts()
    assert [chip.split() for chip in chips] == [["辛い", "からい"], ["辛い", "つらい"], ["橋"]]


def test_a_beginner_who_has_learned_only_kana_sees_them_counted(tutor, show):
    for kana in "あいう":
        tutor.save(kana, item_type="kana")
        tutor.review(kana, 4)
    page = show("dashboard")
    assert page.inner_text(".headline").split() == ["3", "kana", "learned"]
    assert numbers(page, "#learned .dot") == [3]


def test_after_a_break_it_says_how_to_come_back(tutor, show):
    words = [f"語{number}" for number in range(25)]
    reviews = [{"item_id": word, "review_type": "recall", "score": 3} for word in words]
    tutor.record_session(items=list(map(vocabulary, words)), reviews=reviews)
    assert "Help me catch up" in show("dashboard").inner_text("#work .request")


def test_each_text_says_which_language_it_is_in(tutor, show):
    stories.two_weeks(tutor)
    page = show("dashboard")
    assert page.get_attribute("html", "lang") == "zh-Hans"
    assert page.get_attribute("#rows .meaning span", "lang") == "zh-Hans"
    assert page.get_attribute("#rows button", "lang") == "ja"
    assert "問題を取り組んでいます" in page.inner_text("#mistakes")
    assert "读了一页小说。" in page.inner_text("#journal")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_it_fits_a_phone_in_the_dark_and_keeps_its_navigation_in_reach(tutor, show, language):
    stories.two_weeks(tutor)
    tutor.update_profile(language=language, exam_date=tutor.clock.after(days=100)[:10])
    tutor.save("長" * 200, meaning_en="w" * 1000)
    tutor.slip("長" * 200, "x" * 300, confused_with="短" * 200, explanation="y" * 900)
    page = show("dashboard", color_scheme="dark", **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"
    for link in page.locator("nav a").all():
        box = link.bounding_box()
        assert 0 <= box["y"] <= 640 - box["height"]
        assert 0 <= box["x"] <= 320 - box["width"]
        link.tap()
        assert 0 <= page.locator(link.get_attribute("href")).bounding_box()["y"] < 60
