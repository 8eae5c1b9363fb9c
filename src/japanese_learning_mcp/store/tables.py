"""Which table holds which type of row."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Generic, TypeVar

from japanese_learning_mcp.models.terms import PASS_SCORE

from . import rows

R = TypeVar("R")

PROFILE_DEFAULTS: Mapping[str, object] = {"scheduler": "fixed", "desired_retention": 0.9, "new_per_day": 10}


class Table(Generic[R]):
    """How to read one type of row. `computed` gives the SQL for each field that is not simply its column."""

    def __init__(self, name: str, row_type: type[R], computed: Mapping[str, str] | None = None) -> None:
        self.name = name
        self.row_type = row_type
        self.columns = _columns(name, row_type, computed or {})
        self.select = f"SELECT {', '.join(self.columns)} FROM {name}"


def _columns(table: str, row_type: Any, computed: Mapping[str, str]) -> list[str]:
    columns = []
    for field in fields(row_type):
        column = field.name.removesuffix("_json")
        columns.append(computed.get(column, f"{table}.{column}"))
    return columns


ANKI_EVENTS = Table("anki_events", rows.AnkiEvent)
CHANGES = Table("changes", rows.Change)
EXAMPLES = Table("examples", rows.Example)
HEADWORDS = Table("items", rows.Headword)
ITEMS = Table("items", rows.ItemRow)
MASTERY_SETTINGS = Table("mastery_settings", rows.MasterySetting)
MISTAKES = Table(
    "mistakes", rows.Mistake, {"is_excused": "EXISTS (SELECT 1 FROM excused_mistakes WHERE mistake = mistakes.seq)"}
)
NAMES = Table("items", rows.Name)
# To be joined with `item_state s`.
OUTLINES = Table(
    "items", rows.Outline, {name: f"s.{name}" for name in ("status", "due_at", "last_score", "confused_at")}
)
PROFILE = Table(
    "profile", rows.Profile, {name: f"coalesce({name}, {value!r})" for name, value in PROFILE_DEFAULTS.items()}
)
RELATIONS = Table("relations", rows.Relation)
RETRIES = Table("retries", rows.Retry)
REVIEWS = Table(
    "reviews",
    rows.Review,
    {
        "timezone": "(SELECT timezone FROM changes WHERE changes.seq = reviews.change)",
        "passed": f"reviews.score >= {PASS_SCORE}",
        # A corrected review is no news, so it must not take its item out of the backlog.
        "change": "coalesce(reviews.first_change, reviews.change)",
    },
)
SESSIONS = Table("sessions", rows.Session)
