"""Logs and Python's warnings go to stderr, where a terminal may show them."""

import logging

from .errors import printable


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def send_to_stderr() -> None:
    """Call this before the SDK's server is built, which otherwise sets up a handler of its own."""
    handler = logging.StreamHandler()
    handler.setFormatter(_PrintableFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
