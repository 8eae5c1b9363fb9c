"""A query of several terms, and the order of matches among meanings."""

import pytest

from support import batches, vocabulary


@pytest.fixture
def words(tutor):
    tutor.save("貸す", "かす", meaning_en="to lend", meaning_zh="借出", jlpt_level="N5")
    tutor.save("借りる", "かりる", meaning_en="to borrow", meaning_zh="借入")
    tutor.save("返す", "かえす", meaning_en="to return something", meaning_zh="归还")
    tutor.save("帰す", "かえす", meaning_en="to send home")
    tutor.save("戻る", "もどる", meaning_en="to return")
    tutor.save("物", "もの", meaning_en="thing")


def save_all(tutor, rows):
    for batch in batches(rows):
        tutor.record_session(items=batch)


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("貸す 借りる", "貸す 借りる"),
        ("借りる　貸す", "借りる 貸す"),
        ("貸した、借りやがって", "貸す 借りる"),
        ("kasu, kariru", "貸す 借りる"),
        ("借出，借入", "貸す 借りる"),
        ("「貸す」 / ｶﾘﾙ､ 貸す", "貸す 借りる"),
        ("返す かえす", "返す 帰す"),
        ("return thing", "返す 物 戻る"),
        ("to borrow a book", "借りる"),
        ("lend 借出 thing", "貸す 物 返す"),
    ],
)
def test_each_term_finds_its_words_and_more_terms_come_first(tutor, words, query, wanted):
    items = tutor.search_items(query=query)["items"]
    assert [item["expression"] for item in items] == wanted.split()
    assert {item["match"] for item in items} == {"terms"}


def test_a_query_that_finds_something_whole_is_not_split(tutor, words):
    assert [(item["expression"], item["match"]) for item in tutor.search_items(query="send home")["items"]] == [
        ("帰す", "meaning")
    ]
    assert tutor.found("return something") == ["返す"]
    assert tutor.found("return something", offset=1) == []
    assert tutor.found("lend,") == ["貸す"]
    assert tutor.found("nothing here") == tutor.found(", 、") == []


def test_filters_apply_to_every_term(tutor, words):
    assert tutor.found("貸す 借りる", jlpt_level="N5") == ["貸す"]
    tutor.save("返す", status="archived")
    assert tutor.found("return thing") == ["戻る", "物"]
    assert tutor.found("return thing", status="archived") == ["返す"]
    assert tutor.found("戻る 返す return") == ["返す", "戻る"]
    assert tutor.found("返す かえす return", jlpt_level="N5") == []


def test_among_items_with_as_many_terms_the_closer_matches_come_first(tutor):
    tutor.save("甲", meaning_en="heated price")
    tutor.save("乙乙", meaning_en="rice that people eat")
    tutor.save("丙丙丙", meaning_en="to eat; rice")
    tutor.save("丁丁丁丁", meaning_en="price of wheat", notes="by the bowl")
    assert tutor.found("eat rice bowl") == ["丁丁丁丁", "丙丙丙", "乙乙", "甲"]


def test_one_kana_counts_only_where_it_is_the_word(tutor):
    tutor.save("はがき")
    tutor.save("〜は", item_type="grammar")
    tutor.save("〜が", item_type="grammar")
    assert tutor.found("は、が")[:2] == ["〜は", "〜が"]
    assert tutor.found("が はがき") == ["〜が", "はがき"]


def test_pages_of_any_size_make_the_same_list(tutor):
    meanings = ["red", "blue", "red; blue", "bluebell", "tired", "dark red", "green, blue, red", "evergreen"]
    save_all(tutor, [vocabulary(f"語{number}", meaning_en=meanings[number % 8]) for number in range(64)])
    whole = tutor.found("red green blue", limit=100)
    assert len(set(whole)) == 64
    assert whole[:8] == [f"語{number}" for number in range(6, 64, 8)]
    for size in (1, 7, 20):
        pages = [tutor.search_items(query="red green blue", limit=size, offset=start) for start in range(0, 64, size)]
        assert [item["expression"] for page in pages for item in page["items"]] == whole
        assert [page["has_more"] for page in pages] == [True] * (len(pages) - 1) + [False]


def test_terms_past_the_tenth_are_left_out_with_a_warning(tutor, words):
    fillers = " ".join(f"xq{number}" for number in range(9))
    assert "warning" not in tutor.search_items(query=f"{fillers} lend")
    result = tutor.search_items(query=f"{fillers} lend borrow")
    assert [item["expression"] for item in result["items"]] == ["貸す"]
    assert result["warning"] == "Only the first 10 terms were searched for."


@pytest.mark.parametrize("term", ['x"y', "x*", "NEAR(x", "x:y", "x\x01y", "^x", "NOT", "x'--"])
def test_a_term_is_never_query_syntax(tutor, words, term):
    assert tutor.found(f"lend {term} 借出") == ["貸す"]


@pytest.mark.parametrize(
    ("field", "query", "part", "word", "gloss"),
    [
        ("meaning_en", "eat", "weather", "to eat out", "(humble) to drink; to Eat"),
        ("meaning_en", "look up", "outlook update", "to look up to", "to check\nto look up"),
        ("meaning_zh", "吃", "吃惊", "用餐（吃）", "喝；吃"),
        ("meaning_zh", "書", "秘书", "册（书）", "①书②本子"),
    ],
)
def test_a_whole_gloss_then_a_whole_word_come_before_hundreds_of_shorter_parts(tutor, field, query, part, word, gloss):
    save_all(tutor, [vocabulary(f"語{number}", **{field: part}) for number in range(300)])
    tutor.save("かなりながいことば", **{field: word})
    tutor.save("もっとずっとながいことば", **{field: gloss})
    items = tutor.search_items(query=query, limit=3)["items"]
    assert [item["expression"] for item in items] == ["もっとずっとながいことば", "かなりながいことば", "語0"]
    assert {item["match"] for item in items} == {"meaning"}


def test_a_gloss_that_was_edited_away_is_gone(tutor):
    tutor.save("食べる", meaning_en="to eat")
    tutor.save("食べる", meaning_en="to dine")
    assert tutor.found("eat") == []
