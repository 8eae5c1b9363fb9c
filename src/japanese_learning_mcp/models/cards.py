"""The result of `show_cards`, which both the model and the page read."""

from typing import TypedDict

from .results import Advice, Id


class Untranslated(TypedDict):
    """A row for `record_session`, once `meaning_zh` is added."""

    item_id: Id
    item_type: str
    expression: str
    meaning_en: str | None
    status: str


class CardsResult(TypedDict):
    due_count: int
    new_count: int
    advice: Advice
    next_due_at: str | None
    needs_chinese: list[Untranslated] | None
    warning: str | None
    # These are for the page. A host sends them again when it reloads it, and by them it finds its own grades.
    language: str | None
    opened_at: str
    item_ids: list[Id]
