"""Gathering the dashboard from the services that the tools use, so that their figures agree."""

from japanese_learning_mcp.models.arguments import GetDueReviews, NoArguments
from japanese_learning_mcp.models.records import Dashboard, ShownMistake
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.services.study.due_reviews import get_due_reviews
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.findings import REAL_MISTAKE
from japanese_learning_mcp.store.rows import Mistake
from japanese_learning_mcp.store.tables import MISTAKES, REVIEWS, SESSIONS
from japanese_learning_mcp.store.txn import Txn

from . import briefing, item_table, progress, weak_points, workload
from .period import last_days

MOST_ITEMS = 20_000
_MONTH_DAYS = 30
_QUEUE_ROWS = 12
_CONFUSED_ITEMS = 12
_LEECHES = 12
_JOURNAL_ENTRIES = 100
_EXAMPLES_PER_TYPE = 3


def dashboard(txn: Txn) -> Dashboard:
    month = progress.progress(txn, _MONTH_DAYS, with_goal=False)
    months = "SELECT substr(study_day, 1, 7), count(*) FROM reviews WHERE withdrawn_by IS NULL GROUP BY 1"
    sessions = txn.select(SESSIONS, "WHERE withdrawn_by IS NULL ORDER BY at DESC, seq DESC")
    confused = txn.column("SELECT item FROM item_state WHERE confused_at IS NOT NULL")
    return Dashboard(
        briefing=briefing.get_briefing(txn, NoArguments()),
        week=progress.progress(txn, 7),
        month=month,
        year=progress.progress(txn, 366, with_goal=False),
        queue=get_due_reviews(txn, GetDueReviews.parse({"limit": _QUEUE_ROWS}))["items"],
        is_heavy=workload.heavy_load(txn) is not None,
        confusions=confusions.open_confusions(txn, _CONFUSED_ITEMS),
        confused_items=len(confusions.still_confused(txn, confused)),
        mistake_examples={kind: _mistake_examples(txn, kind) for kind in month["mistakes_by_type"]},
        leeches=weak_points.leeches(txn, _LEECHES),
        reviews_by_month=dict(txn.rows(months)),
        journal=[(session.study_day, views.session(session)) for session in sessions[:_JOURNAL_ENTRIES]],
        session_count=len(sessions),
        items=item_table.item_rows(txn, MOST_ITEMS),
    )


def _mistake_examples(txn: Txn, problem_type: str) -> list[ShownMistake]:
    clauses = f"""WHERE {REAL_MISTAKE} AND problem_type = ? AND study_day BETWEEN ? AND ?
                 ORDER BY user_answer IS NULL, at DESC, seq DESC LIMIT ?"""
    month = last_days(txn, _MONTH_DAYS)
    mistakes = txn.select(MISTAKES, clauses, (problem_type, *month, _EXAMPLES_PER_TYPE))
    shown = [_shown(txn, mistake) for mistake in mistakes]
    clauses = f"{progress.UNFILED_FAILURES} AND error_type = ? ORDER BY at DESC, seq DESC LIMIT ?"
    for review in txn.select(REVIEWS, clauses, (*month, problem_type, _EXAMPLES_PER_TYPE - len(shown))):
        shown.append(ShownMistake(items.name_of(txn, review.item).expression, "review", explanation=review.notes))
    return shown


def _shown(txn: Txn, mistake: Mistake) -> ShownMistake:
    expression = items.name_of(txn, mistake.item).expression if mistake.item else None
    return ShownMistake(
        expression, mistake.activity_type, mistake.user_answer, mistake.expected_answer, mistake.explanation
    )
