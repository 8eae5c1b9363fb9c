"""Reading back this program's lossless export."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from japanese_learning_mcp.errors import UserError, clip
from japanese_learning_mcp.exporters.jsonl import FORMAT, FORMAT_VERSION, TableRow
from japanese_learning_mcp.invocation import how_to_upgrade

_LONGEST_LINE = 16_000_000


def is_export(path: Path) -> bool:
    """Whether its first line is the header of this export, whatever the file is named."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            header = json.loads(file.readline(1_000))
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(header, dict) and header.get("format") == FORMAT


def read(path: Path) -> Iterator[TableRow]:
    """The rows as they are read. That the file is cut short shows only after the last of them."""
    records = _records(path)
    version = next(records).get("format_version")
    if not isinstance(version, int | float) or version < 1 or version % 1:
        shown = clip(json.dumps(version), 20)
        raise UserError(
            f"line 1 is damaged: its format_version is {shown}, not a whole number such as {FORMAT_VERSION}"
        )
    if version > FORMAT_VERSION:
        raise UserError(f"it has format_version {version}, from a newer version. {how_to_upgrade()}")
    count = 0
    declared = None
    for record in records:
        if "table" in record:
            count += 1
            yield str(record.pop("table")), record
        else:
            declared = record.get("rows")
    if declared != count:
        raise UserError("it is cut short, or lines are missing from it")


def _records(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        number = 0
        while line := file.readline(_LONGEST_LINE):
            number += 1
            if not line.strip():
                continue
            try:
                record = json.loads(line.decode("utf-8-sig"))
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise UserError(f"line {number} is damaged or cut short")
            yield record
