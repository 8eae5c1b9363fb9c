"""The arguments and the result of `analyze_text`."""

from typing import Annotated, NotRequired, TypedDict

from pydantic import Field

from .arguments import Limit, Text
from .file_tools import FilePath
from .results import ItemBrief
from .terms import PAGE_SIZE, PASSAGE_LIMIT
from .validation import Arguments

Passage = Annotated[str, Field(min_length=1, max_length=PASSAGE_LIMIT)]


class AnalyzeText(Arguments):
    text: Passage | None = Field(None, description="Japanese, up to 50,000 characters")
    path: Text | None = Field(None, description="Or a .txt, .srt, .vtt or .ass file, up to 500,000")
    limit: Limit = Field(PAGE_SIZE, description="Rows a list: 1-100, default 20")


class TextMatch(ItemBrief):
    surface: str
    count: int
    state: str
    sentence: str | None


class UnsavedWord(TypedDict):
    expression: str
    reading: str | None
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
    chinese_lines: NotRequired[int | None]
    path: NotRequired[FilePath]
    encoding: NotRequired[str]
    warning: str | None
