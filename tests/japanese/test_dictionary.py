import pytest

from japanese_learning_mcp.japanese.dictionary import tokenize


@pytest.mark.parametrize("joint", ["で。", "と"])
def test_a_long_text_is_not_cut_inside_a_word(joint):
    text = ("図書館" + joint + "美術館" + joint) * 400
    for start in ("", "「", "「「"):
        surfaces = [token.surface for token in tokenize(start + text)]
        assert "".join(surfaces) == start + text
        assert surfaces.count("図書館") == 400
        assert surfaces.count("美術館") == 400
