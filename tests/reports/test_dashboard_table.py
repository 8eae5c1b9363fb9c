"""Searching, filtering and sorting the dashboard's table."""

import pytest

from support import vocabulary

WORDS = [
    ("肉", "にく", "meat"),
    ("間食", "かんしょく", "something to eat between meals"),
    ("食べる", "たべる", "to eat"),
    ("食べ物", "たべもの", "food"),
    ("見落とす", "みおとす", "to overlook"),
    ("図書館", "としょかん", "library"),
    ("東京", "とうきょう", "the capital"),
    ("新聞", "しんぶん", "newspaper"),
    ("抹茶", "まっちゃ", "green tea"),
    ("コーヒー", None, "coffee"),
    ("子供", "こども", "child"),
    ("高い", "たかい", "high; expensive"),
    ("長い", "ながい", "long"),
    ("黒", "くろ", "black (colour)"),
    ("勉強", "べんきょう", "study"),
    ("知る", "しる", "to know"),
    ("する", None, "to do"),
    ("機", "はた", "loom"),
    ("机", "つくえ", "desk"),
    ("〜ものの", None, "although"),
    ("～ば～ほど", None, "the more, the more"),
]
FIRST_FOUND = {
    "食べる": "taberu taber TABERU ｔａｂｅｒｕ tabemashita タベル ﾀﾍﾞﾙ 食べた 食べられなかった たべたい ⾷べる eat",
    "見落とす": "見落す 見落した 見落としてしまった miotoshita miot 見落",
    "図書館": "图书馆 圖書館 toshokan tosyokan 「図書館」",
    "東京": "tokyo tōkyō toukyou 东京",
    "新聞": "shimbun sinbun shinnbunn",
    "抹茶": "matcha mattya",
    "コーヒー": "kōhī koohii ko-hi- こーひー",
    "子供": "子ども",
    "高い": "高くなかった takakatta expensive",
    "長い": "⻑い",
    "黒": "⿊ black",
    "勉強": "勉強した benkyoushimasu",
    "する": "しました",
    "机": "机",
    "〜ものの": "～もの",
    "～ば～ほど": "ば…ほど ば〜ほど ば○○ほど",
}


def listed(page):
    return page.locator("#rows button").all_inner_texts()


def found(page, query):
    page.fill("#search", query)
    return listed(page)


@pytest.fixture
def words(tutor):
    rows = [vocabulary(word, reading=reading, meaning_en=meaning) for word, reading, meaning in WORDS]
    tutor.record_session(items=rows)


@pytest.fixture
def studied(tutor):
    """猫 is a leech that is due, 犬 is due, 鳥 is not yet, 魚 is new and 馬 is archived."""
    for word, reading, level in (
        ("猫", "ねこ", "N3"),
        ("犬", "いぬ", "N5"),
        ("鳥", "とり", "N4"),
        ("魚", "さかな", None),
    ):
        tutor.save(word, reading, jlpt_level=level)
    tutor.save("馬", "うま", status="archived")
    tutor.review("犬", 3)
    tutor.review("鳥", 5)
    for score in (4, *[1] * 8):
        tutor.review("猫", score)
        tutor.clock.advance(days=1)


def test_a_word_comes_first_however_it_is_typed(words, show):
    page = show("dashboard")
    for word, queries in FIRST_FOUND.items():
        for query in queries.split():
            assert found(page, query)[:1] == [word], query
    assert found(page, "to eat") == ["食べる", "間食"]
    assert found(page, "eat") == ["食べる", "間食", "肉"]
    assert found(page, "desk, loom") == ["机", "機"]


def test_a_miss_says_so(words, show):
    page = show("dashboard")
    for query in ("飲んだ", "nomu", "constructor", "\\["):
        assert found(page, query) == []
        assert page.inner_text("#count") == f"No word here matches “{query}”."

    page.select_option("#type", "kanji")
    assert found(page, "taberu") == []
    assert page.inner_text("#count") == "No word fits these filters."
    page.click("#clear")
    assert listed(page) == ["食べる"]


def test_it_filters_to_due_words_and_leeches_and_sorts(studied, show):
    page = show("dashboard")
    assert listed(page) == ["犬", "猫", "鳥", "魚"]
    assert found(page, "uma") == ["馬"]
    page.fill("#search", "")
    page.check("[value=due]")
    assert listed(page) == ["犬", "猫"]
    page.check("[value=leeches]")
    assert listed(page) == ["猫"]

    page.check("[name=only][value='']")
    orders = [
        ("word", "犬魚鳥猫"),
        ("word", "猫鳥魚犬"),
        ("level", "犬鳥猫魚"),
        ("level", "猫鳥犬魚"),
        ("lapses", "猫犬鳥魚"),
    ]
    for column, order in orders:
        page.press(f"[data-column={column}] button", "Enter")
        assert listed(page) == list(order)
    assert page.get_attribute("[aria-sort=descending]", "data-column") == "lapses"


def test_a_word_that_is_reviewed_in_anki_is_not_due_here(tutor, show):
    tutor.save("猫", source="Core")
    tutor.review("猫", 3)
    tutor.update_profile(external_sources=["Core"])
    page = show("dashboard")
    assert "In Anki" in page.inner_text("#rows")
    page.check("[value=due]")
    assert listed(page) == []


def test_controls_and_rows_agree_after_leaving_and_coming_back(studied, show):
    page = show("dashboard")
    page.check("[value=due]")
    page.select_option("#level", "N3")
    page.fill("#search", "neko")
    page.click("nav a[href='#weak']")
    page.goto("about:blank")
    for _ in range(2):
        page.go_back()
        assert (page.input_value("#search"), page.input_value("#level")) == ("neko", "N3")
        assert page.is_checked("[value=due]")
        assert listed(page) == ["猫"]


def test_on_a_phone_the_search_box_stays_put_while_typing(words, show):
    page = show("dashboard", viewport={"width": 320, "height": 640}, has_touch=True)
    page.evaluate("document.getElementById('search').scrollIntoView()")
    page.tap("#search")
    place = page.locator("#search").bounding_box()
    for letter in "taberuzz":
        page.keyboard.type(letter)
        assert page.locator("#search").bounding_box() == place
    assert listed(page) == []
