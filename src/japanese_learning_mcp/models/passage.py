"""The arguments and the result of `analyze_text`."""

from typing import TypedDict

from pydantic import Field

from .arguments import Limit
from .results import ItemBrief
from .terms import PAGE_SIZE, PASSAGE_LIMIT
from .validation import Arguments


class AnalyzeText(Arguments):
    text: str = Field(min_length=1, max_length=PASSAGE_LIMIT, description="Japanese, up to 50,000 characters")
    limit: Limit = Field(PAGE_SIZE, description="Rows a list: 1-100, default 20")


class TextMatch(ItemBrief):
    surface: str
    count: int
    state: str
    sentence: str | None


class UnsavedWord(TypedDict):
    expression: str
    count: int
    sentence: str


class TextAnalysis(TypedDict):
    coverage: float | None
    content_words: int | None
    mastered_count: int
    match_count: int
    unsaved_count: int | None
    matches: list[TextMatch]
    unsaved: list[UnsavedWord]
    has_more: bool
    warning: str | None
