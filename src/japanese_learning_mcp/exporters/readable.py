"""The file that every export but JSONL is written to."""

import io
from pathlib import Path

from japanese_learning_mcp.errors import printable


class ReadableFile(io.TextIOWrapper):
    """UTF-8 in which control characters are spelled out, because people print such a file in a terminal."""

    def __init__(self, path: Path) -> None:
        super().__init__(path.open("wb"), encoding="utf-8", newline="")

    def write(self, text: str) -> int:
        super().write(printable(text))
        return len(text)
