"""Where erased text stands besides the rows that were wiped: in other changes, and in answers kept for retries."""

import json
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any

from japanese_learning_mcp.models.command_results import SharedText
from japanese_learning_mcp.store.tables import CHANGES
from japanese_learning_mcp.store.txn import Txn, as_json

from .stored_text import TEXT_COLUMNS, texts_in

# A shorter text turns up inside unrelated ones by chance, so it counts only as whole lines.
_SHORTEST_TRACED = 4
# In a receipt, the keys that end so hold our own words, which a person's text may happen to equal.
_KEYS_NOT_REDACTED = ("action", "status", "jlpt_level", "verification", "id", "_at", "_type")


class Tracer:
    """Finds erased texts inside others, in a time that does not grow with their number."""

    def __init__(self, erased: Collection[str]) -> None:
        self._erased = set(erased)
        self._lengths_by_opening: dict[str, set[int]] = {}
        for text in erased:
            if len(text) >= _SHORTEST_TRACED:
                self._lengths_by_opening.setdefault(text[:_SHORTEST_TRACED], set()).add(len(text))

    def longest_in(self, text: str) -> str | None:
        """A merge joins notes, so erased text can also stand inside a longer one."""
        if text in self._erased:
            return text
        return max(filter(self._erased.__contains__, self._candidates(text)), key=len, default=None)

    def _candidates(self, text: str) -> Iterator[str]:
        lines = text.split("\n")
        yield from lines
        yield from map("\n".join, pairwise(lines))
        for start in range(len(text) - _SHORTEST_TRACED + 1):
            for length in self._lengths_by_opening.get(text[start : start + _SHORTEST_TRACED], ()):
                yield text[start : start + length]


def redact_receipts(txn: Txn, erased: Collection[str]) -> None:
    """Other changes' receipts stay, since a retry must still count once."""
    tracer = Tracer(erased)
    for key_hash, result in txn.rows("SELECT key_hash, result FROM receipts"):
        redacted = _redacted(json.loads(result), "", tracer)
        txn.conn.execute("UPDATE receipts SET result = ? WHERE key_hash = ?", (as_json(redacted), key_hash))


def _redacted(value: Any, name: str, tracer: Tracer) -> Any:
    if isinstance(value, dict):
        return {key: _redacted(each, key, tracer) for key, each in value.items()}
    if isinstance(value, list):
        return [_redacted(each, name, tracer) for each in value]
    if isinstance(value, str) and not name.endswith(_KEYS_NOT_REDACTED) and tracer.longest_in(value):
        return "…"
    return value


def still_in_use(txn: Txn, erased: Collection[str]) -> list[SharedText]:
    """Every other change that stored the same text, and so keeps it in the file. Each is shown with its longest."""
    if not erased:
        return []
    tracer = Tracer(erased)
    found: dict[int, str] = {}
    for change, text in _all_texts(txn):
        part = tracer.longest_in(text)
        if part:
            found[change] = max(found.get(change, ""), part, key=len)
    return [{"change_id": txn.get(CHANGES, change).id, "text": text} for change, text in sorted(found.items())]


def _all_texts(txn: Txn) -> Iterator[tuple[int, str]]:
    for table, columns in TEXT_COLUMNS.items():
        # Their text stands in `edits`, under the change that set it.
        if table in ("items", "relations"):
            continue
        written = " OR ".join(f"{column} IS NOT NULL" for column in columns)
        for change, *values in txn.conn.execute(f"SELECT change, {', '.join(columns)} FROM {table} WHERE {written}"):
            for text in texts_in(table, values):
                yield change, text
