import pytest

from japanese_learning_mcp.japanese.glosses import glosses_in, words_in
from japanese_learning_mcp.japanese.normalize import fold


@pytest.mark.parametrize(
    ("meaning", "gloss"),
    [
        ("to eat", "eat"),
        ("to eat", "to eat"),
        ("(vulg.) to eat (of a man (or boy)); to bite", "eat"),
        ("to drink, to eat", "eat"),
        ("1. to live on 2. to eat", "live on"),
        ("① drink ② eat", "eat"),
        ("v. eat", "eat"),
        ("a bridge / an arch", "arch"),
        ("to be late", "late"),
        ("to return something", "return"),
        ("to look (a word) up", "look up"),
        ("喝，吃；抽", "吃"),
        ("【他动】吃（敬语）", "吃"),
        ("①喝②吃", "吃"),
        ("1.喝 2.吃", "喝"),
        ("喝 吃", "吃"),
        ("高的、贵的", "贵"),
        ("1月；正月", "1月"),
    ],
)
def test_a_gloss_is_found_among_labels_and_other_glosses(meaning, gloss):
    assert gloss in glosses_in(fold(meaning))


@pytest.mark.parametrize(
    ("meaning", "part"),
    [
        ("to eat out", "eat"),
        ("meal (to eat)", "eat"),
        ("weather", "eat"),
        ("吃惊", "吃"),
        ("1月", "月"),
        ("3.5 cm", "5 cm"),
    ],
)
def test_part_of_a_gloss_or_of_a_remark_is_not_one(meaning, part):
    assert part not in glosses_in(fold(meaning))


def test_words_end_at_punctuation_and_at_a_change_of_script():
    assert words_in("café-au-lait, t恤衫(2)") == ["café", "au", "lait", "t", "恤衫", "2"]
