"""The calls of every conversation do no more work in a larger memory.

Work is counted in steps of SQLite's virtual machine. Unlike a time it is the same on every run, and unlike a query
plan it does not depend on how the SQL is worded.
"""

import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from support import sql, tutor_on

# The small memory already fills every window that a call reads, such as the latest 200 mistakes.
SMALL = 200
ADDED = 200
WORDS_PER_SESSION = 5
# Reading a row takes at least two steps, so this does not allow one pass over even the added sessions.
SPARE_STEPS = 2 * ADDED // WORDS_PER_SESSION

WORD = "見落とす"
CALLS = {
    "search by one character": ("search_items", {"query": "見"}),
    "search by spelling": ("search_items", {"query": WORD}),
    "search by inflected romaji": ("search_items", {"query": "miotoshita"}),
    "search by meaning": ("search_items", {"query": "filler"}),
    "queue": ("get_due_reviews", {}),
    "queue with nothing due": ("get_due_reviews", {"as_of": "2025-01-01"}),
    "item": ("get_item", {"item_id": WORD}),
    "history": ("search_history", {}),
    "briefing": ("get_briefing", {}),
    "plan": ("plan_practice", {}),
    "plan for reading": ("plan_practice", {"activity": "reading"}),
    "progress": ("get_progress", {}),
    "save": ("upsert_item", {"item_type": "vocabulary", "expression": "見落す", "example": "x", "idempotency_key": "k"}),
    "mistake": ("record_mistake", {"item_id": WORD, "activity_type": "speaking", "problem_type": "other", "user_answer": "見逃した"}),
    "review": ("submit_review", {"item_id": WORD, "review_type": "recall", "score": 1, "user_answer": "見逃す"}),
}  # fmt: skip


class Memories(NamedTuple):
    """The files of a small memory and of the same one after it has grown."""

    small: Path
    large: Path


def add_old_session(tutor, first):
    """One word each that is overdue, to be relearnt, confused, new and in the backlog, saved two months ago."""
    words = [f"見本{number:04}" for number in range(first, first + WORDS_PER_SESSION)]
    overdue, failed, confused, _new, waiting = words
    items = []
    mistakes = []
    for word in words:
        item = {"item_type": "vocabulary", "expression": word, "meaning_en": "filler", "example": word}
        if word == waiting:
            item.update(status="backlog", recall_mastery=0.1)
        items.append(item)
        mistakes.append({"item_id": word, "activity_type": "speaking", "problem_type": "particle"})
    mistakes.append(
        {"item_id": confused, "activity_type": "speaking", "problem_type": "confusion", "confused_with": overdue}
    )
    mistakes.append({**mistakes[-1], "confused_with": f"別{first}"})
    tutor.record_session(
        items=items,
        mistakes=mistakes,
        relations=[{"from_item_id": overdue, "to_item_id": failed, "relation_type": "similar_to"}],
        reviews=[
            {"item_id": overdue, "review_type": "recognition", "score": 5},
            {"item_id": overdue, "review_type": "recognition", "score": 5},
            {"item_id": failed, "review_type": "recall", "score": 0},
        ],
        summary="s",
        next_steps="n",
        occurred_at=tutor.clock.after(days=-60),
        idempotency_key=str(first),
    )


@pytest.fixture(scope="module")
def memories(tmp_path_factory):
    folder = tmp_path_factory.mktemp("growth")
    small = folder / "small.db"
    large = folder / "large.db"
    with tutor_on(large) as tutor:
        tutor.update_profile(exam_date="2026-07-05", timezone="UTC")
        tutor.save(WORD, "みおとす", jlpt_level="N1", tags=["a"])
        tutor.save("見逃す")
        tutor.review(WORD, 1, "recall", user_answer="見逃す")
        for first in range(0, SMALL + ADDED, WORDS_PER_SESSION):
            if first == SMALL:
                shutil.copy(large, small)
            add_old_session(tutor, first)
    for memory in (small, large):
        # A search visits each segment of the text index, and their number rises and falls as SQLite merges them.
        sql(memory, "INSERT INTO search_grams (search_grams) VALUES ('optimize')")
    return Memories(small, large)


def steps_of(tutor, tool, arguments):
    steps = 0

    def count():
        nonlocal steps
        steps += 1

    # The first write of a day makes a backup, which is not the call's own work.
    tutor.update_profile(language="en")
    # The memory has this one connection, and lends it to the next call.
    with tutor.memory.connection() as conn:
        conn.set_progress_handler(count, 1)
    tutor.call(tool, arguments)
    assert steps > 0
    return steps


@pytest.fixture
def extra_steps(memories, tmp_path):
    """How many more steps a call takes in the large memory than in the small one."""

    def measure(tool, arguments):
        steps = []
        for memory in memories:
            copy = tmp_path / memory.name
            shutil.copy(memory, copy)
            with tutor_on(copy) as tutor:
                steps.append(steps_of(tutor, tool, arguments))
        return steps[1] - steps[0]

    return measure


@pytest.mark.parametrize("name", CALLS)
def test_a_call_does_no_more_work_in_a_larger_memory(extra_steps, name):
    assert extra_steps(*CALLS[name]) < SPARE_STEPS


def test_undoing_a_session_reads_no_other_sessions_rows(extra_steps, memories):
    [(change_id,)] = sql(memories.small, "SELECT id FROM changes ORDER BY seq DESC LIMIT 1")
    # Undo reads the last hour's receipts, and here every session has left one.
    assert extra_steps("undo_change", {"id": change_id}) < 3 * SPARE_STEPS


def test_a_filtered_queue_takes_only_a_few_steps_for_each_item_that_it_leaves_out(extra_steps):
    """No tally holds a filter's counts, so it has to walk the queue's indexes."""
    filters = {"jlpt_level": "N1", "tag": "a", "include_not_due": True}
    assert extra_steps("get_due_reviews", filters) < 12 * ADDED
