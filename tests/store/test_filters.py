import pytest

from japanese_learning_mcp.store import filters


def test_filters_narrow_together(tutor):
    tutor.save("甲", jlpt_level="N1", tags=["a"], source="book")
    tutor.save("乙", jlpt_level="N1", tags=["a"], source="film")
    tutor.save("丙", jlpt_level="N1", tags=["b"], source="book")
    tutor.save("丁", jlpt_level="N2", tags=["a"], source="book")
    tutor.save("戊", jlpt_level="N1", tags=["a"], source="book", item_type="kanji")
    assert tutor.found("", jlpt_level="N1", tag="A", source="book", item_type="vocabulary") == ["甲"]


def test_an_unknown_name_is_answered_with_the_nearest_and_then_the_newest_as_they_were_written(tutor):
    assert tutor.search_items(query="", tag="lesson")["warning"] == 'No item has the tag "lesson".'
    for word, tag in [("甲", "Lesson 1"), ("乙", "Older"), ("丙", "Newer")]:
        tutor.save(word, tags=[tag])
    warning = tutor.search_items(query="", tag="lesson")["warning"]
    assert warning.endswith('The nearest and newest are "Lesson 1", "Newer", "Older".')
    assert "warning" not in tutor.search_items(query="", tag="older", jlpt_level="N1")


@pytest.mark.parametrize("few_items", [1, 2, 3, 4])
def test_a_tag_and_a_source_select_the_same_however_common_they_are(tutor, monkeypatch, few_items):
    monkeypatch.setattr(filters, "_FEW_ITEMS", few_items)
    for word in ("一", "二"):
        tutor.save(word, tags=["a"], source="book")
    tutor.save("三", tags=["a"])
    for word in ("四", "五"):
        tutor.save(word, source="book")
    assert tutor.found("", tag="a", source="book") == ["二", "一"]
    assert tutor.queue(tag="a", source="book") == [("一", "new"), ("二", "new")]
