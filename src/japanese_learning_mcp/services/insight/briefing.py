"""All that a tutor needs to open a conversation: `get_briefing`."""

from japanese_learning_mcp.clock import ALLOWED_LEAD, day_end, days_between, iso
from japanese_learning_mcp.models.arguments import NoArguments
from japanese_learning_mcp.models.terms import PAGE_SIZE
from japanese_learning_mcp.models.tutor_results import Briefing
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.study import retries
from japanese_learning_mcp.services.study.due_reviews import follow_ups, lack_chinese
from japanese_learning_mcp.services.study.queue import Queue, queue_at
from japanese_learning_mcp.store.rows import Session
from japanese_learning_mcp.store.tables import CHANGES, SESSIONS
from japanese_learning_mcp.store.txn import Txn

from . import first_steps, future_reviews, knowledge, progress, workload
from .period import last_study_day
from .weak_points import weak_points

_OFFER = "Offer to review by talking, reading or writing (plan_practice), or by flashcards (show_cards)."
_RECENT_ITEMS = 200
_SOURCES_SHOWN = 4


def get_briefing(txn: Txn, _: NoArguments) -> Briefing:
    queue = queue_at(txn, txn.now)
    due_count = queue.due_count()
    due_by_tonight = queue_at(txn, day_end(txn.today, txn.zone)).due_count()
    last_day = last_study_day(txn)
    days_away = max(0, days_between(last_day, txn.today)) if last_day else None
    exam_date = txn.profile.exam_date
    briefing: Briefing = {
        "remembered": knowledge.remembered(txn),
        "warning": future_reviews.warning(txn),
        "now": iso(txn.now),
        "today": txn.today,
        "profile": views.profile(txn),
        "due_count": due_count,
        "due_later_today": due_by_tonight - due_count or None,
        "new_count": queue.new_count(),
        "days_since_last_study": days_away,
        "days_to_exam": days_between(txn.today, exam_date) if exam_date else None,
        "last_session": None,
        "next_steps": None,
        "next_steps_from": None,
        "recent_sources": _recent_sources(txn) or None,
        "follow_ups": follow_ups(queue),
        **weak_points(txn),
        "advice": views.joined([_advice(txn, days_away or 0, due_count), _about_chinese(queue)]),
        "practice": _OFFER if _can_practise(txn, due_count) else None,
        "has_more": None,
    }
    _add_sessions(txn, briefing)
    return briefing


def _add_sessions(txn: Txn, briefing: Briefing) -> None:
    """The last session, and the last plan. A plan outlives sessions that made none, and then says how old it is."""
    last = _latest_session(txn, "withdrawn_by IS NULL")
    planned = _latest_session(txn, "withdrawn_by IS NULL AND next_steps IS NOT NULL")
    if last:
        briefing["last_session"] = {**views.session(last), "next_steps": None}
    if planned:
        briefing["next_steps"] = planned.next_steps
        if planned != last:
            briefing["next_steps_from"] = planned.study_day


def _latest_session(txn: Txn, where: str) -> Session | None:
    """The one saved last, whatever the clock said before. Only one that was given an earlier date yields to another."""
    saved_last = txn.select_first(SESSIONS, f"WHERE {where} ORDER BY seq DESC")
    if saved_last is None or saved_last.at >= txn.get(CHANGES, saved_last.change).made_at:
        return saved_last
    not_ahead = (max(txn.now + ALLOWED_LEAD, saved_last.at),)
    return txn.select_first(SESSIONS, f"WHERE {where} AND at <= ? ORDER BY at DESC, seq DESC", not_ahead)


def _recent_sources(txn: Txn) -> list[str]:
    """So that "that story's words" can be found by a tutor who never saw the story."""
    sql = "SELECT source FROM items WHERE withdrawn_by IS NULL ORDER BY seq DESC LIMIT ?"
    sources = filter(None, txn.column(sql, (_RECENT_ITEMS,)))
    return list(dict.fromkeys(sources))[:_SOURCES_SHOWN]


def _about_chinese(queue: Queue) -> str | None:
    txn = queue.txn
    if txn.profile.language == "zh" and lack_chinese(txn, queue.entries(list(queue.page(PAGE_SIZE)))):
        return first_steps.CHINESE_MEANINGS
    return None


def _advice(txn: Txn, days_away: int, due_count: int) -> str | None:
    how_to_begin = first_steps.advice(txn)
    if how_to_begin:
        return how_to_begin
    advice = [workload.way_back(txn, days_away, due_count)]
    heavy = workload.heavy_load(txn)
    if heavy:
        advice += [heavy, progress.SWITCH_TO_FSRS]
    return views.joined(advice)


def _can_practise(txn: Txn, due_count: int) -> bool:
    return due_count > 0 or knowledge.has_learned_any(txn) or retries.any_open(txn)
