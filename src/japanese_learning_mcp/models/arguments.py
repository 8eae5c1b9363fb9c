"""The arguments of every tool. Their descriptions are the model's manual, and every byte counts."""

from typing import Annotated, Literal

from pydantic import Field, SkipValidation

from .terms import (
    MEANING_LIMIT,
    MOST_NEW_PER_DAY,
    PAGE_LIMIT,
    PAGE_SIZE,
    TEXT_LIMIT,
    WORD_LIMIT,
    ActivityType,
    Context,
    ExampleSource,
    ItemType,
    JlptLevel,
    Language,
    ProblemType,
    RelationType,
    ReviewType,
    Scheduler,
    Skill,
    Status,
)
from .validation import Arguments, NeverZero

Word = Annotated[str, Field(min_length=1, max_length=WORD_LIMIT)]
Line = Annotated[str, Field(max_length=MEANING_LIMIT)]
Text = Annotated[str, Field(min_length=1, max_length=TEXT_LIMIT)]
Mastery = Annotated[float, Field(ge=0, le=1)]
Limit = Annotated[int, Field(ge=1, le=PAGE_LIMIT), NeverZero]
Offset = Annotated[int, Field(ge=0, le=999_999)]
ItemField = Literal["reading", "meaning_zh", "meaning_ja", "meaning_en", "jlpt_level", "notes", "source", "tags"]
ProfileField = Literal[
    "language",
    "target_level",
    "exam_date",
    "timezone",
    "scheduler",
    "desired_retention",
    "new_per_day",
    "notes",
    "skills",
    "external_sources",
]

_ITEM = "Id or expression"
_LIMIT = "1-100, default 20"
_WHEN = "ISO time or date; default now"


class NoArguments(Arguments):
    pass


class IdempotencyKey(Arguments):
    idempotency_key: Text | None = Field(None, description="A resend with it counts once")


class ItemFilters(Arguments):
    item_type: ItemType | None = Field(None, description="Only this type")
    jlpt_level: JlptLevel | None = Field(None, description="Only this level")
    tag: Text | None = Field(None, description="Only this tag")
    source: Line | None = Field(None, description="Only this source")


class StatusFilters(ItemFilters):
    status: Status | None = Field(None, description="Only this status")


class SearchItems(StatusFilters):
    query: str = Field(max_length=TEXT_LIMIT, description='Words, reading, romaji or meaning; "" lists newest')
    limit: Limit = Field(PAGE_SIZE, description=_LIMIT)
    offset: Offset = Field(0, description="Rows to skip")


class UpsertItem(Arguments):
    # Meanings, notes, source and tags have their limits in the service, which lets a stored value be sent back.
    unbounded_lists = ("tags",)

    item_type: ItemType = Field(description="Kind of item")
    expression: Word = Field(description="Dictionary form; label a sense as in 〜そうだ（伝聞）")
    reading: Word | None = Field(None, description="In kana")
    meaning_zh: str | None = Field(None, description="Chinese meaning")
    meaning_ja: str | None = Field(None, description="Japanese meaning")
    meaning_en: str | None = Field(None, description="English meaning")
    jlpt_level: JlptLevel | None = Field(None, description="Omit if unsure")
    status: Status | None = Field(
        None, description="learning (default): queued; backlog: for later; mastered: known; archived: retired"
    )
    notes: str | None = Field(None, description="Replaces stored notes")
    source: str | None = Field(None, description="Where it was met")
    tags: list[str] | None = Field(None, description="Tags to add")
    recognition_mastery: Mastery | None = Field(None, description="0-1. Rarely needed: reviews move mastery")
    recall_mastery: Mastery | None = Field(None, description="0-1, likewise")
    listening_mastery: Mastery | None = Field(None, description="0-1, likewise")
    speaking_mastery: Mastery | None = Field(None, description="0-1, likewise")
    usage_mastery: Mastery | None = Field(None, description="0-1, likewise")
    example: Text | None = Field(None, description="A sentence to add")
    example_translation: Text | None = Field(None, description="Its translation")
    example_source: ExampleSource | None = Field(None, description="Who wrote it; default llm_generated")
    focus: bool | None = Field(None, description="Bring it up soon as a follow-up")
    item_id: Text | None = Field(None, description="Correct this item's spelling, reading or mastery")
    homograph: bool | None = Field(None, description="A second word: same spelling, other reading")
    clear: list[ItemField] | None = Field(None, description="Fields to empty first")
    expected_version: Annotated[int, NeverZero] | None = Field(None, description="Fail if its version differs")


class AddRelation(Arguments):
    from_item_id: Text = Field(description=_ITEM)
    to_item_id: Text = Field(description=_ITEM)
    relation_type: RelationType = Field(description="Read as: from <type> to. The first three are symmetric")
    explanation: Text | None = Field(None, description="How they differ or connect")


class RecordMistake(Arguments):
    activity_type: ActivityType = Field(description="What the learner was doing")
    problem_type: ProblemType = Field(description="What went wrong")
    item_id: Text | None = Field(None, description="Saved item wanted, as id or expression; omit if none")
    prompt: Text | None = Field(None, description="The question or situation")
    user_answer: Text | None = Field(None, description="The learner's exact words")
    expected_answer: Text | None = Field(None, description="The right form")
    explanation: Text | None = Field(None, description="Why it is wrong")
    source: Line | None = Field(None, description="Book, lesson or chat")
    occurred_at: Text | None = Field(None, description=_WHEN)
    confused_with: Text | None = Field(None, description="The word used instead, saved or not")


class GetDueReviews(ItemFilters):
    as_of: Text | None = Field(None, description="ISO time, or a date for that whole day; default now")
    limit: Limit = Field(PAGE_SIZE, description=_LIMIT)
    review_type: ReviewType | None = Field(None, description="Drill one skill, on its own schedule")
    include_not_due: bool | None = Field(None, description="Add items not yet due, for a quiz")


class SubmitReview(Arguments):
    item_id: Text = Field(description=_ITEM + "; kanji:山 or kana:え if not the word")
    review_type: ReviewType = Field(description="Skill tested; mixed moves all five")
    score: int = Field(
        ge=0,
        le=5,
        description="0 no idea, 1 familiar but wrong, 2 needed a hint, 3 right but hesitant, 4 quick and right, "
        "5 used actively and naturally",
    )
    response_time_ms: Annotated[int, Field(ge=0, le=10**9), NeverZero] | None = Field(
        None, description="Only if measured"
    )
    error_type: ProblemType | None = Field(None, description="What went wrong")
    notes: Text | None = Field(None, description="Remark on this attempt")
    reviewed_at: Text | None = Field(None, description=_WHEN)
    user_answer: Text | None = Field(None, description="The learner's exact words")
    expected_answer: Text | None = Field(None, description="Those words corrected")
    confused_with: Text | None = Field(None, description="The word it was taken for; inferred only if saved")
    context: Context | None = Field(None, description="Where it was answered; default quiz")


class RecordRetry(Arguments):
    mistake_id: Text = Field(description="The id that a plan's retries give")
    correct: bool = Field(description="true or false")


class GetItem(Arguments):
    item_id: Text = Field(description=_ITEM + "; 上手[じょうず] picks a homograph, kanji:山 or kana:え the character")


class SearchHistory(Arguments):
    query: Text | None = Field(None, description="Text in a mistake or session")
    item_id: Text | None = Field(None, description=_ITEM)
    activity_type: ActivityType | None = Field(None, description="Only mistakes made in this")
    problem_type: ProblemType | None = Field(None, description="Only mistakes of this type")
    since: Text | None = Field(None, description="ISO time or date")
    limit: Limit = Field(PAGE_SIZE, description=_LIMIT)
    offset: Offset = Field(0, description="Rows to skip")


class GetProgress(Arguments):
    days: Annotated[int, NeverZero] = Field(7, ge=1, le=366, description="Days to look back: 1-366, default 7")


class RecordSession(Arguments):
    # Rows are validated one by one as they are saved, so that one error can name every bad row.
    items: list[SkipValidation[UpsertItem]] | None = Field(None, description="Rows as for upsert_item")
    relations: list[SkipValidation[AddRelation]] | None = Field(None, description="Rows as for add_relation")
    mistakes: list[SkipValidation[RecordMistake]] | None = Field(None, description="Rows as for record_mistake")
    reviews: list[SkipValidation[SubmitReview]] | None = Field(None, description="Rows as for submit_review")
    retries: list[SkipValidation[RecordRetry]] | None = Field(None, description="Attempts at a plan's retries")
    context: Context | None = Field(None, description="For its reviews; default quiz")
    summary: Text | None = Field(None, description="What was studied, in a few sentences")
    next_steps: Text | None = Field(None, description="To pick up next; stays until replaced")
    occurred_at: Text | None = Field(None, description=_WHEN)


class UpdateItems(StatusFilters):
    item_ids: list[Text] | None = Field(None, description="Only these ids or expressions")
    set_status: Status | None = Field(None, description="New status")
    set_jlpt_level: JlptLevel | None = Field(None, description="New level")
    add_tags: list[Word] | None = Field(None, description="Tags to add")
    remove_tags: list[Word] | None = Field(None, description="Tags to remove")


class MergeItems(Arguments):
    keep_item_id: Text = Field(description="The one that stays: id or expression")
    merge_item_id: Text = Field(description="Id or expression of its duplicate")


class UpdateProfile(Arguments):
    language: Language | None = Field(None, description="Language of the meanings shown")
    target_level: JlptLevel | None = Field(None, description="JLPT level aimed at")
    exam_date: Text | None = Field(None, description="YYYY-MM-DD")
    timezone: Text | None = Field(None, description="Such as Asia/Shanghai; default the computer's")
    scheduler: Scheduler | None = Field(None, description="fixed (default): the last score sets the wait; fsrs adapts")
    desired_retention: Annotated[float, Field(ge=0.7, le=0.99), NeverZero] | None = Field(
        None, description="For fsrs: 0.7-0.99, default 0.9"
    )
    new_per_day: Annotated[int, Field(ge=0, le=MOST_NEW_PER_DAY)] | None = Field(
        None, description="Backlog items to begin a day: 0-1000, default 10"
    )
    skills: list[Skill] | None = Field(None, description="To quiz, in order; default recognition, recall, usage")
    external_sources: list[Line] | None = Field(None, description="Decks still reviewed in Anki: not queued here")
    add_note: Text | None = Field(None, description="One short lasting fact")
    remove_note: Text | None = Field(None, description="A note's text, or a part unique to it")
    clear: list[ProfileField] | None = Field(None, description="Settings to reset first")


class UndoChange(Arguments):
    id: Text = Field(description="A change_id, or the id of a review, mistake, retry, example, relation or session")
