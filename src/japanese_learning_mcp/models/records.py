"""What services hand to the exporters and reports, which know no database."""

from typing import NamedTuple

from .results import ExampleView, FullItem, MistakeView, ProfileView, RelationView, SessionView


class ItemRecord(NamedTuple):
    item: FullItem
    examples: list[ExampleView]
    relations: list[RelationView]


class Notebook(NamedTuple):
    """Mistakes and sessions come oldest first, each with its study day."""

    profile: ProfileView
    items: list[ItemRecord]
    mistakes: list[tuple[str, MistakeView]]
    sessions: list[tuple[str, SessionView]]


class DayCount(NamedTuple):
    """The reviews of one study day. Imported ones are in none of the three contexts."""

    day: str
    reviews: int
    passes: int
    quiz: int
    conversation: int
    cards: int


class Question(NamedTuple):
    """One question of a worksheet, with its row in the key."""

    kind: str
    # What a right answer shows, which is not always the skill that was due.
    skill: str
    # How to name the item to the tutor, if the question has one.
    reference: str | None
    text: str
    answer: str
    hint: str | None = None
    choices: tuple[str, ...] = ()
    note: str | None = None
    # The meaning of a kana is its sound.
    wants_romaji: bool = False
    # The names of labels that say what to write, such as `in_kana`, or `polite` and `past`.
    directions: tuple[str, ...] = ()
    # The first kana of the answer, where other words have the same meaning.
    opening: str | None = None
    # A sentence that shows which sense is meant.
    context: str | None = None
    # The start and end of each wrong part of `text`.
    marked: tuple[tuple[int, int], ...] = ()
    also_right: tuple[str, ...] = ()
    # Words that are only close in meaning, and readings that only the dictionary knows.
    maybe_right: tuple[str, ...] = ()
    # Saved synonyms that the opening rules out.
    near: tuple[str, ...] = ()
    item_type: str | None = None
    # For a sentence that belongs to no item.
    mistake_id: str | None = None


class Shortfall(NamedTuple):
    """Why a sheet has fewer questions than were asked for, in numbers of items."""

    # They have too little saved for any fair question.
    lacking: int = 0
    # Each of their questions would show another's answer, or have its own shown.
    clashing: int = 0
    # Wrong sentences that belong to no item, and could not be asked.
    unclear: int = 0
    not_due: int = 0
    # In the backlog, beyond the day's new items.
    not_begun: int = 0


class Worksheet(NamedTuple):
    day: str
    language: str | None
    questions: list[Question]
    left_out: int
    # If not, a larger size would not help, and `shortfall` says why.
    is_full: bool
    shortfall: Shortfall
