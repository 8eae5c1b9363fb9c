"""What the tools return. A key whose value is None is left out on the way to the client."""

from enum import Enum, auto
from typing import Annotated, NotRequired, TypedDict


class Fit(Enum):
    """What becomes of a key when its result is over budget. An unmarked text is clipped, and a list cut short."""

    # Never clipped.
    WHOLE = auto()
    # Never clipped, and on top of the budget: the model may send it back, or hold the only copy.
    UNCOUNTED = auto()
    # Left out as a last resort.
    SPARE = auto()
    # A list that is cut short at its start.
    NEWEST_LAST = auto()


Id = Annotated[str, Fit.WHOLE]
Advice = Annotated[str, Fit.WHOLE]
# The values that a call overwrote.
Previous = Annotated[dict[str, object], Fit.UNCOUNTED]


class Receipt(TypedDict):
    """What every write returns."""

    action: str
    change_id: NotRequired[Id]
    replayed: NotRequired[bool]
    warning: str | None


class Mastery(TypedDict):
    recognition: float
    recall: float
    listening: float
    speaking: float
    usage: float


class ItemName(TypedDict):
    id: Id
    expression: str


class ItemBrief(ItemName):
    reading: str | None
    meaning: str | None


class ItemFields(ItemName):
    item_type: str
    reading: str | None
    meaning_zh: str | None
    meaning_en: str | None
    meaning_ja: str | None
    jlpt_level: str
    status: str


class FullItem(ItemFields):
    normalized_expression: str
    notes: str | None
    source: str | None
    tags: list[str]
    spellings: list[str] | None
    focus: bool | None
    version: int
    mastery: Mastery
    next_due_at: str | None
    created_at: str
    updated_at: str


class ExampleView(TypedDict):
    id: Id
    sentence: str
    translation: str | None
    source: str
    verification: str


class RelationView(TypedDict):
    id: Id
    relation_type: str
    from_item_id: Id
    from_expression: str
    to_item_id: Id
    to_expression: str
    explanation: str | None


class MistakeView(TypedDict):
    id: Id
    item_id: Id | None
    expression: str | None
    activity_type: str
    problem_type: str
    prompt: str | None
    user_answer: str | None
    expected_answer: str | None
    explanation: str | None
    confused_with: str | None
    source: str | None
    occurred_at: str
    # The answer was right, and the item has been corrected since.
    affected: bool | None


class ReviewView(TypedDict):
    id: Id
    review_type: str
    score: int
    response_time_ms: int | None
    error_type: str | None
    user_answer: str | None
    notes: str | None
    context: str | None
    reviewed_at: str


class SessionView(TypedDict):
    id: Id
    summary: str | None
    next_steps: str | None
    occurred_at: str


class ConfusedWith(TypedDict):
    id: Id | None
    expression: str
    count: int


class Confusion(TypedDict):
    item_id: Id
    expression: str
    confused_with: str
    confused_with_id: Id | None
    count: int
    open: bool
    last_at: str


class Slip(TypedDict):
    user_answer: str | None
    expected_answer: str | None


class FollowUpView(ItemBrief, Slip):
    review_type: str
    reason: str
    also_fits: list[ItemBrief] | None


class ProfileView(TypedDict):
    language: str | None
    target_level: str | None
    exam_date: str | None
    timezone: str
    scheduler: str
    desired_retention: float
    new_per_day: int
    skills: list[str]
    external_sources: Annotated[list[str], Fit.UNCOUNTED]
    notes: Annotated[list[str], Fit.NEWEST_LAST]


class FoundItem(ItemFields):
    match: str
    notes: str | None
    version: int | None
    mastery: Mastery | None
    next_due_at: str | None
    relations: list[RelationView] | None
    mistakes: list[MistakeView] | None


class SearchResult(TypedDict):
    items: list[FoundItem]
    has_more: bool
    warning: str | None


class Affected(TypedDict):
    """A failed review or a mistake whose answer fits a corrected reading or meaning."""

    id: Id
    kind: str
    user_answer: str | None
    # The mistake that the review filed.
    mistake_id: Id | None


class UpsertResult(Receipt):
    item: Annotated[FullItem, Fit.UNCOUNTED]
    previous: Previous | None
    example: ExampleView | None
    similar: list[ItemBrief]
    affected: list[Affected] | None


class RelationResult(Receipt):
    relation: RelationView
    previous: Previous | None


class MistakeResult(Receipt):
    mistake: MistakeView
    confused_with: ConfusedWith | None


class QueueRow(ItemBrief):
    item_type: str
    review_type: str
    reason: str
    due_at: str | None
    last_mistake: Slip | None
    also_fits: list[ItemBrief] | None


class QueueResult(TypedDict):
    items: list[QueueRow]
    follow_ups: list[FollowUpView]
    due_count: int
    new_count: int
    has_more: bool
    next_due_at: str | None
    warning: str | None


class ReviewedItem(ItemName):
    status: str


class ReviewResult(Receipt):
    item: Annotated[ReviewedItem, Fit.UNCOUNTED]
    review: ReviewView
    mastery: Mastery
    next_due_at: str | None
    mistake_id: Id | None
    confused_with: ConfusedWith | None
