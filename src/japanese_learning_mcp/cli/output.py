"""Printing on whatever console there is."""

import argparse
import codecs
import io
import json
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from japanese_learning_mcp import logs
from japanese_learning_mcp.errors import printable, printable_json


def prepare_console() -> None:
    """A console that cannot show a character gets an escape for it instead of a crash."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logs.send_to_stderr()


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def say(text: str = "") -> None:
    """Print with control characters spelled out, since saved text must not be able to steer the terminal."""
    print(printable(text), flush=True)


def warn(text: str) -> None:
    """For a flag that has no effect. It is not refused, since a script that gives it has to go on working."""
    print(printable(text), file=sys.stderr, flush=True)


def report(arguments: argparse.Namespace, result: Mapping[str, Any], lines: Iterable[str]) -> None:
    """Print `result` if `--json` was given, without its null members, and otherwise `lines`."""
    if not arguments.json:
        say("\n".join(lines))
        return
    members = {name: value for name, value in result.items() if value is not None}
    is_utf8 = codecs.lookup(sys.stdout.encoding or "ascii").name == "utf-8"
    print(printable_json(json.dumps(members, ensure_ascii=not is_utf8, indent=2)))


def listed_counts(counts: Mapping[str, int]) -> str:
    """Such as `items 2, reviews 1,200`."""
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
