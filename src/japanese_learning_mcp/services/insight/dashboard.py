"""Gathering the dashboard from the services that the tools use, so that their figures agree."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from japanese_learning_mcp import clock
from japanese_learning_mcp.errors import clip
from japanese_learning_mcp.models.arguments import GetDueReviews, NoArguments
from japanese_learning_mcp.models.records import Dashboard
from japanese_learning_mcp.models.results import MistakeView
from japanese_learning_mcp.models.terms import MEANING_FIELDS, SKILLS
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.services.study import queue
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.examples import one_per_sentence
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import Row, Txn, json_list

from . import briefing, progress, weak_points, workload

MOST_ITEMS = 20_000
_LATEST = {"reviews": 30, "mistakes": 5, "examples": 3}
_QUEUE_ROWS = 12
_CONFUSED_ITEMS = 12
_LEECHES = 12
_JOURNAL_ENTRIES = 100
_EXAMPLES_PER_TYPE = 3
_TEXT_WIDTH = 300


def dashboard(txn: Txn) -> Dashboard:
    month = progress.progress(txn, 30)
    months = "SELECT substr(study_day, 1, 7), count(*) FROM reviews WHERE withdrawn_by IS NULL GROUP BY 1"
    sessions = txn.rows("SELECT * FROM sessions WHERE withdrawn_by IS NULL ORDER BY at DESC, seq DESC")
    return Dashboard(
        briefing=briefing.get_briefing(txn, NoArguments()),
        week=progress.progress(txn, 7),
        month=month,
        year=progress.progress(txn, 366),
        queue=queue.get_due_reviews(txn, GetDueReviews.parse({"limit": _QUEUE_ROWS}))["items"],
        is_heavy=workload.heavy_load(txn) is not None,
        confusions=confusions.open_confusions(txn, _CONFUSED_ITEMS),
        confused_items=txn.value("SELECT count(*) FROM item_state WHERE confused_at IS NOT NULL"),
        mistake_examples={kind: _mistake_examples(txn, kind) for kind in month["mistakes_by_type"]},
        leeches=weak_points.leeches(txn, _LEECHES),
        reviews_by_month={row[0]: row[1] for row in txn.rows(months)},
        journal=[(row["study_day"], views.session(row)) for row in sessions[:_JOURNAL_ENTRIES]],
        session_count=len(sessions),
        items=_item_rows(txn),
    )


def _mistake_examples(txn: Txn, problem_type: str) -> list[MistakeView]:
    sql = """SELECT * FROM mistakes WHERE withdrawn_by IS NULL AND problem_type = ? AND study_day >= ?
             ORDER BY user_answer IS NULL, at DESC, seq DESC LIMIT ?"""
    rows = txn.rows(sql, (problem_type, clock.add_days(txn.today, -29), _EXAMPLES_PER_TYPE))
    return [views.mistake(txn, row) for row in rows]


def _item_rows(txn: Txn) -> list[dict[str, Any]]:
    sql = """SELECT item FROM item_state
             ORDER BY status <> 'learning', status = 'archived', status = 'backlog', due_at IS NULL, due_at, item LIMIT ?"""
    shown = items.load_many(txn, txn.column(sql, (MOST_ITEMS,)))
    reviews = _latest(txn, "reviews", "study_day, review_type, score", "at DESC, seq DESC")
    mistakes = _latest(txn, "mistakes", "study_day, problem_type, user_answer, expected_answer", "at DESC, seq DESC")
    stored = _latest(txn, "examples", "sentence, translation, source", "seq DESC", every=True)
    examples = {seq: one_per_sentence(rows) for seq, rows in stored.items()}
    return [_item_row(txn, item, {"reviews": reviews, "mistakes": mistakes, "examples": examples}) for item in shown]


def _latest(txn: Txn, table: str, columns: str, order: str, *, every: bool = False) -> dict[int, list[Row]]:
    """Each item's rows, newest first: all, or those shown and one more to tell that there are more."""
    roots = {seq: items.root_of(txn, seq) for seq in txn.column("SELECT seq FROM items WHERE merged_into IS NOT NULL")}
    found: dict[int, list[Row]] = defaultdict(list)
    for row in txn.conn.execute(
        f"SELECT item, {columns} FROM {table} NOT INDEXED WHERE withdrawn_by IS NULL ORDER BY {order}"
    ):
        rows = found[roots.get(row[0], row[0])]
        if every or len(rows) <= _LATEST[table]:
            rows.append(row)
    return found


def _item_row(txn: Txn, item: Item, history: Mapping[str, Mapping[int, list[Row]]]) -> dict[str, Any]:
    own = {table: rows.get(item["seq"], []) for table, rows in history.items()}
    fields = dict.fromkeys((views.meaning_field(txn, item), *MEANING_FIELDS))
    row = {
        "expression": item["expression"],
        "reading": item["reading"],
        "meanings": [[field[-2:], clip(item[field], _TEXT_WIDTH)] for field in fields if item[field]],
        "type": item["item_type"],
        "level": item["jlpt_level"],
        "status": item["status"],
        "due": item["status"] == "learning" and item["due_at"] and clock.study_day(item["due_at"], txn.zone),
        "mastery": [round(100 * item[skill]) for skill in SKILLS],
        "notes": item["notes"] and clip(item["notes"], _TEXT_WIDTH),
        "tags": [*json_list(item["tags"]), *filter(None, [item["source"]])],
        "reviews": ",".join(f"{day} {skill} {score}" for _, day, skill, score in own["reviews"][: _LATEST["reviews"]]),
        **{
            table: [[text and clip(text, _TEXT_WIDTH) for text in each[1:]] for each in own[table][: _LATEST[table]]]
            for table in ("mistakes", "examples")
        },
        "more": any(len(rows) > _LATEST[table] for table, rows in own.items()),
    }
    return {name: value for name, value in row.items() if value}
