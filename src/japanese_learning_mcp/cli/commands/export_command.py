"""`export --format F -o PATH`"""

import argparse
from typing import TextIO

from japanese_learning_mcp.cli.existing import existing_memory
from japanese_learning_mcp.cli.output import add_json_flag, output_path, report
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.exporters import anki, csv, jsonl, markdown
from japanese_learning_mcp.files import replacing
from japanese_learning_mcp.services.transfer import whole_memory
from japanese_learning_mcp.services.transfer.notebook import read_notebook
from japanese_learning_mcp.store.txn import Txn

_FORMAT_BY_SUFFIX = {".jsonl": "jsonl", ".csv": "csv", ".md": "markdown", ".txt": "anki"}
_NOT_TEXT = (".apkg", ".colpkg", ".xlsx", ".xls")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=list(_FORMAT_BY_SUFFIX.values()),
        help="jsonl is everything; the default follows the file name (.jsonl, .csv, .md, .txt)",
    )
    parser.add_argument("-o", "--output", required=True, metavar="PATH", help="the file to write")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    with existing_memory() as memory:
        path = output_path(arguments.output, memory.path)
        chosen = arguments.format or _FORMAT_BY_SUFFIX.get(path.suffix.lower())
        if not chosen:
            raise UserError(f"Say which format with --format: {', '.join(_FORMAT_BY_SUFFIX.values())}.")
        if path.suffix.lower() in _NOT_TEXT:
            suffix = next(suffix for suffix, name in _FORMAT_BY_SUFFIX.items() if name == chosen)
            raise UserError(f"This export is text, which would not open as {path.suffix}. End the name in {suffix}.")
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as out, memory.snapshot() as txn:
            _write(txn, chosen, out)
    report(arguments, {"path": str(path), "format": chosen}, [f"Wrote {path}"])


def _write(txn: Txn, chosen: str, out: TextIO) -> None:
    if chosen == "jsonl":
        jsonl.write(out, whole_memory.history_rows(txn))
        return
    notebook = read_notebook(txn)
    if chosen == "csv":
        csv.write(out, notebook.items)
    elif chosen == "markdown":
        markdown.write(out, notebook)
    else:
        anki.write(out, notebook.items, (mistake for _, mistake in notebook.mistakes))
