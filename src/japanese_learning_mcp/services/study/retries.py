"""The learner's wrong sentences that belong to no item, which come back until they are put right."""

from typing import NamedTuple

from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.models.arguments import RecordRetry
from japanese_learning_mcp.models.terms import RETRY_SECONDS
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.rows import Mistake, Retry
from japanese_learning_mcp.store.tables import MISTAKES, RETRIES
from japanese_learning_mcp.store.txn import Txn

_RIGHT_DAYS_NEEDED = 2
_RIGHT_ON_A_LATER_DAY = """FROM retries r WHERE r.mistake = mistakes.seq AND r.withdrawn_by IS NULL
                           AND r.correct AND r.study_day > mistakes.study_day"""
_RIGHT_DAYS = f"(SELECT count(DISTINCT r.study_day) {_RIGHT_ON_A_LATER_DAY})"
_OPEN = f"""item IS NULL AND at >= ? AND user_answer IS NOT NULL AND withdrawn_by IS NULL
            AND {_RIGHT_DAYS} < {_RIGHT_DAYS_NEEDED}"""


class Recorded(NamedTuple):
    retry: Retry
    is_open: bool


def open_mistakes(txn: Txn, limit: int) -> list[Mistake]:
    """Those nearest to closing first, then the newest. Those for which today can count no more come last."""
    is_spent = f"study_day >= ? OR EXISTS (SELECT 1 {_RIGHT_ON_A_LATER_DAY} AND r.study_day = ?)"
    clauses = f"WHERE {_OPEN} ORDER BY {is_spent}, {_RIGHT_DAYS} DESC, at DESC, seq DESC LIMIT ?"
    return txn.select(MISTAKES, clauses, (txn.now - RETRY_SECONDS, txn.today, txn.today, limit))


def any_open(txn: Txn) -> bool:
    return txn.exists(f"SELECT 1 FROM mistakes WHERE {_OPEN}", (txn.now - RETRY_SECONDS,))


def was_right_today(txn: Txn, mistake: Mistake) -> bool:
    sql = "SELECT 1 FROM retries WHERE mistake = ? AND +study_day = ? AND correct AND withdrawn_by IS NULL"
    return txn.exists(sql, (mistake.seq, txn.today))


def record_retry(txn: Txn, sent: RecordRetry, at: int) -> Recorded:
    mistake = txn.select_first(MISTAKES, "WHERE id = ? AND withdrawn_by IS NULL", (sent.mistake_id.lower(),))
    if mistake is None:
        raise UserError(
            f"mistake_id {quote(sent.mistake_id)} is no mistake's id. Send one from plan_practice's retries."
        )
    if mistake.item:
        expression = items.name_of(txn, mistake.item).expression
        raise UserError(f"that mistake belongs to {expression}. Send the attempt as a review of that item.")
    seq = txn.append("retries", {"mistake": mistake.seq, "correct": sent.correct}, at=at)
    is_open = txn.exists(f"SELECT 1 FROM mistakes WHERE seq = ? AND {_OPEN}", (mistake.seq, txn.now - RETRY_SECONDS))
    return Recorded(txn.get(RETRIES, seq), is_open)
