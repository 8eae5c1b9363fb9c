"""The product's fixed vocabulary and limits."""

from typing import Literal, get_args

from japanese_learning_mcp.clock import DAY

ItemType = Literal["vocabulary", "grammar", "kanji", "phrase", "kana"]
Status = Literal["backlog", "learning", "mastered", "archived"]
JlptLevel = Literal["N5", "N4", "N3", "N2", "N1", "unknown"]
Skill = Literal["recognition", "recall", "listening", "speaking", "usage"]
ReviewType = Literal[Skill, "mixed"]
SymmetricRelation = Literal["confusable_with", "similar_to", "opposite_to"]
RelationType = Literal[SymmetricRelation, "collocates_with", "derived_from", "transitive_of", "contains"]
ActivityType = Literal["reading", "listening", "speaking", "writing", "review", "other"]
ProblemType = Literal[
    "unknown_item",
    "forgot",
    "recognition_only",
    "confusion",
    "reading",
    "meaning",
    "particle",
    "conjugation",
    "grammar",
    "collocation",
    "register",
    "pronunciation",
    "spelling",
    "native_interference",
    "other",
]
ExampleSource = Literal["llm_generated", "learner", "quoted", "imported"]
Language = Literal["en", "zh", "ja"]
Scheduler = Literal["fixed", "fsrs"]
FollowUpReason = Literal["focus", "mistake", "failed_skill"]
Context = Literal["quiz", "conversation", "cards"]
# `failed` is an item that had been passed and whose latest review failed. Results count it as `fresh`.
Stage = Literal["waiting", "failed", "fresh", "growing", "solid", "mastered"]

ITEM_TYPES: tuple[str, ...] = get_args(ItemType)
# Single characters, as against the words and patterns that are written with them.
CHARACTER_TYPES = ("kanji", "kana")
STATUSES: tuple[str, ...] = get_args(Status)
LEVELS: tuple[str, ...] = get_args(JlptLevel)
SKILLS: tuple[Skill, ...] = get_args(Skill)
SYMMETRIC_RELATIONS: tuple[str, ...] = get_args(SymmetricRelation)
EXAMPLE_SOURCES: tuple[str, ...] = get_args(ExampleSource)
CONTEXTS: tuple[Context, ...] = get_args(Context)
UNLEARNED_STAGES: tuple[Stage, ...] = ("waiting", "failed")
PROBLEMS_OF_USE = ("particle", "conjugation", "grammar", "collocation", "register")
PRODUCTIVE_SKILLS: tuple[Skill, ...] = ("recall", "speaking", "usage")
DEFAULT_SKILLS: tuple[Skill, ...] = ("recognition", "recall", "usage")
CHARACTER_SKILLS: tuple[Skill, ...] = ("recognition", "recall")
IDENTITY_FIELDS = ("item_type", "expression", "reading")
MEANING_FIELDS = ("meaning_zh", "meaning_en", "meaning_ja")
# Those by which an answer is judged.
ANSWER_FIELDS = ("reading", *MEANING_FIELDS)

# The view `level_shares` has this number too.
PASS_SCORE = 3
# The partial index `state_leech` has this number too, so changing it needs a migration.
LEECH_LAPSES = 8
FOLLOW_UP_SECONDS = 30 * DAY
RETRY_SECONDS = 60 * DAY

WORD_LIMIT = 200
MEANING_LIMIT = 1_000
TEXT_LIMIT = 5_000
PASSAGE_LIMIT = 50_000
FILE_PASSAGE_LIMIT = 500_000
SESSION_ROW_LIMIT = 200
LIST_LIMIT = 1_000
MOST_NEW_PER_DAY = 1_000
PAGE_SIZE = 20
PAGE_LIMIT = 100
