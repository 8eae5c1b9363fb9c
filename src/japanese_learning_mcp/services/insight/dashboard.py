"""Gathering the dashboard from the services that the tools use, so that their figures agree."""

from japanese_learning_mcp import clock
from japanese_learning_mcp.models.arguments import GetDueReviews, NoArguments
from japanese_learning_mcp.models.dashboard import Advice, Dashboard, ShownMistake
from japanese_learning_mcp.models.terms import LEECH_LAPSES
from japanese_learning_mcp.models.tutor_results import Briefing
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.study import retries
from japanese_learning_mcp.services.study.due_reviews import get_due_reviews
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.findings import REAL_MISTAKE
from japanese_learning_mcp.store.tables import MISTAKES, REVIEWS, SESSIONS
from japanese_learning_mcp.store.txn import Txn

from . import contexts, future_reviews, growth, item_table, progress, word_links, workload
from .briefing import get_briefing
from .period import last_days
from .weak_points import weak_points

MOST_ITEMS = 20_000
_WEEK_DAYS = 7
_MONTH_DAYS = 30
_QUEUE_ROWS = 8
_WEAK_WORDS = 12
_JOURNAL_ENTRIES = 100
_EXAMPLES_PER_TYPE = 3


def dashboard(txn: Txn) -> Dashboard:
    briefing = get_briefing(txn, NoArguments())
    month = progress.progress(txn, _MONTH_DAYS, with_goal=False)
    queue = get_due_reviews(txn, GetDueReviews.parse({"limit": _QUEUE_ROWS}))["items"]
    weak = weak_points(txn, _WEAK_WORDS)
    mistakes = {kind: _mistake_examples(txn, kind) for kind in month["mistakes_by_type"]}
    sessions = txn.select(SESSIONS, "WHERE withdrawn_by IS NULL ORDER BY at DESC, seq DESC")
    leeches = txn.column(f"SELECT item FROM item_state WHERE status = 'learning' AND lapses >= {LEECH_LAPSES}")
    links = word_links.word_links(txn)

    named: list[str] = []
    for rows in (queue, briefing["follow_ups"], weak["leeches"], weak["passive_items"]):
        named += [row["id"] for row in rows]
    for examples in mistakes.values():
        named += [mistake.item_id for mistake in examples if mistake.item_id]
    words = word_links.words_with_ids(txn, named)
    needed = [*leeches, *(word.seq for word in words.values() if word.seq)]

    return Dashboard(
        briefing=briefing,
        week=progress.progress(txn, _WEEK_DAYS),
        month=month,
        day_ends_at=clock.day_end(txn.today, txn.zone),
        growth=growth.growth(txn),
        advice=_advice(txn, briefing),
        queue=queue,
        weak_points=weak,
        leech_count=len(leeches),
        confusions=links.open_pairs,
        mistake_examples=mistakes,
        journal=[(session.study_day, views.session(session)) for session in sessions[:_JOURNAL_ENTRIES]],
        session_count=len(sessions),
        words=words,
        items=item_table.item_rows(txn, MOST_ITEMS, needed, links.by_item),
    )


def _advice(txn: Txn, briefing: Briefing) -> Advice:
    way_back = workload.way_back(txn, briefing["days_since_last_study"] or 0, briefing["due_count"])
    return Advice(
        is_behind=way_back is not None,
        is_heavy=workload.heavy_load(txn) is not None,
        is_graded_kindly=contexts.too_kind(txn) is not None,
        has_retries=retries.any_open(txn),
        has_wrong_clock=future_reviews.warning(txn) is not None,
    )


def _mistake_examples(txn: Txn, problem_type: str) -> list[ShownMistake]:
    """The month's latest. A slip that was made again is shown once."""
    month = last_days(txn, _MONTH_DAYS)
    clauses = f"""WHERE {REAL_MISTAKE} AND problem_type = ? AND study_day BETWEEN ? AND ?
                  ORDER BY user_answer IS NULL, at DESC, seq DESC"""
    shown: dict[tuple[str | None, str | None], ShownMistake] = {}
    for mistake in txn.select(MISTAKES, clauses, (problem_type, *month)):
        item_id = items.name_of(txn, mistake.item).id if mistake.item else None
        example = ShownMistake(
            item_id, mistake.user_answer, mistake.expected_answer, mistake.explanation or mistake.prompt
        )
        shown.setdefault((item_id, mistake.user_answer), example)
        if len(shown) == _EXAMPLES_PER_TYPE:
            break
    clauses = f"{progress.UNFILED_FAILURES} AND error_type = ? ORDER BY at DESC, seq DESC LIMIT ?"
    for review in txn.select(REVIEWS, clauses, (*month, problem_type, _EXAMPLES_PER_TYPE - len(shown))):
        item_id = items.name_of(txn, review.item).id
        shown.setdefault((item_id, None), ShownMistake(item_id, explanation=review.notes))
    return list(shown.values())
