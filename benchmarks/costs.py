"""The time and the peak memory of a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

_PEAK = Path(__file__).with_name("peak.py")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def of_module(
    arguments: Sequence[str],
    variables: Mapping[str, str],
    folder: Path,
    *,
    refusal: str | None = None,
    timeout: float | None = None,
) -> Cost:
    """Run what `python -m` would, in `folder`. It must succeed, or else fail with `refusal` if that is given."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "peak"
        command = [sys.executable, "-P", _PEAK, report, *arguments]
        environment = {**os.environ, **variables, "PYTHONIOENCODING": "utf-8"}
        began = time.perf_counter()
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=timeout
        )
        seconds = time.perf_counter() - began
        is_as_expected = refusal in done.stderr if refusal else done.returncode == 0
        if not is_as_expected:
            raise RuntimeError(f"{' '.join(arguments)} ended with {done.returncode}: {done.stderr}")
        return Cost(seconds, int(report.read_text(encoding="utf-8")) / 1e6, done.stdout)
