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
    kind: str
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


class Worksheet(NamedTuple):
    day: str
    language: str | None
    questions: list[Question]
    left_out: int
    # If not, those left out had no fair question, and a larger size would not help.
    is_full: bool
