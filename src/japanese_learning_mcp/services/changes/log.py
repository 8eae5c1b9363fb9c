"""The change log as a person reads it. Summaries are made on the spot, so the log itself holds no text to erase."""

from typing import Any

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.errors import clip
from japanese_learning_mcp.store.txn import Row, Txn

_COUNTED = ("items", "relations", "examples", "reviews", "mistakes", "sessions")
_NAMED = 3


def recent_changes(txn: Txn, limit: int) -> list[dict[str, Any]]:
    return [_entry(txn, change) for change in txn.rows("SELECT * FROM changes ORDER BY seq DESC LIMIT ?", (limit,))]


def _entry(txn: Txn, change: Row) -> dict[str, Any]:
    seq = change["seq"]
    added = {table: txn.value(f"SELECT count(*) FROM {table} WHERE change = ?", (seq,)) for table in _COUNTED}
    edited = txn.value("SELECT count(DISTINCT target || target_seq) FROM edits WHERE change = ?", (seq,))
    counts = {**added, "edits": edited - added["items"] - added["relations"]}
    touched = " UNION ALL ".join(
        f"SELECT item FROM {table} WHERE change = ?1" for table in ("reviews", "mistakes", "examples")
    )
    sql = f"""SELECT DISTINCT expression FROM (SELECT target_seq AS item FROM edits WHERE change = ?1 AND target = 'items'
              UNION ALL {touched}) CROSS JOIN items ON seq = item WHERE expression <> '' LIMIT ?2"""
    return {
        "change_id": change["id"],
        "made_at": iso(change["made_at"]),
        "operation": change["operation"],
        "counts": {name: count for name, count in counts.items() if count},
        "expressions": [clip(expression, 20) for expression in txn.column(sql, (seq, _NAMED))],
        "undoes": change["undoes"],
        "undone": change["withdrawn_by"] is not None,
    }
