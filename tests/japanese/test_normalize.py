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


def test_the_shortcut_for_plain_words_gives_what_the_full_rules_do():
    """A space sends a word the long way, and is then trimmed."""
    characters = [chr(code) for code in (*range(0x21, 0x7F), *range(0x2E80, 0x3100), *range(0x4DF0, 0xA010))]
    for function in (normalize.fold, normalize.normalize_expression, normalize.reading_alternatives):
        assert [function(each * 2) for each in characters] == [function(each * 2 + "\u3000") for each in characters]
    for function in (normalize.bare, normalize.spellings_in):
        assert [function(f"か{each}") for each in characters] == [function(f"か{each}\u3000") for each in characters]
