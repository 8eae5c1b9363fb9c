"""What a form of `setup` has to report."""

from typing import Any, NamedTuple


class Outcome(NamedTuple):
    """`result` is printed with `--json`, and `lines` without."""

    result: dict[str, Any]
    lines: list[str]
