import sqlite3

import pytest

from benchmarks import load
from japanese_learning_mcp.mcp_api.calls import run_tool
from support import TOOLS


def test_servers_an_import_backups_and_kills_lose_and_double_nothing(database, tmp_path):
    (words := tmp_path / "words.csv").write_text(
        "".join(f"語{number},ご,word\n" for number in range(500)), encoding="utf-8"
    )
    outcome = load.run(database, [words], servers=3, kills=6)
    assert outcome.errors == []
    assert outcome.kills == 6
    assert outcome.acknowledged
    assert outcome.backups


HOT_CALLS = [
    ("search_items", {"query": "見"}),
    ("search_items", {"query": "見落とす"}),
    ("search_items", {"query": "miotoshita"}),
    ("get_due_reviews", {}),
    ("get_due_reviews", {"jlpt_level": "N1", "tag": "a", "include_not_due": True}),
    ("get_item", {"item_id": "見落とす"}),
    ("get_briefing", {}),
    ("get_progress", {}),
    ("upsert_item", {"item_type": "vocabulary", "expression": "見落す", "example": "x", "idempotency_key": "k"}),
    (
        "record_mistake",
        {"item_id": "見落とす", "activity_type": "speaking", "problem_type": "other", "user_answer": "見逃した"},
    ),
    ("submit_review", {"item_id": "見落とす", "review_type": "recall", "score": 1, "user_answer": "見逃す"}),
]
# Scanning these is bounded: by their size, or by a LIMIT in index order.
MAY_SCAN = (
    "VIRTUAL TABLE",
    "CONSTANT ROW",
    "SCAN profile",
    "SCAN level_tally",
    "SCAN run",
    "SCAN (subquery",
    "INDEX state_",
    "INDEX sessions_by_time",
)


@pytest.mark.skipif(sqlite3.sqlite_version_info < (3, 36), reason="older query plans are worded differently")
@pytest.mark.parametrize(("tool", "arguments"), HOT_CALLS)
def test_hot_calls_scan_no_table_that_grows(tutor, tool, arguments):
    tutor.update_profile(exam_date="2026-07-05")
    tutor.save("見落とす", "みおとす", tags=["a"])
    tutor.save("見逃す")
    tutor.review("見落とす", 1, "recall", user_answer="見逃す")
    statements = []
    with tutor.memory.connection() as conn:
        conn.set_trace_callback(statements.append)
    run_tool(tutor.memory, TOOLS[tool], arguments)
    conn.set_trace_callback(None)
    queries = {
        sql for sql in statements if sql.split()[0] in ("SELECT", "WITH", "UPDATE", "DELETE") and "'main'" not in sql
    }
    plans = {(row[3], sql) for sql in queries for row in conn.execute(f"EXPLAIN QUERY PLAN {sql}")}
    scans = [(step, sql) for step, sql in plans if step.startswith("SCAN") and not any(ok in step for ok in MAY_SCAN)]
    assert len(queries) > 3
    assert [scan for scan in scans if not scan[1].endswith(("seq DESC LIMIT 200", "item_state LIMIT 1"))] == []
    assert not [
        sql
        for step, sql in plans
        if "TEMP B-TREE" in step and ("search_grams" in sql or "BY state_due" in sql) and "item_keys" not in sql
    ]
