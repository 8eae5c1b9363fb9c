"""What export, undo and erase need to know about each table that is not derived. A test holds it to the schema."""

from typing import NamedTuple

from japanese_learning_mcp.models.terms import MEANING_FIELDS

from .edits import PATCHED_COLUMNS


class HistoryTable(NamedTuple):
    name: str
    # The columns that refer to an item.
    item_columns: tuple[str, ...] = ()
    # The columns that can hold a person's text.
    text_columns: tuple[str, ...] = ()
    json_columns: tuple[str, ...] = ()
    # Whether results show its rows' ids, so that one row can be undone.
    is_shown: bool = False


# Each comes after those that it refers to, which is the order of an export.
HISTORY_TABLES = (
    HistoryTable("changes"),
    # Its text is erased with the edits that set it.
    HistoryTable("profile", json_columns=("notes", "skills", "external_sources")),
    HistoryTable(
        "items",
        item_columns=("merged_into",),
        text_columns=("expression", "reading", *MEANING_FIELDS, "notes", "source", "tags", "spellings", "sources"),
        json_columns=("tags", "spellings", "sources"),
    ),
    HistoryTable("relations", ("from_item", "to_item"), text_columns=("explanation",), is_shown=True),
    HistoryTable("edits", text_columns=("patch",), json_columns=("patch",)),
    HistoryTable("examples", ("item",), text_columns=("sentence", "translation"), is_shown=True),
    HistoryTable("reviews", ("item",), text_columns=("notes", "user_answer"), is_shown=True),
    HistoryTable("anki_events", ("item",)),
    HistoryTable("mastery_settings", ("item",)),
    HistoryTable(
        "mistakes",
        item_columns=("item", "confused_item"),
        text_columns=("prompt", "user_answer", "expected_answer", "explanation", "source", "confused_text"),
        is_shown=True,
    ),
    HistoryTable("retries", is_shown=True),
    HistoryTable("sessions", text_columns=("summary", "next_steps"), is_shown=True),
)
BY_NAME = {table.name: table for table in HISTORY_TABLES}
SHOWN = tuple(table.name for table in HISTORY_TABLES if table.is_shown)
# The tables whose rows are added once and never patched.
APPEND_ONLY = tuple(name for name in BY_NAME if name not in ("changes", "edits", *PATCHED_COLUMNS))
