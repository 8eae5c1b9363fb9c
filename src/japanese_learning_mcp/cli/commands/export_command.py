"""`export --format F -o PATH`"""

import argparse
from pathlib import Path

from japanese_learning_mcp.cli.destinations import output_path
from japanese_learning_mcp.cli.existing import existing_memory
from japanese_learning_mcp.cli.filters import add_filter_flags
from japanese_learning_mcp.cli.output import add_json_flag, report, warn
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.invocation import flag_for
from japanese_learning_mcp.models.file_tools import FileFilters
from japanese_learning_mcp.services.transfer import exporting
from japanese_learning_mcp.services.transfer.exporting import SUFFIX_BY_FORMAT

_FORMAT_BY_SUFFIX = {suffix: name for name, suffix in SUFFIX_BY_FORMAT.items()}
_NOT_TEXT = (".apkg", ".colpkg", ".xlsx", ".xls")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=list(SUFFIX_BY_FORMAT),
        help="jsonl is everything; the default follows the file name (.jsonl, .csv, .md, .txt)",
    )
    parser.add_argument("-o", "--output", required=True, metavar="PATH", help="the file to write")
    add_filter_flags(parser)
    parser.add_argument(
        "--since", metavar="DATE", help="only items saved, and mistakes and sessions made, from then on"
    )
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    wanted = FileFilters.parse({name: getattr(arguments, name) for name in FileFilters.model_fields})
    with existing_memory() as memory:
        path = output_path(arguments.output, memory.path)
        chosen = _format_of(path, arguments.format)
        if chosen == "jsonl" and wanted.given:
            flags = ", ".join(map(flag_for, wanted.given))
            raise UserError(f"A jsonl export is always the whole memory. Leave out {flags}, or choose another format.")
        exported = exporting.export(memory, chosen, wanted, path)
    if exported.warning:
        warn(exported.warning)
    report(arguments, {"path": str(path), "format": chosen}, [f"Wrote {path}"])


def _format_of(path: Path, asked: str | None) -> str:
    suffix = path.suffix.lower()
    chosen = asked or _FORMAT_BY_SUFFIX.get(suffix)
    if not chosen:
        raise UserError(f"Say which format with --format: {', '.join(SUFFIX_BY_FORMAT)}.")
    if suffix in _NOT_TEXT:
        raise UserError(
            f"This export is text, which would not open as {path.suffix}. End the name in {SUFFIX_BY_FORMAT[chosen]}."
        )
    return chosen
