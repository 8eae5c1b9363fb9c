"""The large jobs, each a whole command, beside Anki's own import."""

import json
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.files import copy_file, scratch_folder

from . import costs, waits
from .checkouts import PACKAGE, ROOT, THIS_TREE, Checkout, in_turn
from .costs import Cost
from .stock import Stock

ANKI = "Anki"
# The files in the folder where a checkout runs its jobs.
_DECK = "deck.apkg"
_FULL = "memory.db"
_IMPORTED = "imported.db"
_EXPORT = "memory.jsonl"
# Stands for the id of the change that `IMPORT` made.
_ITS_CHANGE = "CHANGE"


class Job(NamedTuple):
    title: str
    database: str
    arguments: tuple[str, ...]


IMPORT = Job("`import` of an Anki package", _IMPORTED, ("import", _DECK, "--json"))
_DASHBOARD = Job("`dashboard`", _FULL, ("dashboard", "-o", "page.html"))
_BACKUP = Job("`backup`", _FULL, ("backup",))
_SCHEDULER = Job("`profile --scheduler fsrs`", _FULL, ("profile", "--scheduler", "fsrs"))
_MOVE = Job("`import` of that JSONL", "moved.db", ("import", _EXPORT))
# Each may need what an earlier one left.
_JOBS = (
    IMPORT,
    Job("The same `import` again", _IMPORTED, ("import", _DECK)),
    Job("`undo` of the import", _IMPORTED, ("undo", _ITS_CHANGE)),
    _DASHBOARD,
    _BACKUP,
    Job("`export` as JSONL", _FULL, ("export", "-o", _EXPORT)),
    _MOVE,
    _SCHEDULER,
)
# A full export goes only into an empty memory, so no other server can be writing there.
_JOBS_BESIDE_A_WRITER = tuple(job for job in _JOBS if job != _MOVE)


class Batch(NamedTuple):
    """The jobs at one size: those timed for this tree, those timed for the other checkout, and those run for waits."""

    items: int
    timed: Sequence[Job]
    compared: Sequence[Job] = ()
    waited_for: Sequence[Job] = ()
    turns: int = 1


@dataclass
class Result:
    """Of one job at one size."""

    title: str
    items: int
    # By the name of the checkout, or `ANKI`.
    runs: dict[str, list[Cost]] = field(default_factory=lambda: defaultdict(list))
    waited: waits.Waits | None = None

    def seconds(self, name: str) -> float | None:
        return statistics.median(cost.seconds for cost in self.runs[name]) if name in self.runs else None

    def megabytes(self, name: str) -> float | None:
        return statistics.median(cost.megabytes for cost in self.runs[name]) if name in self.runs else None


class _Desk:
    """A checkout with its own copies of what some jobs work on."""

    def __init__(self, stock: Stock, checkout: Checkout, items: int, jobs: Sequence[Job], folder: Path) -> None:
        self.checkout = checkout
        self.jobs = jobs
        self.folder = folder
        self._import_id = ""
        # These copies wait for the disk, which the first job would otherwise have to do for them.
        if IMPORT in jobs:
            copy_file(stock.package(items), folder / _DECK)
        if any(job.database == _FULL for job in jobs):
            copy_file(stock.memory(checkout, items), folder / _FULL)

    def run(self, job: Job) -> Cost:
        arguments = [self._import_id if word == _ITS_CHANGE else word for word in job.arguments]
        cost = costs.of_module([PACKAGE, *arguments], self.checkout.variables(self.folder / job.database), self.folder)
        if job == IMPORT:
            self._import_id = json.loads(cost.output)["change_id"]
        return cost


def measure(stock: Stock, repeats: int) -> Iterator[Result]:
    """The larger sizes leave out what would take minutes and tell nothing new."""
    batches = (
        Batch(stock.small, _JOBS, compared=_JOBS, waited_for=_JOBS_BESIDE_A_WRITER, turns=repeats),
        Batch(stock.large // 2, [IMPORT], waited_for=[IMPORT]),
        Batch(stock.large, [_DASHBOARD, _BACKUP, _SCHEDULER], compared=[_DASHBOARD, _BACKUP]),
    )
    for batch in batches:
        results = {job: Result(job.title, batch.items) for job in batch.timed}
        for turn in range(batch.turns):
            _time_jobs(stock, batch, results, turn)
        _wait_for_jobs(stock, batch, results)
        yield from results.values()
        if batch.items in stock.upgrades:
            megabytes = stock.memory(stock.this_tree, batch.items).stat().st_size / 1e6
            title = f"Upgrade of the format, to a file of {megabytes:.0f} MB"
            yield Result(title, batch.items, {THIS_TREE: [stock.upgrades[batch.items]]})


def _time_jobs(stock: Stock, batch: Batch, results: dict[Job, Result], turn: int) -> None:
    with scratch_folder() as scratch:
        desks = []
        for checkout in in_turn(stock.checkouts, turn):
            jobs = batch.timed if checkout == stock.this_tree else batch.compared
            desks.append(_Desk(stock, checkout, batch.items, jobs, scratch / checkout.name))
        if IMPORT in batch.timed:
            results[IMPORT].runs[ANKI].append(_import_by_anki(stock.package(batch.items), scratch / ANKI))
        for job in batch.timed:
            for desk in desks:
                if job in desk.jobs:
                    results[job].runs[desk.checkout.name].append(desk.run(job))


def _import_by_anki(package: Path, folder: Path) -> Cost:
    copy_file(package, folder / _DECK)
    return costs.of_module(["benchmarks.anki_import", _DECK, "collection.anki2"], {"PYTHONPATH": str(ROOT)}, folder)


def _wait_for_jobs(stock: Stock, batch: Batch, results: dict[Job, Result]) -> None:
    """In a run of their own, because the other server's writes slow a job."""
    with scratch_folder() as scratch:
        desk = _Desk(stock, stock.this_tree, batch.items, batch.waited_for, scratch)
        for job in desk.jobs:
            with desk.checkout.start_server(scratch / job.database) as server:
                results[job].waited = waits.during(partial(desk.run, job), server)
