"""The large jobs, each a whole command: importing a package, the dashboard, a backup and a change of scheduler."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from japanese_learning_mcp.files import copy_file

from .checkouts import Checkout, in_turn
from .samples import Column, Samples

_POLL_SECONDS = 0.01
# The files in the folder where a checkout runs its jobs.
_PACKAGE = "deck.apkg"
_FULL = "memory.db"
_NEW = "imported.db"


class Job(NamedTuple):
    title: str
    database: str
    arguments: tuple[str, ...]

    @property
    def time_row(self) -> str:
        return f"{self.title}, s"

    @property
    def memory_row(self) -> str:
        return f"{self.title}, peak MB"


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


JOBS = (
    Job("`import` of an Anki package", _NEW, ("import", _PACKAGE)),
    Job("the same `import` again", _NEW, ("import", _PACKAGE)),
    Job("`dashboard`", _FULL, ("dashboard", "-o", "page.html")),
    Job("`backup`", _FULL, ("backup",)),
    Job("`profile --scheduler fsrs`", _FULL, ("profile", "--scheduler", "fsrs")),
)


def measure(samples: Samples, size: str, memories: Mapping[Checkout, Path], package: Path, turn: int) -> None:
    """Run each job once for each checkout, on its own fresh copies of its memory and of `package`."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for checkout, memory in memories.items():
            folder = scratch / checkout.name
            # These copies wait for the disk, which the first job would otherwise have to do for them.
            copy_file(memory, folder / _FULL)
            copy_file(package, folder / _PACKAGE)
        for job in JOBS:
            for checkout in in_turn(list(memories), turn):
                cost = _run(job, checkout, scratch / checkout.name)
                column = Column(size, checkout.name)
                samples.add(job.time_row, column, cost.seconds)
                samples.add(job.memory_row, column, cost.peak_bytes / 1e6)


def _run(job: Job, checkout: Checkout, folder: Path) -> Cost:
    command = [sys.executable, "-m", "japanese_learning_mcp", *job.arguments]
    environment = os.environ | checkout.variables(folder / job.database)
    peak = 0
    began = time.perf_counter()
    with psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(_POLL_SECONDS)
    if process.returncode:
        raise RuntimeError(f"{job.title} failed ({checkout.name})")
    return Cost(time.perf_counter() - began, peak)
