"""A list with one row too many is refused before its rows are worked on."""

import pytest

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers import parsed
from japanese_learning_mcp.importers.lists import delimited, markdown

LIMIT = 20


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    monkeypatch.setattr(parsed, "MOST_ROWS", LIMIT)
    monkeypatch.setattr(markdown, "MOST_ROWS", LIMIT)


def test_lines_with_spaces_are_counted_before_they_are_split(monkeypatch):
    text = "word reading\n" + "橋 はし\n\n" * LIMIT
    assert len(delimited.read_lines(text, " ")) == LIMIT + 1
    monkeypatch.delattr(delimited, "_plain_cells")
    with pytest.raises(UserError, match="more than 20 rows"):
        delimited.read_lines(text + "鏡 かがみ", " ")


def test_tables_are_counted_without_their_headers_and_the_prose_between(monkeypatch):
    text = "表です。\n\n| word | reading |\n|---|---|\n| **橋** | はし |\n" * LIMIT
    [table] = markdown.read_page(text).tables
    assert len(table.lines) == LIMIT
    monkeypatch.delattr(markdown, "text_of")
    with pytest.raises(UserError, match="more than 20 rows"):
        markdown.read_page(text + "| 鏡 | かがみ |")


def test_bullets_are_counted_without_headings_and_quotations():
    text = "# 単語\n> 橋を渡る\n- **橋** bridge\n" * (LIMIT + 1)
    assert len(markdown.read_page(text).other_lines) == 3 * (LIMIT + 1)
    with pytest.raises(UserError, match="more than 20 rows"):
        markdown.read_page(text + "- **鏡** mirror")
