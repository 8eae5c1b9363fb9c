"""The rows of the tables as named types. There is no SQL here, so the rules that read them see no database.

A field has its column's name, with `_json` added where the column holds a list. Times are seconds since the epoch.
`seq` is the order of entry and the key of every reference, `id` the public UUID, and `change` the change that added it.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from japanese_learning_mcp.models.terms import (
    CHARACTER_TYPES,
    DEFAULT_SKILLS,
    FOLLOW_UP_SECONDS,
    ActivityType,
    Context,
    ExampleSource,
    FollowUpReason,
    ItemType,
    JlptLevel,
    Language,
    ProblemType,
    RelationType,
    ReviewType,
    Scheduler,
    Skill,
    Stage,
    Status,
)


def json_list(stored: str | None) -> list[str]:
    """The entries of a column that holds a list."""
    if not stored:
        return []
    return list(json.loads(stored))


def is_recent(at: int, as_of: int) -> bool:
    """Whether a cause from that time is still worth a follow-up."""
    return at >= as_of - FOLLOW_UP_SECONDS


@dataclass(slots=True)
class Name:
    """How a result refers to an item."""

    seq: int
    id: str
    expression: str


@dataclass(slots=True)
class Headword:
    """How an item is written and read, which is all that matching needs."""

    seq: int
    item_type: ItemType
    expression: str
    reading: str | None
    spellings_json: str | None

    @property
    def spellings(self) -> list[str]:
        """Its further spellings."""
        return json_list(self.spellings_json)

    @property
    def names(self) -> list[str]:
        """The expression, and then its further spellings."""
        return [self.expression, *self.spellings]

    @property
    def is_kanji(self) -> bool:
        return self.item_type == "kanji"

    @property
    def is_kana(self) -> bool:
        return self.item_type == "kana"

    @property
    def is_character(self) -> bool:
        return self.item_type in CHARACTER_TYPES


@dataclass(slots=True)
class Outline(Headword):
    """An item's words and standing. Each column read costs time, and a passage asks about thousands of items."""

    status: Status
    due_at: int | None
    last_score: int | None
    confused_at: int | None


@dataclass(slots=True)
class ItemRow(Headword):
    """What was saved about an item. It may have been withdrawn, or merged into another."""

    id: str
    meaning_zh: str | None
    meaning_en: str | None
    meaning_ja: str | None
    jlpt_level: JlptLevel
    notes: str | None
    source: str | None
    sources_json: str | None
    tags_json: str | None
    # The status last asked for. Reviews can move the item on from it; `ItemState.status` has the result.
    chosen_status: Status
    status_at: int
    status_change: int
    backlog_change: int | None
    focus_at: int | None
    focus_change: int | None
    merged_into: int | None
    created_at: int
    updated_at: int
    withdrawn_by: int | None

    @property
    def tags(self) -> list[str]:
        return json_list(self.tags_json)

    @property
    def sources(self) -> list[str]:
        """Every source that it has had."""
        return json_list(self.sources_json)

    @property
    def is_live(self) -> bool:
        """Neither withdrawn nor merged into another."""
        return self.withdrawn_by is None and self.merged_into is None

    def value_of(self, field: str) -> Any:
        """A field that a patch or an argument names."""
        return getattr(self, field)

    def has(self, field: str) -> bool:
        """Whether the field is filled in. An unknown level is not."""
        if field == "jlpt_level":
            return self.jlpt_level != "unknown"
        return bool(self.value_of(field))


class FollowUp(NamedTuple):
    """A reason to bring an item up again before it is due."""

    at: int
    reason: FollowUpReason
    skill: Skill
    mistake: int | None

    def is_current(self, as_of: int) -> bool:
        return is_recent(self.at, as_of)


@dataclass(slots=True)
class ItemState:
    """Where an item stands, as the replay of its history gives it."""

    status: Status
    due_at: int | None
    last_score: int | None
    next_skill: Skill
    practised: bool
    lapses: int
    # The study day on which it left the backlog.
    begun_day: str | None
    first_pass_day: str | None
    last_pass_day: str | None
    # Conversation has passed it on two days, and no quiz or card has checked that.
    needs_quiz: bool
    # It is from a deck that the learner reviews elsewhere. It is then left out of the queue, unless it was failed here.
    is_external: bool
    is_left_out: bool
    stage: Stage
    # Its forgetting curve, if it counts for `remembered`.
    curve_origin: int | None
    curve_weight: int | None
    # Confusions from before this study day are over.
    settled_day: str | None
    # The time of its latest open confusion.
    confused_at: int | None
    # By how much recognition leads production, if the learner only recognises it.
    passive_gap: float | None
    follow_up: FollowUp | None
    mastery: Mapping[Skill, float]
    # In these two a skill has None while it is new. A date set in Anki needs no review, and so no score.
    skill_due_at: Mapping[Skill, int | None]
    skill_score: Mapping[Skill, int | None]


@dataclass(slots=True)
class Item(ItemRow):
    """A live item with its state."""

    state: ItemState


@dataclass(slots=True)
class Event:
    """Something that happened at a time, and counts for one study day."""

    seq: int
    id: str
    at: int
    study_day: str
    change: int


@dataclass(slots=True)
class Review(Event):
    item: int
    review_type: ReviewType
    score: int
    response_time_ms: int | None
    error_type: ProblemType | None
    notes: str | None
    user_answer: str | None
    anki_id: int | None
    anki_card: int | None
    anki_interval_seconds: int | None
    context: Context | None
    # The learner's zone when it was saved.
    timezone: str
    passed: bool

    def tests_any(self, skills: Collection[Skill]) -> bool:
        return self.review_type == "mixed" or self.review_type in skills

    def comes_after(self, at: int, change: int) -> bool:
        """Whether it was no earlier than `at`, and was saved by a later change."""
        return self.at >= at and self.change > change


@dataclass(slots=True)
class AnkiEvent(Event):
    """A card was reset, or was found to have a date. `at` is when that happened in Anki, as nearly as is known."""

    item: int
    kind: Literal["reset", "date"]
    skill: Skill
    anki_card: int
    # Its place in the card's log.
    anki_id: int
    # The rest are for a date.
    anki_note: int | None
    # When the file that brought it was written.
    exported_ms: int
    # None for a new card.
    due_at: int | None
    due_day: str | None
    suspended: bool

    def follows(self, review: Review) -> bool:
        """Whether it is the later of the two. Within one second, that is the one saved later."""
        return (self.at, self.change) >= (review.at, review.change)


@dataclass(slots=True)
class MasterySetting(Event):
    """A skill's mastery, set by hand."""

    item: int
    skill: Skill
    value: float


@dataclass(slots=True)
class Mistake(Event):
    item: int | None
    activity_type: ActivityType
    problem_type: ProblemType
    prompt: str | None
    user_answer: str | None
    expected_answer: str | None
    explanation: str | None
    source: str | None
    # What was given instead: a saved item, or else the text.
    confused_item: int | None
    confused_text: str | None
    # The failed review that filed it.
    review: int | None
    # What the last replay found: a correction of its item has shown the answer to be right.
    is_excused: bool


@dataclass(slots=True)
class Retry(Event):
    """A new attempt at the wrong sentence of a mistake."""

    mistake: int
    correct: bool


class Check(NamedTuple):
    """On `day` a quiz or card checked this many earlier passes in `context`, and bore out `held` of them."""

    day: str
    context: str
    passes: int
    held: int


class Edit(NamedTuple):
    change: int
    withdrawn_by: int | None
    patch: Mapping[str, Any]


@dataclass(slots=True)
class Session(Event):
    summary: str | None
    next_steps: str | None


@dataclass(slots=True)
class Example:
    seq: int
    id: str
    item: int
    sentence: str
    translation: str | None
    source: ExampleSource
    verification: str


@dataclass(slots=True)
class Relation:
    seq: int
    id: str
    from_item: int
    to_item: int
    relation_type: RelationType
    explanation: str | None
    withdrawn_by: int | None


@dataclass(slots=True)
class Change:
    """One write, and the unit of undo."""

    seq: int
    id: str
    operation: str
    made_at: int
    # The id of what it took back.
    undoes: str | None
    withdrawn_by: int | None


@dataclass(slots=True)
class Profile:
    """The learner's settings, with defaults for those that have one."""

    language: Language | None
    target_level: JlptLevel | None
    exam_date: str | None
    timezone: str | None
    scheduler: Scheduler
    desired_retention: float
    new_per_day: int
    notes_json: str | None
    skills_json: str | None
    external_sources_json: str | None

    @property
    def notes(self) -> list[str]:
        return json_list(self.notes_json)

    @property
    def skills(self) -> Sequence[Skill]:
        """Those that the queue moves through, in order."""
        return tuple(json.loads(self.skills_json)) if self.skills_json else DEFAULT_SKILLS

    @property
    def external_sources(self) -> list[str]:
        return json_list(self.external_sources_json)
