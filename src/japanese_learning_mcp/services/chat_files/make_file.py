"""`make_file`: what the commands write, in `files/made/` and under a name of our choosing."""

import hashlib
from pathlib import Path
from typing import NamedTuple, cast

from japanese_learning_mcp.db import backups
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.files import write_text
from japanese_learning_mcp.models.arguments import GetDueReviews, ItemFilters
from japanese_learning_mcp.models.file_tools import MadeFile, MakeFile, SheetQuestion
from japanese_learning_mcp.models.records import Worksheet
from japanese_learning_mcp.models.terms import PAGE_SIZE
from japanese_learning_mcp.reports import pdf
from japanese_learning_mcp.reports.worksheet import numbered, render_worksheet, why_short
from japanese_learning_mcp.services import made_files, receipts, views
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.transfer import exporting
from japanese_learning_mcp.services.worksheet.selection import worksheet

from . import opening
from .call import Call

_OPERATION = "make_file"
_WHOLE_MEMORY = ("jsonl", "backup")
_ONLY_A_DRILL = "Nothing was due, so the sheet drills items that are not due yet, or new."
_FILLED_UP = "Little was due, so the sheet also drills items that are not due yet, or new."
_ON_THE_COMPUTER = "Tell the learner that it is on the computer that keeps the memory: a phone cannot open its path."
_INTO_ANKI = "In Anki, choose File > Import and this file. It holds words only, with no review history."
_NO_QUESTIONS = "The sheet has no questions."


class _Written(NamedTuple):
    path: Path
    warning: str | None = None
    item_count: int | None = None
    questions: list[SheetQuestion] | None = None


def run(call: Call, sent: MakeFile) -> MadeFile:
    if sent.kind in _WHOLE_MEMORY and sent.given:
        raise UserError(
            f"A {sent.kind} is always the whole memory. Leave out {', '.join(sent.given)}, or make a csv for a part."
        )
    earlier = call.earlier_result(_OPERATION)
    if earlier and Path(earlier["path"]).is_file():
        return cast(MadeFile, earlier)
    result = _result_of(_write(call.memory, sent), sent)
    made_files.prune(call.memory.path)
    call.check_cancelled()
    if call.is_remote:
        result["advice"] = views.joined([_ON_THE_COMPUTER, result["advice"]])
    not_shown = _show(call, sent, Path(result["path"]))
    result["warning"] = views.joined([call.memory.loss_warning(), result["warning"], *_unused(sent), not_shown])
    if call.retry:
        with call.memory.transaction(_OPERATION, write=True) as txn:
            receipts.keep_result(txn, call.retry, result)
    return result


def _write(memory: Memory, sent: MakeFile) -> _Written:
    if sent.kind == "backup":
        path = backups.unused_name(memory.path, exporting.MANUAL, memory.clock())
        with memory.connection() as conn:
            exporting.back_up(conn, memory.path, path)
        return _Written(path)
    if sent.kind == "worksheet":
        return _write_worksheet(memory, sent)
    if sent.kind == "dashboard":
        path = _new_path(memory, sent, ".html")
        exporting.write_dashboard(memory, path)
        return _Written(path)
    path = _new_path(memory, sent, exporting.SUFFIX_BY_FORMAT[sent.kind])
    exported = exporting.export(memory, sent.kind, sent, path)
    return _Written(path, exported.warning, exported.item_count)


def _new_path(memory: Memory, sent: MakeFile, suffix: str) -> Path:
    with memory.transaction() as txn:
        today = txn.today
    return made_files.new_path(memory.path, sent.kind, today, suffix)


def _write_worksheet(memory: Memory, sent: MakeFile) -> _Written:
    sheet, warning = _sheet(memory, sent)
    html = render_worksheet(sheet)
    path = _new_path(memory, sent, ".pdf")
    try:
        pdf.print_to_pdf(html, path)
    except UserError as error:
        path = path.with_suffix(".html")
        write_text(path, html)
        warning = views.joined([warning, f"{error} So the sheet is a web page, which any browser prints."])
    questions: list[SheetQuestion] = []
    for number, question in numbered(sheet):
        questions.append(
            {
                "number": number,
                "item_id": question.reference,
                "review_type": question.skill,
                "text": question.text,
                "hint": question.hint,
                "answer": question.answer,
                "also_right": list(question.also_right) or None,
                "maybe_right": list(question.maybe_right) or None,
                "mistake_id": question.mistake_id,
            }
        )
    return _Written(path, warning, questions=questions)


def _sheet(memory: Memory, sent: MakeFile) -> tuple[Worksheet, str | None]:
    """A learner who asks for a sheet wants a full one even when little is due."""
    filters = sent.model_dump(include=set(ItemFilters.model_fields))
    size = sent.size or PAGE_SIZE
    with memory.snapshot() as txn:
        exporting.refuse_unknown_names(txn, sent)
        since = exporting.since_of(txn, sent)
        sheet = worksheet(txn, GetDueReviews(**filters), size, since)
        if sheet.is_full:
            return sheet, None
        fuller = worksheet(txn, GetDueReviews(**filters, include_not_due=True), size, since)
    warning = None
    if not fuller.questions:
        warning = _NO_QUESTIONS
    elif len(fuller.questions) > len(sheet.questions):
        warning = _FILLED_UP if sheet.questions else _ONLY_A_DRILL
    return fuller, views.joined([warning, *why_short(fuller, "en")])


def _result_of(written: _Written, sent: MakeFile) -> MadeFile:
    with written.path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return {
        "action": "made",
        "path": str(written.path),
        "uri": None if sent.kind == "backup" else made_files.URI_PREFIX + written.path.name,
        "bytes": written.path.stat().st_size,
        "sha256": digest,
        "item_count": written.item_count,
        "questions": written.questions,
        "advice": _INTO_ANKI if sent.kind == "anki" else None,
        "warning": written.warning,
    }


def _unused(sent: MakeFile) -> list[str]:
    warnings = []
    if sent.size and sent.kind != "worksheet":
        warnings.append("size was not used: it is the number of questions on a worksheet.")
    if sent.given and sent.kind == "dashboard":
        warnings.append(f"A dashboard shows the whole memory, so it did not use {', '.join(sent.given)}.")
    return warnings


def _show(call: Call, sent: MakeFile, path: Path) -> str | None:
    """Returns why it was not shown, if it was meant to be."""
    if not sent.open:
        return None
    if call.is_remote:
        return "It was not opened, which cannot be done from this chat."
    if sent.kind == "backup":
        return "open was not used: a backup has nothing to show."
    return None if opening.show(path) else "No program was found to open it. Give the learner its path."
