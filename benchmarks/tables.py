"""The measurements as Markdown. `beside` is what the other checkout is called, if there is one."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf

from . import bulk, extremes
from .bulk import ANKI
from .checkouts import BESIDE, THIS_TREE
from .samples import Column, Samples
from .speed import FLOOR, OVER_HTTP
from .workload import EMPTY_CALL


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _heading(first: str, *figures: str) -> Iterator[str]:
    yield _line(first, *figures)
    yield "|---|" + "--:|" * len(figures)


def _figure(value: float | None, decimals: int = 1) -> str:
    if value is None:
        return ""
    return f"{value:.{decimals}f}" if value < 100 else f"{value:,.0f}"


def _ratio(value: float | None, base: float | None) -> str:
    if value is None or base is None or inf in (value, base):
        return ""
    ratio = value / base
    return _figure(ratio, decimals=2 if ratio < 10 else 1)


def calls(samples: Samples, sizes: Sequence[int], beside: str | None) -> Iterator[str]:
    """This tree at each size. The floor and HTTP are set against the first."""
    compared = sizes if beside else []
    yield from _heading(
        "Median, ms",
        "Floor",
        *(f"{items:,} items" for items in sizes),
        "× floor",
        "HTTP",
        "× stdio",
        *(f"× {beside}, {items:,}" for items in compared),
    )
    empty_call = samples.medians(EMPTY_CALL)[FLOOR]
    for row in samples.rows:
        medians = samples.medians(row)
        ours = {items: medians.get(Column(THIS_TREE, items)) for items in sizes}
        yield _line(
            row,
            _figure(medians.get(FLOOR)),
            *map(_figure, ours.values()),
            _ratio(ours[sizes[0]], medians.get(FLOOR, empty_call)),
            _figure(medians.get(OVER_HTTP)),
            _ratio(medians.get(OVER_HTTP), ours[sizes[0]]),
            *(_ratio(ours[items], medians.get(Column(BESIDE, items))) for items in compared),
        )


def peers(samples: Samples, items: int, names: Sequence[str]) -> Iterator[str]:
    """The rows that any peer has."""
    yield from _heading(f"Median at {items:,} items, ms", "This server", *names, "× best peer")
    for row in samples.rows:
        medians = samples.medians(row)
        theirs = [medians.get(Column(name)) for name in names]
        if any(theirs):
            ours = medians[Column(THIS_TREE, items)]
            yield _line(row, _figure(ours), *map(_figure, theirs), _ratio(ours, min(filter(None, theirs))))


def jobs(results: Iterable[bulk.Result], beside: str | None) -> Iterator[str]:
    """Anki's own import is a second table."""
    headings = ["Items", "Time, s", "Peak MB", "Longest wait, s", "Busy"]
    if beside:
        headings += [f"Time × {beside}", f"Peak × {beside}"]
    yield from _heading("Command", *headings)
    imports = []
    for result in results:
        yield _line(*_job_cells(result, is_compared=bool(beside)))
        if ANKI in result.runs:
            imports.append(result)
    yield ""
    yield from _heading("Notes imported", "Time, s", "Anki's, s", "× Anki", "Peak MB", "Anki's, MB", "× Anki")
    for result in imports:
        seconds = [result.seconds(THIS_TREE), result.seconds(ANKI)]
        megabytes = [result.megabytes(THIS_TREE), result.megabytes(ANKI)]
        times = [*map(_figure, seconds), _ratio(*seconds)]
        peaks = [*(_figure(peak, decimals=0) for peak in megabytes), _ratio(*megabytes)]
        yield _line(f"{result.items:,}", *times, *peaks)


def _job_cells(result: bulk.Result, *, is_compared: bool) -> list[str]:
    seconds = result.seconds(THIS_TREE)
    megabytes = result.megabytes(THIS_TREE)
    cells = [result.title, f"{result.items:,}", _figure(seconds), _figure(megabytes, decimals=0)]
    if result.waited:
        cells += [_figure(result.waited.longest_seconds, decimals=2), str(result.waited.busy)]
    else:
        cells += ["", ""]
    if is_compared:
        cells += [_ratio(seconds, result.seconds(BESIDE)), _ratio(megabytes, result.megabytes(BESIDE))]
    return cells


def extreme_cases(results: Iterable[extremes.Result]) -> Iterator[str]:
    yield from _heading("Case", "Time, ms", "× the row above", "Peak MB")
    for result in results:
        time = _figure(result.milliseconds)
        if result.milliseconds == inf:
            time = f"over {extremes.PATIENCE_SECONDS * 1000:,}"
        yield _line(result.title, time, _ratio(result.milliseconds, result.against), _figure(result.megabytes, 0))
