"""What the tutor tools and the resources return, built from the parts in `results`."""

from typing import Annotated, Literal, NotRequired, TypedDict

from .results import (
    Advice,
    Affected,
    ConfusedWith,
    Confusion,
    ExampleView,
    Fit,
    FollowUpView,
    FullItem,
    Id,
    ItemBrief,
    ItemName,
    Mastery,
    MistakeView,
    Previous,
    ProfileView,
    Receipt,
    RelationView,
    ReviewView,
    SessionView,
)


class MistakeExample(TypedDict):
    expression: str | None
    user_answer: str | None
    expected_answer: str | None
    explanation: str | None


class MistakePattern(TypedDict):
    problem_type: str
    count: int
    example: MistakeExample


class Leech(ItemName):
    lapses: int


class PassiveItem(ItemName):
    recognition: float
    production: float


class WeakPoints(TypedDict):
    confusions: list[Confusion]
    mistake_patterns: list[MistakePattern]
    leeches: list[Leech]
    passive_items: list[PassiveItem]


class LearnerProfile(ProfileView):
    practised_count: int
    mastery: Mastery
    weak_points: WeakPoints


class RecentMistakes(TypedDict):
    mistakes: list[MistakeView]
    has_more: bool


class Briefing(WeakPoints):
    remembered: int
    warning: Advice | None
    now: str
    today: str
    profile: ProfileView
    due_count: int
    due_later_today: int | None
    new_count: int
    days_since_last_study: int | None
    days_to_exam: int | None
    last_session: SessionView | None
    next_steps: str | None
    next_steps_from: str | None
    recent_sources: list[str] | None
    follow_ups: list[FollowUpView]
    advice: Advice | None
    practice: Advice | None
    has_more: bool | None


class SkillView(TypedDict):
    mastery: float
    reviews: int
    last_score: int | None
    next_due_at: str | None


class ItemDetail(TypedDict):
    item: Annotated[FullItem, Fit.UNCOUNTED]
    skills: dict[str, SkillView]
    lapses: int
    examples: list[ExampleView]
    relations: list[RelationView]
    confusions: list[Confusion]
    also_fits: list[ItemBrief] | None
    homographs: list[ItemBrief] | None
    mistakes: list[MistakeView]
    reviews: list[ReviewView]
    has_more: bool


class HistoryPage(TypedDict):
    mistakes: list[MistakeView]
    sessions: list[SessionView]
    has_more: bool


class DayReviews(TypedDict):
    day: str
    reviews: int
    pass_rate: float


class DayLoad(TypedDict):
    day: str
    due: int


class Stages(TypedDict):
    waiting: int
    fresh: int
    growing: int
    solid: int
    mastered: int


class SkillCounts(TypedDict):
    tested: int
    passing: int


class ContextFigures(TypedDict):
    reviews: int
    held: float | None


class Syllabus(TypedDict):
    words: int
    saved: int
    remembered: int


GoalCause = Literal[
    "exam_passed", "overdue", "few_items", "few_days", "few_listed_words", "failing", "all_learned", "pace"
]


class Goal(TypedDict):
    target_level: str | None
    exam_date: str
    days_left: int
    remaining: int
    needed_per_day: float | None
    actual_per_day: float
    finish_date: str | None
    on_track: bool | None
    cause: GoalCause
    reason: Advice
    syllabus: Syllabus | None
    note: str


class Progress(TypedDict):
    remembered: int
    stages: Stages
    skills: dict[str, SkillCounts]
    contexts: dict[str, ContextFigures]
    today: str
    days: int
    reviews: int
    pass_rate: float | None
    by_day: list[DayReviews]
    streak: int
    item_count: int
    practised_count: int
    mastery: Mastery
    items_by_level: dict[str, dict[str, int]]
    items_by_status: dict[str, int]
    mistakes_by_type: dict[str, int]
    due_count: int
    new_count: int
    coming_load: list[DayLoad]
    goal: Goal | None
    advice: NotRequired[Advice | None]


class SavedRow(TypedDict):
    id: Id
    expression: str | None
    action: NotRequired[str]
    previous: NotRequired[Previous | None]
    similar: NotRequired[Annotated[list[str] | None, Fit.SPARE]]
    affected: NotRequired[list[Affected] | None]
    open: NotRequired[bool]
    to_expression: NotRequired[Annotated[str, Fit.SPARE]]
    next_due_at: NotRequired[str | None]
    confused_with: NotRequired[Annotated[ConfusedWith | None, Fit.SPARE]]


class SessionResult(Receipt):
    session_id: Id | None
    items: list[SavedRow]
    relations: list[SavedRow]
    mistakes: list[SavedRow]
    reviews: list[SavedRow]
    retries: list[SavedRow] | None
    due_count: int


class BulkResult(Receipt):
    count: int
    matched: int
    previous: Previous | None


class MergeResult(Receipt):
    item: Annotated[FullItem, Fit.UNCOUNTED]
    merged: ItemName
    not_copied: dict[str, object] | None
    affected: list[Affected] | None


class ProfileResult(Receipt):
    profile: ProfileView
    previous: Previous | None
    due_count: int | None


class KeptItem(ItemName):
    reason: str


class RestoredItem(ItemName):
    status: str
    mastery: Mastery
    next_due_at: str | None


class UndoResult(Receipt):
    withdrawn: dict[str, int]
    kept: list[KeptItem]
    items: list[RestoredItem]
    has_more: bool
