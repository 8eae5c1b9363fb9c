"""Answers kept under their idempotency key, so that a retried write counts once."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar, cast

from japanese_learning_mcp.clock import HOUR
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.models.results import Receipt
from japanese_learning_mcp.store import history_tables
from japanese_learning_mcp.store.txn import Txn, as_json

R = TypeVar("R", bound=Receipt)

_KEPT_SECONDS = HOUR
_COUNTED_TWICE_IF_REPEATED = ("reviews", "mistakes", "retries", "sessions")


class Retry(NamedTuple):
    """An idempotency key, and the arguments that it stands for."""

    key: str
    arguments: Mapping[str, Any]


def once(txn: Txn, work: Callable[[Txn], R], retry: Retry | None) -> R:
    """The result of `work`, or the one that the same call has had already."""
    earlier = earlier_result(txn, retry) if retry else None
    if earlier:
        return cast(R, earlier)
    result = work(txn)
    if txn.change_id:
        result["change_id"] = txn.change_id
    if retry:
        keep_result(txn, retry, result)
    return result


def earlier_result(txn: Txn, retry: Retry) -> dict[str, Any] | None:
    """The answer that this call has had already, if it still counts."""
    key_hash, request_hash = _hashes(txn, retry)
    sql = "SELECT request_hash, result, change FROM receipts WHERE key_hash = ? AND made_at BETWEEN ? AND ?"
    receipt = txn.first(sql, (key_hash, *_current_times(txn)))
    if receipt is None:
        return None
    earlier_request_hash, result, change = receipt
    is_partly_undone = _has_rows(txn, change, history_tables.SHOWN, "withdrawn_by IS NOT NULL")
    if is_partly_undone and not _has_rows(txn, change, _COUNTED_TWICE_IF_REPEATED, "withdrawn_by IS NULL"):
        return None
    if earlier_request_hash != request_hash:
        raise UserError("This idempotency_key was used in the last hour with other arguments. Send a new key.")
    if is_partly_undone:
        raise UserError(
            "The call with this idempotency_key was saved, and part of it was then undone. "
            "To store that part again, send it alone, with a new key."
        )
    return {**json.loads(result), "replayed": True}


def _has_rows(txn: Txn, change: int | None, tables: Iterable[str], where: str) -> bool:
    return any(txn.exists(f"SELECT 1 FROM {table} WHERE change = ? AND {where}", (change,)) for table in tables)


def keep_result(txn: Txn, retry: Retry, result: Mapping[str, Any]) -> None:
    """Store this answer, and drop those that have expired."""
    key_hash, request_hash = _hashes(txn, retry)
    sql = "DELETE FROM receipts WHERE key_hash = ? OR made_at < ? OR made_at > ?"
    txn.conn.execute(sql, (key_hash, *_current_times(txn)))
    values = (key_hash, request_hash, as_json(result), txn.now, txn.change_seq)
    txn.conn.execute("INSERT INTO receipts VALUES (?, ?, ?, ?, ?)", values)


def _current_times(txn: Txn) -> tuple[int, int]:
    """An hour each way, since the clock may have been put back."""
    return txn.now - _KEPT_SECONDS, txn.now + _KEPT_SECONDS


def _hashes(txn: Txn, retry: Retry) -> tuple[str, str]:
    request = json.dumps([txn.operation, retry.arguments], sort_keys=True)
    return hashlib.sha256(retry.key.encode()).hexdigest(), hashlib.sha256(request.encode()).hexdigest()
