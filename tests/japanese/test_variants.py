import pytest

from japanese_learning_mcp.japanese.variants import are_variants


@pytest.mark.parametrize(
    ("first", "second", "is_one_word"),
    [
        ("見落とす", "見落す", True),
        ("子供", "子ども", True),
        ("気を付ける", "気をつける", True),
        ("信じる", "信ずる", True),
        ("会う", "遭う", False),
        ("書く", "書ける", False),
    ],
)
def test_two_spellings_are_one_word_or_not_in_either_order(first, second, is_one_word):
    assert are_variants(first, None, second, None) is is_one_word
    assert are_variants(second, None, first, None) is is_one_word
