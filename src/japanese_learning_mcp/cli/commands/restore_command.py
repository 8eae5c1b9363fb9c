"""`restore FILE`"""

import argparse

from japanese_learning_mcp import config
from japanese_learning_mcp.cli.output import add_json_flag, report
from japanese_learning_mcp.clock import system_clock
from japanese_learning_mcp.db.restore import restore
from japanese_learning_mcp.services.memory import Memory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the backup; it is checked first, and left as it is")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    source = config.absolute_path(arguments.file)
    database = config.database_path()
    kept = restore(source, database, system_clock())
    with Memory(database) as memory:
        memory.open()
    result = {"path": str(database), "restored_from": str(source)}
    lines = [f"Restored {database} from {source}"]
    if kept:
        result["previous"] = str(kept)
        lines.append(f"What it held before is in {kept}")
    report(arguments, result, lines)
