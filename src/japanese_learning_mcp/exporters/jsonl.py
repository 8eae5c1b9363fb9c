"""The lossless export: a header line, one line for each row of history, and a last line that counts them."""

import json
from collections.abc import Iterable
from typing import Any, TextIO

FORMAT = "japanese-learning-mcp"
FORMAT_VERSION = 2

TableRow = tuple[str, dict[str, Any]]


def write(out: TextIO, rows: Iterable[TableRow]) -> None:
    """Null values are left out."""
    out.write(_line({"format": FORMAT, "format_version": FORMAT_VERSION}))
    count = 0
    for table, values in rows:
        filled = {name: value for name, value in values.items() if value is not None}
        out.write(_line({"table": table, **filled}))
        count += 1
    out.write(_line({"rows": count}))


def _line(record: dict[str, Any]) -> str:
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    # Some readers take these three for line ends.
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085") + "\n"
