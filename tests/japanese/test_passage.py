import pytest

from japanese_learning_mcp.japanese import passage
from japanese_learning_mcp.japanese.dictionary import tokenize


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("勉強できる", ["勉強"]),
        ("橋ができる", ["橋", "できる"]),
        ("見てしまう", ["見る"]),
        ("本をしまう", ["本", "しまう"]),
        ("高く無い", ["高い"]),
    ],
)
def test_a_word_that_only_serves_the_one_before_is_not_vocabulary(text, words):
    tokens = list(tokenize(text))
    assert [token.base for index, token in enumerate(tokens) if passage.is_content_word(tokens, index)] == words


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("「行こう。」白い猫がいる。犬もいる。", "白い猫がいる。"),
        ("あ" * 60 + "猫" + "い" * 60, "あ" * 60 + "猫" + "い" * 60),
        ("あ" * 61 + "猫だ。", "…" + "あ" * 60 + "猫だ。"),
        ("猫" + "い" * 61, "猫" + "い" * 60 + "…"),
    ],
    ids=["among others", "just fits", "cut before", "cut after"],
)
def test_a_words_sentence_shows_where_it_was_cut(text, sentence):
    start = text.index("猫")
    assert passage.sentence_around(text, start, start + 1) == sentence
