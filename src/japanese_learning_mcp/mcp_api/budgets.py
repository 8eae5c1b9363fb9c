"""Making a result compact: no nulls, long text in lists clipped, and the whole within its budget."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from japanese_learning_mcp.errors import clip
from japanese_learning_mcp.store.txn import as_json

Result = dict[str, Any]

_WIDTHS = (300, 120, 60)
_NARROWEST = 24
_NEVER_CLIPPED = ("item", "previous")
_WHOLE = 1_000_000


class Budget(NamedTuple):
    size: int = 40_000
    # Characters of one text in a list, while the result fits.
    row_width: int = _WIDTHS[0]
    # If set, lists give way down to this many rows before any text is clipped further.
    fewest_rows: int | None = None


def fit(result: Result, budget: Budget) -> tuple[Result, str]:
    """The result to send, and its text."""
    # A receipt must name every row that it saved; any other list can be cut short.
    smaller = _smaller_receipts(result) if "action" in result else _smaller_answers(result, budget.fewest_rows)
    attempt = _clipped_result(result, _WHOLE, budget.row_width)
    while True:
        text = as_json(attempt)
        size = len(text.encode())
        if size <= budget.size or size - _exempt_bytes(attempt) <= budget.size or not (found := next(smaller, None)):
            return attempt, text
        attempt = found


def _smaller_answers(result: Result, fewest_rows: int | None) -> Iterator[Result]:
    for width in _WIDTHS:
        yield (smaller := _clipped_result(result, 2 * width, width))
        if fewest_rows:
            yield from _with_fewer_rows(smaller, [rows for rows in smaller.values() if _is_rows(rows)], fewest_rows)
    yield from _with_fewer_rows(smaller, list(_lists(smaller)), 0)


def _smaller_receipts(result: Result) -> Iterator[Result]:
    for width in (*_WIDTHS, _NARROWEST):
        yield (smaller := _clipped_result(result, 2 * width, width))
    yield {name: list(map(_bare_row, value)) if _is_rows(value) else value for name, value in smaller.items()}


def _with_fewer_rows(result: Result, lists: list[list[Any]], fewest: int) -> Iterator[Result]:
    while spare := [rows for rows in lists if len(rows) > fewest]:
        longest = max(spare, key=lambda rows: len(as_json(rows)))
        del longest[-max(1, len(longest) // 10) :]
        result["has_more"] = True
        yield result


def _clipped_result(result: Result, width: int, row_width: int) -> Result:
    clipped: Result = _clipped(result, width, row_width, "")
    return clipped


def _clipped(value: Any, width: int, row_width: int, name: str) -> Any:
    if isinstance(value, str):
        return value if len(value) <= width or name in ("id", "advice") or name.endswith("_id") else clip(value, width)
    if isinstance(value, dict):
        if name in _NEVER_CLIPPED:
            width = row_width = _WHOLE
        return {key: _clipped(each, width, row_width, key) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_clipped(each, row_width, row_width, name) for each in value]
    return value


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def _bare_row(row: Result) -> Result:
    return {name: value for name, value in row.items() if name not in ("similar", "confused_with", "to_expression")}


def _lists(result: Result) -> Iterator[list[Any]]:
    for name, value in result.items():
        if isinstance(value, list):
            yield value
        elif isinstance(value, dict) and name not in _NEVER_CLIPPED:
            yield from _lists(value)


def _exempt_bytes(result: Result) -> int:
    exempt = [result[name] for name in _NEVER_CLIPPED if name in result]
    exempt += [row["previous"] for rows in result.values() if _is_rows(rows) for row in rows if "previous" in row]
    return sum(len(as_json(value).encode()) for value in exempt)
