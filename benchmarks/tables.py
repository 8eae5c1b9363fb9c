"""The measurements as Markdown."""

from collections.abc import Iterator, Sequence

from .bulk import JOBS, Job
from .checkouts import BESIDE
from .samples import Column, Samples
from .speed import FLOOR, Field
from .workload import EMPTY_CALL

# By how a row begins: the most that it may take at the smaller size, as a multiple of the floor.
_GOALS = {
    "Start": 1.2,
    "Search": 3,
    "Twenty": 3,
    "`get_item`": 3,
    "`upsert_item`": 5,
    "`record_mistake`": 5,
    "`submit_review`": 5,
    "`get_briefing`": 6,
}


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _heading(first: str, *figures: str) -> Iterator[str]:
    yield _line(first, *figures)
    yield "|---|" + "--:|" * len(figures)


def _figure(value: float | None, decimals: int = 1) -> str:
    if value is None:
        return ""
    return f"{value:.{decimals}f}" if value < 100 else f"{value:.0f}"


def _goal_of(row: str) -> float | None:
    for beginning, goal in _GOALS.items():
        if row.startswith(beginning):
            return goal
    return None


def calls(samples: Samples, field: Field) -> Iterator[str]:
    """This tree among the floor and the peers."""
    small, large = map(Column, field.sizes)
    names = [FLOOR.name, *field.sizes, *(peer.name for peer in field.peers)]
    empty_call = samples.medians(EMPTY_CALL)[FLOOR]
    yield from _heading("Median, ms", *names, "Times the floor (goal)", "At ten times the size")
    for row in samples.rows:
        medians = samples.medians(row)
        figures = [_figure(medians.get(Column(name))) for name in names]
        goal = _goal_of(row)
        floor = medians.get(FLOOR, empty_call)
        times_the_floor = f"{medians[small] / floor:.2f} ({goal})" if goal else ""
        growth = f"{medians[large] / medians[small]:.1f}×" if large in medians else ""
        yield _line(row, *figures, times_the_floor, growth)


def jobs(samples: Samples, megabytes_by_size: dict[str, float]) -> Iterator[str]:
    """This tree's large jobs."""
    yield from _heading("Command", "Items", "Time", "Peak memory")
    for size, megabytes in megabytes_by_size.items():
        for job in JOBS:
            seconds = samples.medians(job.time_row)[Column(size)]
            peak = samples.medians(job.memory_row)[Column(size)]
            yield _line(_job_title(job, megabytes), size, f"{seconds:.1f} s", f"{peak:.0f} MB")


def _job_title(job: Job, megabytes: float) -> str:
    if job.arguments == ("backup",):
        return f"{job.title} of {megabytes:.0f} MB"
    return job.title


def beside(samples: Samples, sizes: Sequence[str], heading: str) -> Iterator[str]:
    """Each row for both checkouts. A ratio over 1 means that this tree takes more."""
    ratios = {}
    yield from _heading(heading, "Items", "This tree", "Beside", "Ratio")
    for size in sizes:
        for row in samples.rows:
            medians = samples.medians(row)
            if Column(size) not in medians:
                continue
            ours = medians[Column(size)]
            theirs = medians[Column(size, BESIDE)]
            ratios[f"{row}, at {size} items"] = ours / theirs
            yield _line(row, size, _figure(ours, decimals=2), _figure(theirs, decimals=2), f"{ours / theirs:.2f}")
    highest = max(ratios, key=ratios.__getitem__)
    yield f"\nThe highest ratio is {ratios[highest]:.2f}: {highest}."
