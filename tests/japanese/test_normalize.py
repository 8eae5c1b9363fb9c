import pytest

from japanese_learning_mcp.japanese import normalize


@pytest.mark.parametrize(
    ("expression", "spellings"),
    [
        ("在る; 有る", ("在る", "有る")),
        ("ゆえ(に)", ("ゆえ", "ゆえに")),
        ("〜そうだ（伝聞）", ("そうだ",)),
        ("〜ば…ほど", ("ば~ほど",)),
    ],
)
def test_an_expression_is_spelled_as_running_text_would_show_it(expression, spellings):
    assert normalize.spellings_in(expression) == spellings


@pytest.mark.parametrize(
    ("first", "second", "conflict"),
    [
        ("べんきょう", "べんきょうする", False),
        ("いく; ゆく", "ユク", False),
        ("keiken", "けいけん", False),
        ("きゅう", None, False),
        ("きゅう", "く", True),
    ],
)
def test_whether_readings_conflict_does_not_depend_on_their_order(first, second, conflict):
    assert normalize.readings_conflict(first, second) is conflict
    assert normalize.readings_conflict(second, first) is conflict
