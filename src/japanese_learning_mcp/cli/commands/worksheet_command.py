"""`worksheet -o PATH`"""

import argparse
from pathlib import Path

from japanese_learning_mcp import config
from japanese_learning_mcp.cli.destinations import output_path
from japanese_learning_mcp.cli.filters import add_filter_flags
from japanese_learning_mcp.cli.output import add_json_flag, report
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.files import unused_path, write_text
from japanese_learning_mcp.models.arguments import GetDueReviews
from japanese_learning_mcp.reports import pdf
from japanese_learning_mcp.reports.worksheet import numbered, render_worksheet, why_short
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.transfer.exporting import refuse_unknown_names
from japanese_learning_mcp.services.worksheet.selection import MOST_QUESTIONS, worksheet

_FILTERS = ("item_type", "jlpt_level", "tag", "source", "include_not_due")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="PATH", help="a .html or .pdf file")
    parser.add_argument("--size", "--limit", type=int, default=20, metavar="N", help="questions: 1 to 100, default 20")
    add_filter_flags(parser)
    parser.add_argument("--include-not-due", action="store_true", help="fill up with items not due or not begun")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    path = output_path(arguments.output, config.database_path())
    if path.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise UserError(f"{path.name} must end in .html or .pdf.")
    if not 1 <= arguments.size <= MOST_QUESTIONS:
        raise UserError(f"--size must be between 1 and {MOST_QUESTIONS}.")
    wanted = GetDueReviews.parse({name: getattr(arguments, name) for name in _FILTERS})
    with Memory(config.database_path()) as memory, memory.snapshot() as txn:
        refuse_unknown_names(txn, wanted)
        sheet = worksheet(txn, wanted, arguments.size)
    _write(render_worksheet(sheet), path)
    questions = [{"number": number, **question._asdict()} for number, question in numbered(sheet)]
    reasons = why_short(sheet, "en")
    if sheet.shortfall.not_due or sheet.shortfall.not_begun:
        reasons.append("Add --include-not-due to fill the sheet with those.")
    count = str(len(questions)) if sheet.is_full else f"{len(questions)} of {arguments.size}"
    result = {"path": str(path), "questions": questions, "left_out": sheet.left_out, "reasons": reasons}
    report(arguments, result, [f"Wrote {path}: {count} questions.", *reasons])


def _write(html: str, path: Path) -> None:
    if path.suffix.lower() != ".pdf":
        write_text(path, html)
        return
    try:
        pdf.print_to_pdf(html, path)
    except UserError as error:
        page = unused_path(path.with_suffix(".html"))
        write_text(page, html)
        raise UserError(f"{error} The sheet was written as HTML instead: open {page} and print it.") from error
