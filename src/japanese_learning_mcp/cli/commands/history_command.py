"""`history`"""

import argparse
from typing import Any

from japanese_learning_mcp import config
from japanese_learning_mcp.cli.output import add_json_flag, report
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.services.changes import log
from japanese_learning_mcp.services.memory import Memory

_MOST = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, default=20, metavar="N", help="how many, newest first (default 20)")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    if not 1 <= arguments.limit <= _MOST:
        raise UserError(f"--limit must be between 1 and {_MOST:,}.")
    with Memory(config.database_path()) as memory:
        changes = memory.read(lambda txn: log.recent_changes(txn, arguments.limit))
    report(arguments, {"changes": changes}, map(_line, changes) if changes else ["No changes yet."])


def _line(change: dict[str, Any]) -> str:
    counts = ", ".join(f"{name} {count:,}" for name, count in change["counts"].items())
    what = f"undid {change['undoes']}" if change["undoes"] else f"{counts}  {' '.join(change['expressions'])}"
    return f"{change['made_at']}  {change['change_id']}  {change['operation']}  {what}{'  (undone)' * change['undone']}"
