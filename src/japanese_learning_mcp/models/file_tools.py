"""The arguments and results of the tools that read and write files."""

from typing import Annotated, Literal, NotRequired, TypedDict

from pydantic import Field

from .arguments import ItemFilters, Line, Text, Word
from .command_results import ImportReport, LoggedChange, OfferedList
from .results import Advice, Fit
from .terms import PAGE_LIMIT, ItemType, JlptLevel, Status
from .validation import Arguments, NeverZero

FileKind = Literal["dashboard", "worksheet", "anki", "csv", "markdown", "jsonl", "backup"]
FilePath = Annotated[str, Fit.WHOLE]
# Inside `ImportItems`, `list` is the argument.
Words = list[Word]


class ImportItems(Arguments):
    path: Text | None = Field(None, description="File name or path; *.apkg finds their one deck")
    list: Words | None = Field(None, description="hiragana, katakana, n5-words, n5-kanji, n5-grammar, up to n1-")
    dry_run: bool | None = Field(None, description="Only report")
    map: Words | None = Field(None, description='Columns, as in ["expression=2","meaning=3"]')
    status: Status | None = Field(None, description="Default backlog, begun a few a day; mastered: already known")
    item_type: ItemType | None = Field(None, description="Of every row")
    jlpt_level: JlptLevel | None = Field(None, description="Of every row")
    tag: Words | None = Field(None, description="Tags to add")
    deck: Line | None = Field(None, description="Only this Anki deck")
    encoding: Word | None = Field(None, description="If guessed wrong, as in gbk")


class FileFilters(ItemFilters):
    since: Text | None = Field(None, description="ISO date: only what was saved since")

    @property
    def given(self) -> list[str]:
        """The names of the filters that are set."""
        return [name for name in FileFilters.model_fields if getattr(self, name)]


class MakeFile(FileFilters):
    kind: FileKind = Field(description="What to make")
    size: Annotated[int, Field(ge=1, le=PAGE_LIMIT), NeverZero] | None = Field(
        None, description="Worksheet questions: 1-100, default 20"
    )
    open: bool | None = Field(None, description="Show it on the learner's computer")


class Imported(ImportReport):
    """The command's report. Its lists are cut short, and the counts are their whole lengths."""

    action: str
    path: NotRequired[FilePath]
    skipped_count: int
    conflict_count: int
    column_count: int
    doubt_count: int
    has_more: bool
    replayed: NotRequired[bool]
    warning: str | None


class ListedFile(TypedDict):
    path: FilePath
    name: str
    bytes: int
    modified_at: str | None


class Offer(TypedDict):
    """What there is to import."""

    action: str
    lists: list[OfferedList]
    files: list[ListedFile]
    has_more: bool
    # For undo_change, which a later conversation has no other way to name them to.
    recent_imports: list[LoggedChange] | None
    folders: list[FilePath]
    advice: Advice | None
    warning: str | None


class SheetQuestion(TypedDict):
    """A question of a worksheet, with what `submit_review` needs to grade it."""

    number: int
    item_id: Annotated[str, Fit.WHOLE] | None
    review_type: str
    text: str
    hint: str | None
    answer: str
    # Right by the sheet too. Another word shows nothing about the item, and is not graded.
    also_right: list[str] | None
    maybe_right: list[str] | None
    # In place of `item_id`, for the `retries` of `record_session`.
    mistake_id: Annotated[str, Fit.WHOLE] | None


class MadeFile(TypedDict):
    action: str
    path: FilePath
    uri: FilePath | None
    bytes: int
    sha256: Annotated[str, Fit.WHOLE]
    item_count: int | None
    questions: list[SheetQuestion] | None
    has_more: NotRequired[bool]
    advice: Advice | None
    replayed: NotRequired[bool]
    warning: str | None
