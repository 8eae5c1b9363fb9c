"""A gap says which word it wants, and in which form."""

import pytest

from japanese_learning_mcp.japanese import dictionary


@pytest.mark.parametrize(
    ("word", "reading", "example", "text", "answer", "in_kana", "form"),
    [
        ("買う", "かう", "昨日、車を買いました。", "昨日、車を＿。", "買いました", "かいました", "polite past"),
        ("買う", "かう", "明日、車を買う。", "明日、車を＿。", "買う", "かう", "dictionary_form"),
        ("買う", "かう", "車を買っています。", "車を＿います。", "買って", "かって", "te_form"),
        ("買う", "かう", "車を買おう。", "車を＿。", "買おう", "かおう", "plain volitional"),
        ("買う", "かう", "車は買いません。", "車は＿ません。", "買い", "かい", "joining_form"),
        ("買う", "かう", "車を買わされた。", None, None, None, None),
        ("書く", "かく", "漢字が書けます。", None, None, None, None),
        ("来る", "くる", "彼は来なかった。", "彼は＿。", "来なかった", "こなかった", "plain negative past"),
        ("運動", "うんどうする", "毎朝運動します。", "毎朝＿します。", "運動", "うんどう", ""),
        ("私", "わたし", "私[わたし]の本です。", "＿の本です。", "私", "わたし", ""),
        ("猫", "ねこ", "猫は猫が好きだ。", None, None, None, None),
    ],
)
def test_the_form_is_named_or_follows_from_the_sentence(due, only, word, reading, example, text, answer, in_kana, form):
    due("usage", word, reading, "its gloss", example=example)
    question = only()
    if text is None:
        assert (question.kind, question.skill) == ("word", "recall")
        return
    assert (question.text.replace("＿＿＿＿", "＿"), question.hint, question.skill) == (text, "its gloss", "usage")
    assert (question.answer, question.note, " ".join(question.directions)) == (answer, in_kana, form)


def test_a_translation_is_the_cue_where_there_is_no_meaning(due, only):
    due("usage", "車", "くるま", example="新しい車です。", example_translation="It is a new car.")
    assert (only().kind, only().context, only().opening) == ("gap", "It is a new car.", "く")


def test_an_english_translation_is_no_cue_beside_a_chinese_meaning(due, only):
    due("usage", "地震", "じしん", "地震", "zh", example="私は地震が怖い。", example_translation="I fear earthquakes.")
    assert only().kind == "reading"


def test_without_the_dictionary_only_the_saved_form_is_cut_out(due, sheet, monkeypatch):
    monkeypatch.setattr(dictionary, "available", lambda: False)
    due("usage", "買う", "かう", "to buy", example="昨日、靴を買いました。")
    due("usage", "電車", "でんしゃ", "train", example="電車が速い。")
    assert [(question.kind, question.answer) for question in sheet().questions] == [("word", "買う"), ("gap", "電車")]
