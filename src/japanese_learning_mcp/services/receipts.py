"""Answers kept under their idempotency key, so that a retried write counts once."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from japanese_learning_mcp.clock import HOUR
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.models.results import Receipt
from japanese_learning_mcp.store.txn import Txn, as_json

_KEPT_SECONDS = HOUR


class Retry(NamedTuple):
    """An idempotency key, and the arguments that it stands for."""

    key: str
    arguments: Mapping[str, Any]


def earlier_result(txn: Txn, retry: Retry) -> dict[str, Any] | None:
    """The answer that this call has had already, if any."""
    key_hash, request_hash = _hashes(txn, retry)
    sql = "SELECT request_hash, result FROM receipts WHERE key_hash = ? AND made_at >= ?"
    receipt = txn.first(sql, (key_hash, txn.now - _KEPT_SECONDS))
    if receipt is None:
        return None
    earlier_request_hash, result = receipt
    if earlier_request_hash != request_hash:
        raise UserError("This idempotency_key was used in the last hour with other arguments. Send a new key.")
    return {**json.loads(result), "replayed": True}


def keep_result(txn: Txn, retry: Retry, result: Receipt) -> None:
    """Store this answer, and drop those that have expired."""
    txn.conn.execute("DELETE FROM receipts WHERE made_at < ?", (txn.now - _KEPT_SECONDS,))
    values = (*_hashes(txn, retry), as_json(result), txn.now, txn.change_seq)
    txn.conn.execute("INSERT INTO receipts VALUES (?, ?, ?, ?, ?)", values)


def _hashes(txn: Txn, retry: Retry) -> tuple[str, str]:
    request = json.dumps([txn.operation, retry.arguments], sort_keys=True)
    return hashlib.sha256(retry.key.encode()).hexdigest(), hashlib.sha256(request.encode()).hexdigest()
