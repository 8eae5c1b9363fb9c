"""Making a result compact: no nulls, long text in lists clipped, and the whole within its budget.

A tool declares its `Budget`, and a result type marks with `Fit` the keys that are treated differently.
"""

import sys
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints, is_typeddict

from pydantic_core import to_json

from japanese_learning_mcp.errors import clip
from japanese_learning_mcp.models.results import Fit

Result = dict[str, Any]

# The widths of a text in a list that are tried in turn. A text outside any list gets twice as much.
_WIDTHS = (300, 120, 60)
_NARROWEST = 24
_UNCLIPPED = sys.maxsize
_NUMBERS = (int, float)
_NEVER_CLIPPED = (Fit.WHOLE, Fit.UNCOUNTED)


class Budget(NamedTuple):
    """How large a result may be, and what gives way first."""

    # Bytes of JSON.
    size: int = 40_000
    # Characters of one text in a list, while the result fits.
    row_width: int = _WIDTHS[0]
    # If set, lists give way down to this many rows before any text is clipped further.
    fewest_rows: int | None = None
    keeps_every_row: bool = False


ANSWER = Budget()
# A receipt must name every row that it saved; any other list can be cut short.
RECEIPT = Budget(keeps_every_row=True)


class Fitted(NamedTuple):
    result: Result
    text: str


class _Shape(NamedTuple):
    """The marks of a type and of its keys. A list has the shape of its rows."""

    mark: Fit | None
    keys: Mapping[str, "_Shape"]
    # The keys that are uncounted, or hold something that is.
    uncounted_keys: tuple[str, ...] = ()


_PLAIN = _Shape(None, {})


class _Cuttable(NamedTuple):
    """A list inside a result."""

    rows: list[Any]
    mark: Fit | None = None

    def cut_a_tenth(self) -> None:
        count = max(1, len(self.rows) // 10)
        if self.mark is Fit.NEWEST_LAST:
            del self.rows[:count]
        else:
            del self.rows[-count:]


@cache
def result_type_of(function: Callable[..., object]) -> type:
    """The type that a service function is annotated to return."""
    result_type: type = get_type_hints(function)["return"]
    return result_type


def fit(result: Mapping[str, Any], result_type: type, budget: Budget) -> Fitted:
    """The first form of `result` that fits, or else the smallest."""
    shape = _shape_of(result_type)
    for attempt in _attempts(result, shape, budget):
        encoded = to_json(attempt)
        size = len(encoded)
        if size <= budget.size or size - _uncounted_bytes(attempt, shape) <= budget.size:
            break
    return Fitted(attempt, encoded.decode())


@cache
def _shape_of(annotation: Any) -> _Shape:
    if is_typeddict(annotation):
        hints = get_type_hints(annotation, include_extras=True)
        keys = {name: _shape_of(hint) for name, hint in hints.items()}
        uncounted = [name for name, key in keys.items() if key.mark is Fit.UNCOUNTED or key.uncounted_keys]
        return _Shape(None, keys, tuple(uncounted))
    arguments = get_args(annotation)
    if get_origin(annotation) is Annotated:
        # Of several marks, as in `Annotated[Id, Fit.SPARE]`, the outermost counts.
        return _shape_of(arguments[0])._replace(mark=arguments[-1])
    if len(arguments) > 1 and all(map(is_typeddict, arguments)):
        return _Shape(None, ChainMap(*(dict(_shape_of(each).keys) for each in arguments)))
    # `list[X]`, `NotRequired[X]` and `X | None` all have the shape of X.
    return _shape_of(arguments[0]) if arguments else _PLAIN


def _attempts(result: Mapping[str, Any], shape: _Shape, budget: Budget) -> Iterator[Result]:
    """Ever smaller forms of the result."""
    yield _clipped(result, shape, _UNCLIPPED, budget.row_width)
    for width in _WIDTHS:
        smaller = _clipped(result, shape, 2 * width, width)
        yield smaller
        if budget.fewest_rows:
            lists_of_rows = [_Cuttable(value) for value in smaller.values() if _is_rows(value)]
            yield from _with_fewer_rows(smaller, lists_of_rows, budget.fewest_rows)
    if budget.keeps_every_row:
        narrowest = _clipped(result, shape, 2 * _NARROWEST, _NARROWEST)
        yield narrowest
        yield _without_spare_keys(narrowest, shape)
    else:
        yield from _with_fewer_rows(smaller, list(_counted_lists(smaller, shape)), 0)


def _clipped(value: Any, shape: _Shape, width: int, row_width: int) -> Any:
    """A copy without nulls, in which a text is at most `width` long, or `row_width` inside a list."""
    if shape.mark in _NEVER_CLIPPED:
        width = row_width = _UNCLIPPED
    if isinstance(value, str):
        return clip(value, width)
    if isinstance(value, list):
        return [_clipped(each, shape, row_width, row_width) for each in value]
    if not isinstance(value, dict):
        return value
    copy = {}
    for name, each in value.items():
        if each is None:
            continue
        # Most values are numbers and short texts, which need no call of their own.
        if (isinstance(each, str) and len(each) <= width) or isinstance(each, _NUMBERS):
            copy[name] = each
        else:
            copy[name] = _clipped(each, shape.keys.get(name, _PLAIN), width, row_width)
    return copy


def _with_fewer_rows(result: Result, lists: list[_Cuttable], fewest: int) -> Iterator[Result]:
    """Cut a tenth off the longest of `lists`, which are part of `result`, again and again."""
    while True:
        cuttable = [each for each in lists if len(each.rows) > fewest]
        if not cuttable:
            return
        longest = max(cuttable, key=lambda each: len(to_json(each.rows).decode()))
        longest.cut_a_tenth()
        result["has_more"] = True
        yield result


def _without_spare_keys(value: Any, shape: _Shape) -> Any:
    if isinstance(value, list):
        return [_without_spare_keys(each, shape) for each in value]
    if not isinstance(value, dict):
        return value
    kept = {}
    for name, each in value.items():
        inner = shape.keys.get(name, _PLAIN)
        if inner.mark is not Fit.SPARE:
            kept[name] = _without_spare_keys(each, inner)
    return kept


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def _counted_lists(value: Any, shape: _Shape) -> Iterator[_Cuttable]:
    if shape.mark is Fit.UNCOUNTED:
        return
    if isinstance(value, list):
        yield _Cuttable(value, shape.mark)
    elif isinstance(value, dict):
        for name, each in value.items():
            yield from _counted_lists(each, shape.keys.get(name, _PLAIN))


def _uncounted_bytes(value: Any, shape: _Shape) -> int:
    if shape.mark is Fit.UNCOUNTED:
        return len(to_json(value))
    if isinstance(value, list):
        return sum(_uncounted_bytes(each, shape) for each in value)
    if isinstance(value, dict):
        return sum(_uncounted_bytes(value[name], shape.keys[name]) for name in shape.uncounted_keys if name in value)
    return 0
