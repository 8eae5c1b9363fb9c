"""`export --format F -o PATH`"""

import argparse
from pathlib import Path

from japanese_learning_mcp.cli.destinations import output_path
from japanese_learning_mcp.cli.existing import existing_memory
from japanese_learning_mcp.cli.output import add_json_flag, report
from japanese_learning_mcp.db import drafts
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.exporters import anki, csv, jsonl, markdown
from japanese_learning_mcp.exporters.readable import ReadableFile
from japanese_learning_mcp.files import replacing
from japanese_learning_mcp.services.transfer import whole_memory
from japanese_learning_mcp.services.transfer.notebook import read_notebook
from japanese_learning_mcp.store.txn import Txn

_SUFFIX_BY_FORMAT = {"jsonl": ".jsonl", "csv": ".csv", "markdown": ".md", "anki": ".txt"}
_FORMAT_BY_SUFFIX = {suffix: name for name, suffix in _SUFFIX_BY_FORMAT.items()}
_NOT_TEXT = (".apkg", ".colpkg", ".xlsx", ".xls")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=list(_SUFFIX_BY_FORMAT),
        help="jsonl is everything; the default follows the file name (.jsonl, .csv, .md, .txt)",
    )
    parser.add_argument("-o", "--output", required=True, metavar="PATH", help="the file to write")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    with existing_memory() as memory:
        path = output_path(arguments.output, memory.path)
        chosen = _format_of(path, arguments.format)
        with drafts.noting(memory.path, path), replacing(path) as draft, memory.snapshot() as txn:
            _write(txn, chosen, draft)
    report(arguments, {"path": str(path), "format": chosen}, [f"Wrote {path}"])


def _format_of(path: Path, asked: str | None) -> str:
    suffix = path.suffix.lower()
    chosen = asked or _FORMAT_BY_SUFFIX.get(suffix)
    if not chosen:
        raise UserError(f"Say which format with --format: {', '.join(_SUFFIX_BY_FORMAT)}.")
    if suffix in _NOT_TEXT:
        raise UserError(
            f"This export is text, which would not open as {path.suffix}. End the name in {_SUFFIX_BY_FORMAT[chosen]}."
        )
    return chosen


def _write(txn: Txn, chosen: str, path: Path) -> None:
    if chosen == "jsonl":
        with path.open("w", encoding="utf-8", newline="") as exact:
            jsonl.write(exact, whole_memory.history_rows(txn))
        return
    notebook = read_notebook(txn)
    with ReadableFile(path) as out:
        if chosen == "csv":
            csv.write(out, notebook.items)
        elif chosen == "markdown":
            markdown.write(out, notebook)
        else:
            anki.write(out, notebook)
