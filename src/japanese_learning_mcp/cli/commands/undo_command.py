"""`undo ID [--erase]`"""

import argparse
from collections.abc import Iterator, Mapping
from typing import Any

from japanese_learning_mcp.cli.existing import existing_memory
from japanese_learning_mcp.cli.output import add_json_flag, report
from japanese_learning_mcp.errors import quote
from japanese_learning_mcp.models.arguments import UndoChange
from japanese_learning_mcp.services.changes import erase, undo

_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a change id from `history`, or the id of one row")
    parser.add_argument(
        "--erase", action="store_true", help="also wipe its text for good; works on something already undone"
    )
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    sent = UndoChange.parse({"id": arguments.id})
    result: Mapping[str, Any]
    with existing_memory() as memory:
        if arguments.erase:
            result = erase.erase(memory, sent.id)
        else:
            result = memory.write("undo_change", lambda txn: undo.undo_change(txn, sent))
    report(arguments, result, _summary(result))


def _summary(result: Mapping[str, Any]) -> Iterator[str]:
    counts = ", ".join(f"{name} {count:,}" for name, count in result["withdrawn"].items())
    yield f"Undone: {counts}." if counts else "Undone."
    yield from (f"Kept {kept['expression']}: {kept['reason']}." for kept in result["kept"])
    if result.get("warning"):
        yield result["warning"]
    if result.get("erased"):
        yield "The withdrawn text is erased from the database" + (
            ", but the kept items keep theirs." if result["kept"] else "."
        )
        for use in result["still_in_use"][:_LISTED]:
            yield f"Change {use['change_id']} also stored {quote(use['text'])}; erase that too if it must go."
        if result["backups"]:
            yield "These backups still hold it; delete them if it must go:"
            yield from (f"  {path}" for path in result["backups"])
