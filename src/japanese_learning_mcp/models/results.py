"""What the tools return. A key whose value is None is left out on the way to the client."""

from typing import NotRequired, TypedDict


class Receipt(TypedDict):
    action: str
    change_id: NotRequired[str]
    replayed: NotRequired[bool]
    warning: str | None


class Mastery(TypedDict):
    recognition: float
    recall: float
    listening: float
    speaking: float
    usage: float


class ItemName(TypedDict):
    id: str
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
    mastery: Mastery
    next_due_at: str | None
    created_at: str
    updated_at: str


class ExampleView(TypedDict):
    id: str
    sentence: str
    translation: str | None
    source: str
    verification: str


class RelationView(TypedDict):
    id: str
    relation_type: str
    from_item_id: str
    from_expression: str
    to_item_id: str
    to_expression: str
    explanation: str | None


class MistakeView(TypedDict):
    id: str
    item_id: str | None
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


class ReviewView(TypedDict):
    id: str
    review_type: str
    score: int
    response_time_ms: int | None
    error_type: str | None
    user_answer: str | None
    notes: str | None
    reviewed_at: str


class SessionView(TypedDict):
    id: str
    summary: str | None
    next_steps: str | None
    occurred_at: str


class ConfusedWith(TypedDict):
    id: str | None
    expression: str
    count: int


class Confusion(TypedDict):
    item_id: str
    expression: str
    confused_with: str
    confused_with_id: str | None
    count: int
    open: bool
    last_at: str


class Slip(TypedDict):
    user_answer: str | None
    expected_answer: str | None


class FollowUp(ItemBrief, Slip):
    review_type: str
    reason: str


class ProfileView(TypedDict):
    language: str | None
    target_level: str | None
    exam_date: str | None
    timezone: str
    scheduler: str
    desired_retention: float
    new_per_day: int
    notes: list[str]


class FoundItem(ItemFields):
    match: str
    notes: str | None
    mastery: Mastery | None
    next_due_at: str | None
    relations: list[RelationView] | None
    mistakes: list[MistakeView] | None


class SearchResult(TypedDict):
    items: list[FoundItem]
    has_more: bool
    warning: str | None


class UpsertResult(Receipt):
    item: FullItem
    previous: dict[str, object] | None
    example: ExampleView | None
    similar: list[ItemBrief]


class RelationResult(Receipt):
    relation: RelationView
    previous: dict[str, object] | None


class MistakeResult(Receipt):
    mistake: MistakeView
    confused_with: ConfusedWith | None


class QueueRow(ItemBrief):
    item_type: str
    review_type: str
    reason: str
    due_at: str | None
    last_mistake: Slip | None


class QueueResult(TypedDict):
    items: list[QueueRow]
    follow_ups: list[FollowUp]
    due_count: int
    new_count: int
    has_more: bool
    next_due_at: str | None
    warning: str | None


class ReviewedItem(ItemName):
    status: str


class ReviewResult(Receipt):
    item: ReviewedItem
    review: ReviewView
    mastery: Mastery
    next_due_at: str | None
    mistake_id: str | None
    confused_with: ConfusedWith | None
