"""Printing on whatever console there is."""

import argparse
import codecs
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from japanese_learning_mcp.config import absolute_path
from japanese_learning_mcp.errors import UserError

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def prepare_console() -> None:
    """A console that cannot show a character gets an escape for it instead of a crash."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def say(text: str = "") -> None:
    """Print without control characters, since saved text must not be able to steer the terminal."""
    print(_CONTROL.sub("", text), flush=True)


def report(arguments: argparse.Namespace, result: Mapping[str, Any], lines: Iterable[str]) -> None:
    """Print `result` if `--json` was given, without its null members, and otherwise `lines`."""
    if not arguments.json:
        say("\n".join(lines))
        return
    members = {name: value for name, value in result.items() if value is not None}
    is_utf8 = codecs.lookup(sys.stdout.encoding or "ascii").name == "utf-8"
    print(json.dumps(members, ensure_ascii=not is_utf8, indent=2))


def listed_counts(counts: Mapping[str, int]) -> str:
    """Such as `items 2, reviews 1,200`."""
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def names_a_folder(text: str) -> bool:
    """Whether it is a folder already, or ends in a slash and so asks for one."""
    return text.endswith(("/", os.sep)) or absolute_path(text).is_dir()


def output_path(text: str, database: Path) -> Path:
    """Where a command may write. A slip of the keyboard must not replace a database."""
    path = absolute_path(text)
    if names_a_folder(text):
        raise UserError(f"{path} is a folder. Give -o a file name.")
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not an ordinary file. Give -o a file name.")
    if path.resolve() == database.resolve() or (path.exists() and database.exists() and path.samefile(database)):
        raise UserError(f"{path} is the live database. Give -o another name.")
    return path
