"""A table or column that a migration adds must be described, or export, undo and erase would pass it by."""

import sqlite3
from contextlib import closing

import pytest

from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.store.history_tables import BY_NAME, HISTORY_TABLES

DERIVED = (
    "item_state",
    "item_keys",
    "due_tally",
    "level_tally",
    "curve_tally",
    "checks",
    "excused_mistakes",
    "search_",
)
NOT_HISTORY = (*DERIVED, "receipts", "given_up", "schema_migrations")
# Columns of text whose values are the product's own words, ids or dates.
NO_PERSONS_TEXT = {
    "changes": "id operation timezone undoes",
    "profile": "language target_level exam_date timezone scheduler notes skills external_sources",
    "items": "id item_type jlpt_level chosen_status",
    "relations": "id relation_type",
    "edits": "target",
    "examples": "id source verification",
    "reviews": "id review_type error_type study_day context",
    "anki_events": "id kind skill due_day study_day",
    "mastery_settings": "id skill study_day",
    "mistakes": "id activity_type problem_type study_day",
    "retries": "id study_day",
    "sessions": "id study_day",
}


@pytest.fixture
def names(database):
    with Memory(database) as memory:
        memory.open()
    with closing(sqlite3.connect(database)) as conn:
        yield lambda sql, *parameters: {name for (name,) in conn.execute(sql, parameters)}


def test_every_table_is_history_or_known_not_to_be(names):
    tables = names("SELECT name FROM sqlite_master WHERE type = 'table'")
    assert {table for table in tables if not table.startswith(NOT_HISTORY)} == set(BY_NAME)


def test_every_reference_to_an_item_is_described_and_points_to_an_earlier_table(names):
    so_far = set()
    for table in HISTORY_TABLES:
        so_far.add(table.name)
        to_items = names("""SELECT "from" FROM pragma_foreign_key_list(?) WHERE "table" = 'items'""", table.name)
        assert to_items == set(table.item_columns)
        assert names('SELECT "table" FROM pragma_foreign_key_list(?)', table.name) <= so_far


def test_every_column_of_text_is_erased_or_known_to_hold_no_persons_words(names):
    for table in HISTORY_TABLES:
        columns = names("SELECT name FROM pragma_table_info(?) WHERE type = 'TEXT'", table.name)
        assert columns - set(NO_PERSONS_TEXT[table.name].split()) == set(table.text_columns)
        assert set(table.json_columns) <= columns
