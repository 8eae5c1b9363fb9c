"""Reading a command line without dropping any of it in silence."""

import argparse
from typing import Any, NoReturn

from japanese_learning_mcp.errors import printable, quote

from .output import warn


class Parser(argparse.ArgumentParser):
    """Warns of a second value for a flag that takes one. Its subcommands do the same."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.register("action", None, _Store)
        self.register("action", "store", _Store)

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


class _Store(argparse.Action):
    # The namespace cannot say this, since it holds the default from the start.
    _filled: argparse.Namespace | None = None

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        earlier = getattr(namespace, self.dest)
        if self._filled is namespace and value != earlier:
            warn(f"{flag} takes one value, so {quote(value)} is used and {quote(earlier)} is not.")
        self._filled = namespace
        setattr(namespace, self.dest, value)
