"""A whole conversation as one change: `record_session`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from japanese_learning_mcp.errors import UserError, clip
from japanese_learning_mcp.models.arguments import (
    AddRelation,
    RecordMistake,
    RecordRetry,
    RecordSession,
    SubmitReview,
    UpsertItem,
)
from japanese_learning_mcp.models.terms import SESSION_ROW_LIMIT, Context
from japanese_learning_mcp.models.tutor_results import SavedRow, SessionResult
from japanese_learning_mcp.services import item_service, mistake_service, relation_service, views
from japanese_learning_mcp.store.tables import SESSIONS
from japanese_learning_mcp.store.txn import Txn

from . import grading, retries
from .queue import queue_at

# A row's warning, and its line in the receipt.
_Saved = tuple[str | None, SavedRow]
_ERROR_CHARACTERS = 9_000


class _Occasion(NamedTuple):
    """What holds for each row that does not say otherwise."""

    at: int
    context: Context | None


def record_session(txn: Txn, sent: RecordSession) -> SessionResult:
    """Save every row as its own tool would, or none of them. The error names each bad row."""
    rows: dict[str, list[Any]] = {name: getattr(sent, name) or [] for name in _SAVERS}
    _check_size(sum(map(len, rows.values())), sent)
    at = txn.event_time("occurred_at", sent.occurred_at)
    saved: dict[str, list[SavedRow]] = {name: [] for name in _SAVERS}
    problems = []
    warnings = []
    for name, save in _SAVERS.items():
        for index, row in enumerate(rows[name]):
            try:
                warning, line = save(txn, _arguments(row), _Occasion(at, sent.context))
            except UserError as error:
                problems.append(f"{name}[{index}]: {error}")
            else:
                saved[name].append(line)
                warnings.append(warning)
    if problems:
        lines = (clip(problem, _ERROR_CHARACTERS // len(problems)) for problem in problems)
        raise UserError("Nothing was saved. Mend these rows and send the whole call again.\n" + "\n".join(lines))
    session_id = None
    if sent.summary or sent.next_steps:
        seq = txn.append("sessions", {"summary": sent.summary, "next_steps": sent.next_steps}, at=at)
        session_id = txn.get(SESSIONS, seq).id
    return {
        "action": "recorded",
        "session_id": session_id,
        "items": saved["items"],
        "relations": saved["relations"],
        "mistakes": saved["mistakes"],
        "reviews": saved["reviews"],
        "retries": saved["retries"] or None,
        "due_count": queue_at(txn, txn.now).due_count(),
        "warning": views.joined(warnings),
    }


def _check_size(count: int, sent: RecordSession) -> None:
    if count > SESSION_ROW_LIMIT:
        raise UserError(f"The call has {count} rows; send at most {SESSION_ROW_LIMIT}, and the rest in another call.")
    if not (count or sent.summary or sent.next_steps):
        raise UserError(
            "There is nothing to save. Send items, relations, mistakes, reviews, retries, summary or next_steps."
        )


def _arguments(row: object) -> dict[str, Any]:
    if not isinstance(row, dict):
        raise UserError("a row must be an object with the single tool's arguments.")
    # The call's own key covers its rows.
    return {name: value for name, value in row.items() if name != "idempotency_key"}


def _save_item(txn: Txn, row: dict[str, Any], occasion: _Occasion) -> _Saved:
    result = item_service.upsert_item(txn, UpsertItem.parse(row), occasion.at)
    return result["warning"], {
        "id": result["item"]["id"],
        "expression": result["item"]["expression"],
        "action": result["action"],
        "previous": result["previous"],
        "similar": [other["expression"] for other in result["similar"]] or None,
        "affected": result["affected"],
    }


def _save_relation(txn: Txn, row: dict[str, Any], _occasion: _Occasion) -> _Saved:
    result = relation_service.add_relation(txn, AddRelation.parse(row))
    relation = result["relation"]
    return result["warning"], {
        "id": relation["id"],
        "expression": relation["from_expression"],
        "to_expression": relation["to_expression"],
        "action": result["action"],
        "previous": result["previous"],
    }


def _save_mistake(txn: Txn, row: dict[str, Any], occasion: _Occasion) -> _Saved:
    result = mistake_service.record_mistake(txn, RecordMistake.parse(row), occasion.at)
    mistake = result["mistake"]
    return result["warning"], {
        "id": mistake["id"],
        "expression": mistake["expression"],
        "confused_with": result["confused_with"],
    }


def _save_review(txn: Txn, row: dict[str, Any], occasion: _Occasion) -> _Saved:
    sent = SubmitReview.parse(row)
    sent = sent.model_copy(update={"context": sent.context or occasion.context})
    result = grading.submit_review(txn, sent, occasion.at)
    return result["warning"], {
        "id": result["review"]["id"],
        "expression": result["item"]["expression"],
        "next_due_at": result["next_due_at"],
        "confused_with": result["confused_with"],
    }


def _save_retry(txn: Txn, row: dict[str, Any], occasion: _Occasion) -> _Saved:
    recorded = retries.record_retry(txn, RecordRetry.parse(row), occasion.at)
    return None, {"id": recorded.retry.id, "expression": None, "open": recorded.is_open}


# Items come first, so that the other rows can name them.
_SAVERS: dict[str, Callable[[Txn, dict[str, Any], _Occasion], _Saved]] = {
    "items": _save_item,
    "relations": _save_relation,
    "mistakes": _save_mistake,
    "reviews": _save_review,
    "retries": _save_retry,
}
