import pytest

from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.dictionary import tokenize


@pytest.mark.parametrize("joint", ["で。", "と"])
def test_a_long_text_is_not_cut_inside_a_word(joint):
    text = ("図書館" + joint + "美術館" + joint) * 400
    for start in ("", "「", "「「"):
        surfaces = [token.surface for token in tokenize(start + text)]
        assert "".join(surfaces) == start + text
        assert surfaces.count("図書館") == 400
        assert surfaces.count("美術館") == 400


def test_a_number_is_read_by_its_own_sentence_and_not_by_an_earlier_one():
    def reading_in(text):
        return next(token.reading for token in tokenize(text) if token.surface == "九")

    assert [reading_in(text) for text in ("九時間寝た。", "九つのりんごを食べました。")] == ["きゅう", "ここの"]


def test_the_dictionary_comes_back_after_it_is_released():
    dictionary.release()
    assert not dictionary.is_loaded()
    assert [token.reading for token in tokenize("図書館")] == ["としょかん"]
