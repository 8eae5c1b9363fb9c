"""What the dashboard shows, as the services hand it to the page. Days are study days."""

from typing import NamedTuple

from .records import DayCount
from .results import QueueRow, SessionView
from .tutor_results import Briefing, Progress, WeakPoints


class Word(NamedTuple):
    """A word as the page names it. One that is not saved has only its text, and no history to open."""

    expression: str
    seq: int | None = None
    reading: str | None = None
    meaning: str | None = None
    item_type: str | None = None


class ShownMistake(NamedTuple):
    """A mistake, or a failed review that names its kind."""

    item_id: str | None
    user_answer: str | None = None
    expected_answer: str | None = None
    explanation: str | None = None


class MixUp(NamedTuple):
    """One direction of a confusion."""

    wanted: Word
    given: Word
    times: int
    is_open: bool
    last_at: str


class Pair(NamedTuple):
    """Two words that were mixed up, in one direction or both. The more frequent direction comes first."""

    mix_ups: list[MixUp]
    explanation: str | None


class Learned(NamedTuple):
    """The items that are mastered or passed their latest review, counted by the day on which they were learned."""

    by_review: dict[str, int]
    # Marked as mastered before any pass.
    known_before: dict[str, int]


class Growth(NamedTuple):
    words: Learned
    kana: Learned
    # For each level that has items, and for `kana`, how many are at each stage.
    stages: dict[str, dict[str, int]]
    by_day: list[DayCount]


class Advice(NamedTuple):
    """Which of the things that the tools tell the tutor hold now."""

    is_behind: bool
    is_heavy: bool
    is_graded_kindly: bool
    # Wrong sentences that belong to no item wait for the next conversation.
    has_retries: bool
    has_wrong_clock: bool


# The page's script gets the next five as arrays, and their field names once.


class ItemMistake(NamedTuple):
    day: str
    problem_type: str
    prompt: str | None
    user_answer: str | None
    expected_answer: str | None
    explanation: str | None


class ItemExample(NamedTuple):
    sentence: str
    translation: str | None
    source: str


class ItemLink(NamedTuple):
    """Another word that an item was confused with, or that the tutor linked to it."""

    # The name of a label.
    kind: str
    expression: str
    seq: int | None
    explanation: str | None
    # How often the item was taken for the other word, and the other word for it.
    times_taken: int = 0
    times_given: int = 0


class ItemHistory(NamedTuple):
    """The latest of each, newest first."""

    # Each is a day, a skill, a score and a context, with spaces between them and commas between reviews.
    reviews: str
    mistakes: list[ItemMistake]
    examples: list[ItemExample]
    links: list[ItemLink]
    has_older: bool


class TableRow(NamedTuple):
    seq: int
    expression: str
    reading: str | None
    meaning_zh: str | None
    meaning_en: str | None
    meaning_ja: str | None
    notes: str | None
    source: str | None
    tags: list[str]
    # Its spellings and readings as the server's search folds them, each after a line break.
    names: str
    type: str
    level: str
    status: str
    stage: str
    lapses: int
    due_day: str | None
    is_due: bool
    is_reviewed_elsewhere: bool
    # For each skill a percentage, or None if it is untested.
    mastery: list[int | None]
    history: ItemHistory


class Dashboard(NamedTuple):
    briefing: Briefing
    week: Progress
    month: Progress
    # When the study day ends, and the page with it.
    day_ends_at: int
    growth: Growth
    advice: Advice
    queue: list[QueueRow]
    weak_points: WeakPoints
    leech_count: int
    # Those that are open, the worst first.
    confusions: list[Pair]
    mistake_examples: dict[str, list[ShownMistake]]
    journal: list[tuple[str, SessionView]]
    session_count: int
    # By id, each item that the queue, the follow-ups, the weak points and the mistakes name.
    words: dict[str, Word]
    items: list[TableRow]
