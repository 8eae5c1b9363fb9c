"""The flashcards under the official AppBridge, in a real browser, against the real server."""

import time

import pytest

from chat import BUNDLE, VOICE, Chat, line_to
from support import MARKUP, PHONE, Clock, Process, save_lists, sql

WORDS = [("橋", "はし", "bridge"), ("川", "かわ", "river"), ("海", "うみ", "sea"), ("空", "そら", "sky")]
NO_VOICE = "speechSynthesis.getVoices = () => []"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def open_cards(browser, tutor):
    """Call show_cards and show its page. An error, a warning or a request from the page fails the test."""
    if not BUNDLE.exists():
        pytest.skip("run npm install --prefix tests/node")
    noise = []
    pages = []

    def note(message):
        # The bridge logs each message that it carries.
        if message.type != "debug":
            noise.append(message.text)

    def open_chat(arguments=None, *, screen=None, script=None, request=None, **host):
        page = browser.new_page(**screen or {})
        pages.append(page)
        page.on("console", note)
        page.on("pageerror", lambda error: noise.append(error))
        page.on("request", lambda sent: noise.append(sent.url))
        if script:
            page.add_init_script(script)
        tutor.clock.advance(minutes=1)
        return Chat(page, request or line_to(tutor), arguments or {}, **host)

    yield open_chat
    for page in pages:
        page.close()
    assert noise == []


def due(tutor, skill, *words, **more):
    """Save words so that they fall due in this skill, in this order."""
    for expression, reading, meaning in words:
        item = tutor.save(expression, reading, **{"meaning_en": meaning, **more})
        tutor.review(item["id"], 1, skill)
    tutor.clock.advance(days=1)


def grades(database):
    """The word, skill and score of each review that the cards made and that stands."""
    query = """SELECT expression, review_type, score FROM reviews JOIN items ON items.seq = item
               WHERE context = 'cards' AND reviews.withdrawn_by IS NULL ORDER BY reviews.seq"""
    return sql(database, query)


def test_thirty_reviews_take_one_call_and_only_the_keyboard_over_stdio(open_cards, database):
    with Process(database) as server:
        server.import_items(list=["n5-words"])
        for row in server.search_items(query="", limit=30)["items"]:
            server.review(row["id"], 1, reviewed_at="2025-01-01")
        server.update_profile(new_per_day=0)
        chat = open_cards(request=lambda method, params: server.request(method, params)["result"])
        chat.page.keyboard.press("Tab")
        chat.cards.wait_for_selector("button:focus")
        for _ in range(20):
            chat.press("Space", "3")
        assert "Still waiting: 10" in chat.text()
        assert chat.messages(0) == []
        chat.press("Tab", "Enter")
        for key in "1111233344":
            chat.press("Enter", key)
        [message] = chat.messages(1)
        assert message.startswith("I have finished my flashcards, with 26 of 30 right.")
        assert "26 of 30 right" in chat.context()
        assert server.get_due_reviews()["due_count"] == 0
    saved = grades(database)
    assert [score for _, _, score in saved] == [4] * 20 + [0, 0, 0, 0, 3, 4, 4, 4, 5, 5]
    assert len({word for word, _, _ in saved}) == 30
    assert all(word in message for word, _, score in saved if score == 0)


def test_the_front_hides_what_the_back_shows(open_cards, tutor):
    due(tutor, "recognition", WORDS[0], example="橋を渡る。", example_translation="Cross it.", notes="A mnemonic")
    tutor.slip("橋", "箸を渡る", expected_answer="橋をわたる", explanation="Pitch differs")
    chat = open_cards()
    back = ["はし", "bridge", "橋を渡る。", "Cross it.", "model-written", "A mnemonic", "箸を渡る", "Pitch differs"]
    assert [text for text in back if text in chat.text()] == []
    chat.click("Show answer")
    assert [text for text in back if text not in chat.text()] == []


def test_a_homograph_says_which_word_it_is_not(open_cards, tutor):
    due(tutor, "recognition", WORDS[3])
    tutor.save("空", "から", homograph=True, status="mastered")
    tutor.save("空", "クウ", item_type="kanji", status="mastered")
    shown = open_cards().text()
    assert "Not the word that is read から." in shown
    assert "そら" not in shown


def test_a_meaning_that_the_queue_clips_is_whole_on_the_card(open_cards, tutor):
    meaning = "bridge; " * 100 + "the end"
    due(tutor, "recall", ("橋", "はし", meaning))
    assert open_cards().text(".cue") == meaning


@pytest.mark.parametrize(
    ("word", "verdicts"),
    [
        (
            ("図書館", "としょかん", "library"),
            {"図書館": "Right", "トショカン": "Right", " ｔｏｓｙｏｋａｎ ": "Right", "图书馆": "Nearly", "としょ": "You typed", "library": "You typed"},
        ),
        (("旅行", "りょこう", "travel"), {"ryokō": "Right", "ryokou": "Right", "ryoko": "Nearly"}),
        (("コーヒー", None, "coffee"), {"koohii": "Right", "kohi": "Nearly"}),
        (("食べる", "たべる", "to eat"), {"taberu": "Right", "食べた": "Nearly", "飲む": "You typed"}),
    ],
)  # fmt: skip
def test_a_typed_answer_is_judged_as_search_matches_it(open_cards, tutor, word, verdicts):
    due(tutor, "recall", word)
    chat = open_cards()
    for typed, verdict in verdicts.items():
        chat.load()
        chat.answer(typed)
        assert verdict in chat.text(".verdict"), typed


@pytest.mark.parametrize(
    ("item_type", "wanted", "typed", "suggested", "confused"),
    [
        ("grammar", "あまり～ない", "あまりない", "Good", None),
        ("grammar", "～へ", "e", None, None),
        ("grammar", "～てください", "食べてください", None, None),
        ("grammar", "～ように", "ために", "Again", "～ために"),
        ("kanji", "食", "食べる", None, None),
        ("vocabulary", "買う", "かった", None, None),
    ],
)
def test_what_search_cannot_judge_is_left_to_the_learner_and_is_no_confusion(
    open_cards, tutor, item_type, wanted, typed, suggested, confused
):
    tutor.save("絵", "え", status="mastered")
    tutor.save("食べる", "たべる", status="mastered")
    for pattern in ("～ために", "～かった"):
        tutor.save(pattern, item_type="grammar", status="mastered")
    due(tutor, "recall", (wanted, "かう" if wanted == "買う" else None, "its meaning"), item_type=item_type)
    chat = open_cards()
    chat.answer(typed)
    highlighted = [text.split()[0] for text in chat.cards.locator(".primary").all_inner_texts()]
    assert highlighted == ([suggested] if suggested else [])
    chat.press("1")
    found = [each["confused_with"] for each in tutor.get_item(item_id=wanted)["confusions"]]
    assert found == ([confused] if confused else [])


def test_a_word_is_found_behind_a_page_of_others_that_sound_the_same(open_cards, tutor):
    for kanji in "高校工公功効口広交光好考行港幸甲孝抗攻更江洪皇紅荒":
        tutor.save(kanji, "こう", status="mastered")
    due(tutor, "recall", ("請う", "こう", "to beg"))
    chat = open_cards()
    chat.answer("こう")
    assert "Right" in chat.text(".verdict")


def test_the_learner_has_the_last_word(open_cards, tutor, database):
    due(tutor, "recall", *WORDS[:3], ("旅行", "りょこう", "travel"))
    chat = open_cards()
    chat.answer("hasshi")
    chat.press("3")
    chat.answer("かわ")
    chat.press("1")
    chat.click("I don't know")
    chat.press("Enter")
    chat.answer("ryoko")
    chat.press("Enter", "Space")
    assert len(grades(database)) == 3
    chat.press("1")
    assert grades(database) == [("橋", "recall", 4), ("川", "recall", 1), ("海", "recall", 0), ("旅行", "recall", 1)]
    [mistake] = tutor.search_history()["mistakes"]
    assert (mistake["user_answer"], mistake["problem_type"]) == ("ryoko", "spelling")


@pytest.mark.parametrize("typed", ["見逃す", "みのがす", "minogasu", "見逃した"])
def test_another_saved_word_becomes_a_confusion_and_undo_takes_that_back(open_cards, tutor, database, typed):
    tutor.save("見逃す", "みのがす", meaning_en="to let slip", status="mastered")
    due(tutor, "recall", ("見落とす", "みおとす", "to overlook"))
    chat = open_cards()
    chat.answer(typed)
    assert "見逃す: to let slip" in chat.text(".verdict")
    chat.press("Enter")
    assert [each["confused_with"] for each in tutor.get_item(item_id="見落とす")["confusions"]] == ["見逃す"]
    assert f"見落とす (I typed {typed})" in chat.messages(1)[0]
    chat.press("u")
    assert (grades(database), tutor.get_item(item_id="見落とす")["confusions"]) == ([], [])
    assert "0 of 0 right" in chat.context()
    chat.press("3")
    assert grades(database) == [("見落とす", "recall", 4)]
    assert "1 of 1 right" in chat.messages(2)[1]


@pytest.mark.parametrize("skill", ["recall", "usage", "speaking"])
def test_a_word_that_also_fits_is_asked_again_and_productive_rows_count_as_recall(open_cards, tutor, database, skill):
    tutor.update_profile(skills=[skill])
    tutor.save("今夜", "こんや", meaning_en="this evening, tonight", status="mastered")
    due(tutor, skill, ("今晩", "こんばん", "tonight, this evening"))
    assert tutor.get_due_reviews()["items"][0]["review_type"] == skill
    chat = open_cards()
    chat.answer("konya")
    assert chat.text(".verdict") == "今夜 fits too, but this card wants another: こ○○○"
    chat.answer("konban")
    chat.press("Enter")
    assert grades(database) == [("今晩", "recall", 4)]
    assert tutor.search_history()["mistakes"] == []
    assert ("which no card tests: 今晩" in chat.context()) == (skill != "recall")


def test_a_cue_never_hands_over_the_answer(open_cards, tutor):
    tutor.update_profile(language="zh")
    due(tutor, "recall", ("学生", "がくせい", None), meaning_zh="学生（がくせい）")
    chat = open_cards()
    assert chat.text(".cue") == "学生（＿＿）"
    chat.answer("学生")
    assert "请输入它的读音" in chat.text(".verdict")
    chat.answer("gakusei")
    assert "答对了" in chat.text(".verdict")


def test_a_kana_is_written_by_hand_and_a_word_without_a_meaning_is_only_read(open_cards, tutor, database):
    due(tutor, "recall", ("シ", None, "shi (katakana)"), item_type="kana")
    due(tutor, "recall", ("橋", "はし", None))
    chat = open_cards()
    assert "シ" not in chat.text()
    chat.click("Show answer")
    chat.press("3", "Space")
    assert "No meaning is saved" in chat.text()
    chat.press("3")
    assert grades(database) == [("シ", "recall", 4), ("橋", "recognition", 4)]


@pytest.mark.parametrize(
    ("asked", "graded", "shown"), [("usage", "usage", "橋"), ("Speaking", "speaking", "bridge"), ("mixed", "recognition", "橋")]
)  # fmt: skip
def test_a_drill_grades_the_skill_that_it_asks(open_cards, tutor, database, asked, graded, shown):
    due(tutor, "recognition", WORDS[0])
    chat = open_cards({"review_type": asked})
    assert chat.text("h1") == shown
    chat.click("Show answer")
    chat.press("3")
    assert grades(database) == [("橋", graded, 4)]


def test_enter_that_ends_a_composition_or_finds_nothing_typed_checks_nothing(open_cards, tutor):
    due(tutor, "recall", WORDS[0])
    chat = open_cards()
    chat.answer("  ")
    chat.cards.fill("input", "はし")
    chat.cards.dispatch_event("input", "keydown", {"key": "Enter", "isComposing": True})
    chat.cards.dispatch_event("input", "keydown", {"key": "Enter", "keyCode": 229})
    chat.settle()
    assert chat.cards.locator(".verdict").count() == 0


def test_listening_is_spoken_by_a_local_voice_and_shows_nothing(open_cards, tutor, database):
    tutor.update_profile(skills=["listening"])
    due(tutor, "listening", ("私", "わたし、わたくし", "I"), *WORDS[:2])
    chat = open_cards(script=VOICE)
    assert chat.cards.evaluate("spoken") == []
    assert "私" not in chat.text() and "わたし" not in chat.text()
    chat.click("Play", "Show answer")
    chat.press("3")
    assert chat.cards.evaluate("spoken") == [["わたし", "Local"], ["はし", "Local"]]
    chat.click("I can't hear it", "Show answer")
    chat.press("3")
    assert grades(database) == [("私", "listening", 4), ("橋", "recognition", 4)]


def test_without_a_voice_a_listening_drill_says_so_and_grades_nothing(open_cards, tutor):
    due(tutor, "listening", WORDS[0])
    chat = open_cards({"review_type": "listening"}, script=NO_VOICE)
    assert "need a Japanese voice" in chat.text()
    assert chat.cards.locator("button").count() == 0
    assert "no Japanese voice" in chat.context()


def test_without_a_voice_nothing_counts_as_listening(open_cards, tutor, database):
    due(tutor, "listening", *WORDS[:2])
    chat = open_cards(script=NO_VOICE)
    assert "No Japanese voice" in chat.text()
    chat.click("Show answer")
    assert chat.button("Play").count() == 0
    chat.press("3")
    assert grades(database) == [("橋", "recognition", 4)]


@pytest.mark.parametrize(("reviews", "new"), [(0, 4), (0, 5), (0, 9), (5, 1), (3, 2)])
def test_a_new_word_is_taught_a_few_cards_before_it_is_asked(open_cards, tutor, database, reviews, new):
    due(tutor, "recognition", *[(f"古{number}", None, "old") for number in range(reviews)])
    save_lists(tutor, "hiragana")
    tutor.update_profile(new_per_day=new)
    chat = open_cards()
    chat.cards.click("h1")
    steps = []
    for _ in range(reviews + 2 * new):
        is_teaching = chat.text(".tag") == "New"
        steps.append((chat.text("h1"), is_teaching))
        assert chat.cards.locator(".meaning").count() == is_teaching
        chat.press(*["Space"] * (1 if is_teaching else 2))
    taught = [word for word, is_teaching in steps if is_teaching]
    assert len(taught) == new
    assert all(steps.index((word, False)) - steps.index((word, True)) > 2 for word in taught)
    assert {word: score for word, _, score in grades(database) if word in taught} == dict.fromkeys(taught, 3)


def tap_twice(page, x, y):
    """With its own time stamps, since a busy machine could put a second between the taps."""
    session = page.context.new_cdp_session(page)
    now = time.time()
    for at in (now, now + 0.15):
        session.send(
            "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}], "timestamp": at}
        )
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [], "timestamp": at + 0.01})
        page.wait_for_timeout(150)


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["mouse", "touch"])
def test_a_double_tap_does_one_thing(open_cards, tutor, database, screen):
    due(tutor, "recognition", *WORDS)
    chat = open_cards(screen=screen)

    def double_tap(name, across):
        box = chat.button(name).bounding_box()
        point = box["x"] + across * box["width"], box["y"] + box["height"] / 2
        if screen:
            tap_twice(chat.page, *point)
        else:
            chat.page.mouse.dblclick(*point)
        chat.settle()

    double_tap("Show answer", 0.1)
    assert (grades(database), chat.text(".meaning")) == ([], "bridge")
    double_tap("Easy", 0.5)
    assert grades(database) == [("橋", "recognition", 5)]
    assert (chat.text("h1"), chat.button("Show answer").count()) == ("川", 1)


def test_keys_pressed_while_a_grade_is_on_its_way_add_nothing(open_cards, tutor, database):
    due(tutor, "recognition", *WORDS)
    chat = open_cards()
    chat.click("Show answer")
    chat.spoil("submit_review", "held")
    for key in ("3", "3", "1", "Space"):
        chat.page.keyboard.press(key)
    chat.page.wait_for_function("chat.held.length")
    chat.page.evaluate("chat.held.pop()()")
    chat.settle()
    assert (grades(database), chat.text("h1")) == ([("橋", "recognition", 4)], "川")


def test_a_grade_that_fails_stays_on_screen_until_it_is_saved(open_cards, tutor, database):
    due(tutor, "recognition", *WORDS)
    chat = open_cards()
    chat.click("Show answer")
    chat.spoil("submit_review", "refused")
    chat.press("2")
    assert (grades(database), chat.text("h1")) == ([], "橋")
    assert "The connection is down." in chat.text("[role=alert]")
    chat.press("Enter")
    assert (grades(database), chat.text("h1")) == ([("橋", "recognition", 3)], "川")


@pytest.mark.parametrize(("minutes", "key"), [(0, "3"), (0, "1"), (120, "3")])
def test_a_grade_whose_reply_was_lost_counts_once_however_late_the_retry(open_cards, tutor, database, minutes, key):
    due(tutor, "recognition", *WORDS)
    chat = open_cards()
    chat.click("Show answer")
    chat.spoil("submit_review", "lost")
    chat.spoil("get_item", "passed")
    chat.spoil("get_item", "refused")
    chat.press("3")
    assert chat.button("Try again").count() == 1
    tutor.clock.advance(minutes=minutes)
    chat.press(key)
    assert (grades(database), chat.text("h1")) == ([("橋", "recognition", 4)], "川")
    assert ("that grade stands" in chat.text("#status")) == (key == "1")
    chat.spoil("undo_change", "lost")
    chat.press("u")
    assert (grades(database), chat.text("h1")) == ([], "橋")


def test_a_failure_after_a_grade_is_retried_without_the_grade(open_cards, tutor, database):
    due(tutor, "recognition", WORDS[0])
    chat = open_cards()
    chat.click("Show answer")
    chat.spoil("get_due_reviews", "refused")
    chat.press("3")
    chat.click("Try again")
    assert grades(database) == [("橋", "recognition", 4)]
    assert len(chat.messages(1)) == 1


@pytest.mark.parametrize("arguments", [{}, {"include_not_due": True}, {"as_of": "2030-01-01"}], ids=str)
def test_a_reload_goes_on_where_it_was_and_reports_the_whole_round(open_cards, tutor, database, arguments):
    due(tutor, "recognition", *WORDS)
    chat = open_cards({"limit": 3, **arguments})
    chat.click("Show answer")
    chat.press("1", "Space", "3", "Space")
    tutor.clock.advance(minutes=15)
    chat.load()
    assert (chat.text("h1"), chat.text(".count")) == ("海", "3 / 3")
    chat.click("Show answer")
    chat.press("3")
    assert chat.messages(1) == ["I have finished my flashcards, with 2 of 3 right. The grades are saved. I missed: 橋."]
    chat.load()
    assert chat.text("h1") == "2 / 3"
    assert len(chat.messages(1)) == 1
    assert chat.page.evaluate("document.activeElement.tagName") == "TEXTAREA"
    assert [word for word, _, _ in grades(database)] == ["橋", "川", "海"]


def test_a_reload_while_a_grade_is_on_its_way_does_not_double_it(open_cards, tutor, database):
    due(tutor, "recognition", *WORDS)
    chat = open_cards()
    chat.click("Show answer")
    chat.spoil("submit_review", "held")
    chat.page.keyboard.press("3")
    chat.page.wait_for_function("chat.held.length")
    chat.load()
    chat.page.evaluate("chat.held.pop()()")
    chat.click("Show answer")
    chat.press("1")
    assert grades(database) == [("橋", "recognition", 4)]


def test_two_windows_grade_a_card_once_and_pass_over_what_the_other_did(open_cards, tutor, database):
    due(tutor, "recognition", *WORDS)
    old = open_cards()
    new = open_cards()
    new.cards.click("h1")
    new.press(*["Space", "3"] * 3)
    old.click("Show answer")
    old.press("1", "Space", "1")
    assert old.text("h1") == "空"
    assert grades(database) == [(word, "recognition", 4) for word in "橋川海"]


def test_a_card_yields_to_the_tutors_grade(open_cards, tutor, database):
    due(tutor, "recognition", *WORDS)
    chat = open_cards()
    chat.click("Show answer")
    tutor.review("橋", 3)
    chat.press("3")
    assert grades(database) == []
    assert "that grade stands" in chat.text("#status")
    assert chat.button("Undo").is_disabled()


def test_undo_goes_back_card_by_card(open_cards, tutor, database):
    due(tutor, "recognition", *WORDS)
    before = tutor.item("橋")
    chat = open_cards()
    chat.click("Show answer")
    chat.press("3")
    assert chat.text("#status") == "橋 · Good · back in 14 days"
    chat.press("Space", "1")
    assert chat.text("#status") == "川 · Again · back in 10 minutes"
    chat.press("u", "u")
    assert (tutor.item("橋"), chat.text(".count")) == (before, "1 / 4")
    chat.press("3", "2")
    assert grades(database) == [("橋", "recognition", 4), ("川", "recognition", 3)]


def test_missed_words_can_be_practised_without_a_second_grade(open_cards, tutor, database):
    due(tutor, "recognition", *WORDS)
    chat = open_cards()
    chat.click("Show answer")
    chat.press("1", "Space", "3")
    chat.click("Finish", "Practise the missed ones")
    chat.press("Space", "1")
    assert (chat.text("h1"), "Not graded" in chat.text("header")) == ("橋", True)
    chat.press("Space", "3")
    assert chat.text("h1") == "1 / 2"
    assert (len(grades(database)), len(chat.messages(1))) == (2, 1)


def test_explain_this_hands_the_card_to_the_tutor_once(open_cards, tutor, database):
    due(tutor, "recall", WORDS[0])
    chat = open_cards()
    assert chat.button("Explain this").count() == 0
    chat.answer("みち")
    chat.press("e", "e")
    chat.context()
    assert chat.messages(1) == [
        "Please explain 橋 (はし) from my flashcards. I typed みち. The card saves its own grade."
    ]
    assert grades(database) == []


def test_a_host_that_passes_on_little_still_works_and_says_what_to_tell_the_tutor(open_cards, tutor, database):
    due(tutor, "recognition", WORDS[0])
    due(tutor, "recognition", WORDS[1], tags=["nature"])
    chat = open_cards({"tag": "nature"}, takes_messages=False, passes_result=False)
    chat.click("Show answer")
    chat.press("3")
    assert "1 of 1 right" in chat.cards.inner_text("#status q")
    assert grades(database) == [("川", "recognition", 4)]


def test_a_call_that_failed_opens_no_cards(open_cards, tutor):
    due(tutor, "recognition", WORDS[0])
    assert "not opened" in open_cards({"limit": 500}).text()


def test_with_nothing_due_it_says_when_and_owns_up_to_follow_ups(open_cards, tutor):
    tutor.review(tutor.save("橋")["id"], 4)
    tutor.slip("橋", "箸")
    chat = open_cards(context={"timeZone": "Asia/Shanghai"})
    assert "Mar 16, 2026, 8:00" in chat.text()
    assert "recent slips" in chat.text()
    assert chat.messages(0) == []


def test_chinese_meanings_saved_after_the_cards_opened_appear_on_them(open_cards, tutor):
    tutor.update_profile(language="zh", new_per_day=2)
    save_lists(tutor, "n5-words")
    chat = open_cards()
    rows = tutor.show_cards()["needs_chinese"]
    tutor.record_session(items=[{**row, "meaning_zh": f"中文{number}"} for number, row in enumerate(rows)])
    chat.cards.get_by_text("中文0").wait_for()
    chat.click("下一张")
    assert chat.text(".meaning") == "中文1"


@pytest.mark.parametrize(("language", "locale", "shown"), [(None, "zh-CN", "显示答案"), ("zh", "en-US", "显示答案"), ("en", "zh-CN", "Show answer"), (None, "fr-FR", "Show answer")])  # fmt: skip
def test_its_language_is_the_profiles_or_else_the_hosts(open_cards, tutor, language, locale, shown):
    if language:
        tutor.update_profile(language=language)
    due(tutor, "recognition", WORDS[0])
    assert open_cards(context={"locale": locale}).text(".choices") == shown


def test_its_theme_is_the_hosts_or_else_the_systems(open_cards, tutor):
    chat = open_cards(screen={"color_scheme": "dark"})
    colour = "getComputedStyle(document.querySelector('main')).backgroundColor"
    assert chat.cards.evaluate(colour) == "rgb(32, 35, 42)"
    chat.page.evaluate("chat.bridge.setHostContext({ theme: 'light' })")
    chat.cards.wait_for_selector("html[data-theme=light]")
    assert chat.cards.evaluate(colour) == "rgb(255, 255, 255)"


def test_saved_text_stays_text_and_fits_a_phone_without_inner_scrolling(open_cards, tutor):
    word = "橋" + MARKUP
    due(
        tutor,
        "recall",
        (word, MARKUP, "x" * 300 + "\x1b" + MARKUP),
        example=MARKUP,
        example_translation=MARKUP,
        notes=MARKUP,
    )
    tutor.slip(word, MARKUP, expected_answer="正" + MARKUP, explanation=MARKUP)
    chat = open_cards(screen=PHONE)

    def check():
        assert MARKUP in chat.text()
        assert (chat.cards.locator("img").count(), chat.cards.evaluate("window.attacked")) == (0, None)
        chat.cards.wait_for_function("document.documentElement.scrollHeight <= innerHeight")
        assert chat.cards.evaluate("document.documentElement.scrollWidth <= innerWidth")
        for control in chat.cards.locator("button, input").all():
            box = control.bounding_box()
            assert min(box["width"], box["height"]) >= 44

    assert "\\x1b" in chat.text()
    check()
    chat.answer("別" + MARKUP)
    check()
    chat.press("1")
    check()
