"""No answer stands on the question page."""

import pytest

from japanese_learning_mcp.reports.worksheet import render_worksheet
from sheet_judge import read_page


def question_page(sheet):
    return " ".join(question.cues + question.choices for question in read_page(render_worksheet(sheet)))


@pytest.mark.parametrize("first", [True, False], ids=["asked first", "asked last"])
@pytest.mark.parametrize(
    ("kind", "word", "reading", "meaning", "other_meaning", "tell"),
    [
        ("reading", "家", "いえ", "house", "polite word for 家 (いえ)", "いえ"),
        ("reading", "目", "め", "eye", "a sprout, said like メ", "メ"),
        ("reading", "東京", "とうきょう", "the capital", "a ward of Tōkyō", "Tōkyō"),
        ("reading", "行く", "いく", "to go", "politer than いった", "いった"),
        ("meaning", "たくさん", None, "many, a lot", "a lot of rain", "a lot"),
        ("meaning", "しゃべる", None, "to chat", "one who chats", "chats"),
        ("word", "図書館", "としょかん", "library", "a room in a 图书馆", "图书馆"),
        ("word", "見る", "みる", "to see", "humble for 見ました", "見ました"),
    ],
)
def test_an_answer_is_never_asked_for_beside_a_text_that_shows_it(
    due, sheet, first, kind, word, reading, meaning, other_meaning, tell
):
    skill = "recall" if kind == "word" else "recognition"
    rows = [(skill, word, reading, meaning), ("recall", "某所", "ぼうしょ", other_meaning)]
    for row in rows if first else reversed(rows):
        due(*row)
    made = sheet()
    assert ((word, kind) in [(question.reference, question.kind) for question in made.questions]) == first
    assert (tell in question_page(made)) != first


@pytest.mark.parametrize(
    ("word", "reading", "meaning", "kind", "text", "answer"),
    [
        ("図書館", "としょかん", "图书馆", "reading", "図書館", "としょかん"),
        ("準備", "じゅんび", "准备；筹划", "word", "筹划", "準備"),
        ("手紙", "てがみ", "信（不是“手纸”）", "word", "信", "手紙"),
        ("買う", "かう", "买", "word", "买", "かう"),
        ("練習", "れんしゅう", "演习", "word", "演习", "れんしゅう"),
        ("意思", "いし", "想法", "reading", "意思", "いし"),
        ("寿司", "すし", "sushi", "reading", "寿司", "すし"),
        ("着物", "きもの", "kimonos; Japanese clothing", "word", "Japanese clothing", "着物"),
        ("召し上がる", "めしあがる", "to eat (めしあがります)", "word", "to eat", "召し上がる"),
    ],
)
def test_a_meaning_is_a_cue_only_for_what_it_does_not_show(
    tutor, due, only, word, reading, meaning, kind, text, answer
):
    tutor.update_profile(language="zh")
    due("recall", word, reading, meaning, "zh")
    assert (only().kind, only().text, only().answer) == (kind, text, answer)
    assert ("in_kana" in only().directions) == (kind == "word" and answer == reading)


@pytest.mark.parametrize(("word", "meaning"), [("図書館", "图书馆"), ("学生", "学生；学员"), ("すし", "sushi")])
def test_a_word_that_spells_its_meaning_is_not_asked_for_it(due, sheet, word, meaning):
    due("recognition", word, None, meaning, "zh")
    assert "meaning" not in [question.kind for question in sheet().questions]


def test_a_long_meaning_is_cut_between_its_senses(due, only):
    due(
        "recall",
        "掛ける",
        "かける",
        "to hang (a picture, a coat); " + "; ".join(f"to do thing number {number}" for number in range(20)),
    )
    assert only().text == "to hang (a picture, a coat); to do thing number 0; to do thing number 1"


def test_a_label_is_not_shown_and_an_example_tells_the_sense(due, only):
    due("recognition", "〜そうだ（伝聞）", None, "I hear that", item_type="grammar", example="明日は雨だそうだ。")
    assert (only().text, only().context) == ("～そうだ", "明日は雨だそうだ。")
