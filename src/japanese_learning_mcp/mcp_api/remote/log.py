"""The HTTP server's log, which holds nothing that a caller sent."""

import asyncio
import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import QueueHandler, QueueListener
from queue import SimpleQueue

from japanese_learning_mcp.errors import printable

_OURS = "japanese_learning_mcp"


class _DiscreetFormatter(logging.Formatter):
    """A library's message, or any exception's, may repeat a token or the learner's text. Only its place is shown."""

    def format(self, record: logging.LogRecord) -> str:
        message = f"An error in {record.name}, at line {record.lineno} of {record.filename}."
        if record.name.startswith(f"{_OURS}."):
            message = record.getMessage()
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, asyncio.CancelledError):
            message, error = "A call was cut off. A change is saved whole or not at all.", None
        lines = [f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {message}"]
        while error is not None:
            lines.append("".join(traceback.format_tb(error.__traceback__)) + type(error).__name__)
            error = error.__cause__
        return printable("\n".join(lines))


@contextmanager
def discreet() -> Iterator[None]:
    """Libraries' warnings are left out, since any stranger can cause them."""
    # A Windows console takes no output while text in it is selected, so a thread of its own does the writing.
    lines: SimpleQueue[logging.LogRecord] = SimpleQueue()
    handler = QueueHandler(lines)
    handler.setFormatter(_DiscreetFormatter())
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    # It announces the calls that it is about to cut off, and each of those is logged too.
    handler.addFilter(lambda record: not str(record.msg).startswith("Cancel %s running task"))
    logging.getLogger(_OURS).setLevel(logging.INFO)
    writer = QueueListener(lines, logging.StreamHandler())
    writer.start()
    try:
        yield
    finally:
        writer.stop()
