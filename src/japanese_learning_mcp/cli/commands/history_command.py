"""`history`"""

import argparse

from japanese_learning_mcp import config
from japanese_learning_mcp.cli.output import add_json_flag, listed_counts, report
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.models.command_results import LoggedChange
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
    lines = [_line(change) for change in changes]
    report(arguments, {"changes": changes}, lines or ["No changes yet."])


def _line(change: LoggedChange) -> str:
    cells = [change["made_at"], change["change_id"], change["operation"]]
    if change["undoes"]:
        cells.append(f"undid {change['undoes']}")
    else:
        cells.append(listed_counts(change["counts"]))
        cells.append(" ".join(change["expressions"]))
    if change["undone"]:
        cells.append("(undone)")
    return "  ".join(cells)
