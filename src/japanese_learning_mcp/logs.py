"""Logs and Python's warnings go to stderr, where a terminal may show them."""

import logging
import traceback

from .errors import printable


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


class _DiscreetFormatter(logging.Formatter):
    """A library's message, or any exception's, may repeat a token or the learner's text. Only its place is shown."""

    def format(self, record: logging.LogRecord) -> str:
        message = f"An error in {record.name}, at line {record.lineno} of {record.filename}."
        if record.name.startswith(f"{__package__}."):
            message = record.getMessage()
        lines = [f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {message}"]
        error = record.exc_info[1] if record.exc_info else None
        while error is not None:
            lines.append("".join(traceback.format_tb(error.__traceback__)) + type(error).__name__)
            error = error.__cause__
        return printable("\n".join(lines))


def send_to_stderr() -> None:
    """Call this before the SDK's server is built, which otherwise sets up a handler of its own."""
    logging.basicConfig(level=logging.WARNING, handlers=[_handler(_PrintableFormatter())])
    logging.captureWarnings(True)


def withhold_what_callers_sent() -> None:
    """For the HTTP server. Libraries' warnings are left out too, since any stranger can cause them."""
    logging.basicConfig(level=logging.ERROR, handlers=[_handler(_DiscreetFormatter())], force=True)
    logging.getLogger(__package__).setLevel(logging.INFO)


def _handler(formatter: logging.Formatter) -> logging.Handler:
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    return handler
