import pytest

from japanese_learning_mcp.japanese.languages import language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("to overlook", "en"),
        ("humble form of 行く (いく)", "en"),
        ("图书馆", "zh"),
        ("学生；弟子", "zh"),
        ("表示原因理由的接続助詞から前接名詞", "zh"),
        ("毎日図書館で勉強する", "ja"),
        ("国際連合の安全保障理事会", "ja"),
        ("学生", None),
    ],
)
def test_a_text_is_told_by_its_characters(text, language):
    assert language_of(text) == language
