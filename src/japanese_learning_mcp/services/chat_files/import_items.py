"""`import_items`: the command's import, behind the guard and in a tool's words."""

from collections.abc import Sequence, Sized
from itertools import islice
from pathlib import Path
from typing import cast

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers import built_in
from japanese_learning_mcp.models.command_results import ImportReport, ShownColumn
from japanese_learning_mcp.models.file_tools import Imported, ImportItems, ListedFile, Offer
from japanese_learning_mcp.services import receipts, views
from japanese_learning_mcp.services.changes import log
from japanese_learning_mcp.services.insight import first_steps
from japanese_learning_mcp.services.transfer import importing
from japanese_learning_mcp.store import text_index
from japanese_learning_mcp.store.txn import Txn

from .call import Call
from .guard import Guard
from .importable import IMPORTABLE
from .wording import for_tools

_FILES_LISTED = 20
_IMPORTS_LISTED = 5
_ROWS_SHOWN = 20
_COLUMNS_SHOWN = 60
_IF_NOT_LISTED = "If a file is not listed, try its name as path, or ask the learner to move it into the first folder."


def run(call: Call, sent: ImportItems) -> Imported | Offer:
    if not sent.path and not sent.list:
        return _offer(call, sent)
    if sent.dry_run:
        # It saves nothing, so its key stays free for the import itself.
        call = call._replace(retry=None)
    earlier = call.earlier_result(importing.OPERATION)
    if earlier:
        return cast(Imported, earlier)
    paths = [_guard(call).find(sent.path)] if sent.path else []
    try:
        return _import(call, _request(sent, paths))
    except UserError as error:
        raise UserError(for_tools(str(error))) from error


def _guard(call: Call) -> Guard:
    return Guard(call.memory.path, IMPORTABLE, is_remote=call.is_remote)


def _offer(call: Call, sent: ImportItems) -> Offer:
    guard = _guard(call)
    listing = guard.newest(_FILES_LISTED)
    files: list[ListedFile] = []
    for found in listing.files:
        path = str(found.path)
        # A name that is not Unicode can be neither sent nor sent back.
        if path == path.encode("utf-8", "replace").decode():
            files.append(
                {"path": path, "name": found.path.name, "bytes": found.size, "modified_at": iso(found.modified_at)}
            )
    with call.memory.transaction() as txn:
        recent_imports = log.recent_imports(txn, _IMPORTS_LISTED)
    has_options = any(dict(sent).values())
    return {
        "action": "listed",
        "lists": built_in.offered(),
        "files": files,
        "has_more": listing.has_more,
        "recent_imports": recent_imports or None,
        "folders": [str(folder.named) for folder in guard.folders],
        "advice": _IF_NOT_LISTED,
        "warning": "Nothing was imported, since neither path nor list was given." if has_options else None,
    }


def _request(sent: ImportItems, paths: Sequence[Path]) -> importing.Request:
    if sent.jlpt_level == "unknown":
        sent = sent.model_copy(update={"jlpt_level": None})
    return importing.Request(
        paths=paths,
        lists=sent.list or (),
        dry_run=bool(sent.dry_run),
        map=sent.map or (),
        status=sent.status,
        item_type=sent.item_type,
        jlpt_level=sent.jlpt_level,
        tag=sent.tag or (),
        deck=sent.deck,
        encoding=sent.encoding,
    )


def _import(call: Call, request: importing.Request) -> Imported:
    warnings: list[str] = []
    call.report_progress(0, None, "Reading")
    prepare = importing.read(request, call.track, warnings.append)
    call.check_cancelled()
    with importing.prepared(call.memory.path, request, prepare, call.memory.clock) as (memory, save):
        with importing.transaction(memory, request) as txn:
            result = _save_once(call, txn, request, save, warnings)
            # This takes long too, and a call that is cancelled meanwhile must still save nothing.
            if not request.dry_run:
                text_index.catch_up(txn)
            call.check_cancelled()
        result["warning"] = views.joined([memory.loss_warning(), result["warning"]])
    return result


def _save_once(
    call: Call, txn: Txn, request: importing.Request, save: importing.Saving, warnings: list[str]
) -> Imported:
    """The first call with this key may have been saved while this one was reading."""
    earlier = receipts.earlier_result(txn, call.retry) if call.retry else None
    if earlier:
        return cast(Imported, earlier)
    report = save(txn)
    report["warnings"] += warnings
    result = _result_of(report)
    result["advice"] = views.joined([result["advice"], *first_steps.after_import(txn)])
    if request.paths:
        result["path"] = str(request.paths[0])
    if call.retry:
        receipts.keep_result(txn, call.retry, result)
    return result


def _result_of(report: ImportReport) -> Imported:
    """With its long lists cut, and their totals."""
    doubts = report.get("doubts", [])
    columns = _doubted_first(report.get("columns", []), doubts)
    tables = report.get("mapping_by_table", {})
    lists: list[Sized] = [report["skipped"], report["conflicts"], report["warnings"], doubts, tables]
    result = cast(Imported, dict(report))
    result["action"] = _action_of(report)
    result["warning"] = "Without dry_run, this import would fail on its doubts." if doubts else None
    result["skipped_count"] = len(report["skipped"])
    result["conflict_count"] = len(report["conflicts"])
    result["column_count"] = len(columns)
    result["doubt_count"] = len(doubts)
    result["has_more"] = len(columns) > _COLUMNS_SHOWN or max(map(len, lists)) > _ROWS_SHOWN
    result["skipped"] = report["skipped"][:_ROWS_SHOWN]
    for row in result["skipped"]:
        row["reason"] = for_tools(row["reason"])
    result["conflicts"] = report["conflicts"][:_ROWS_SHOWN]
    result["columns"] = columns[:_COLUMNS_SHOWN]
    result["mapping_by_table"] = dict(islice(tables.items(), _ROWS_SHOWN))
    result["doubts"] = list(map(for_tools, doubts[:_ROWS_SHOWN]))
    result["warnings"] = list(map(for_tools, report["warnings"][:_ROWS_SHOWN]))
    result["advice"] = for_tools(report.get("advice") or "") or None
    return result


def _doubted_first(columns: list[ShownColumn], doubts: list[str]) -> list[ShownColumn]:
    """Only if some will be cut, since those of a doubted table are needed to settle the doubt."""
    if len(columns) <= _COLUMNS_SHOWN:
        return columns
    return sorted(columns, key=lambda column: not any(doubt.startswith(column["table"]) for doubt in doubts))


def _action_of(report: ImportReport) -> str:
    if report.get("dry_run"):
        return "dry_run"
    return "imported" if report["created"] or report["updated"] or report.get("change_id") else "unchanged"
