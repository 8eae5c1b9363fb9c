"""The steps of an import, which the command and the tool share: read, prepare, then back up and save.

Other servers are held up only by the last.

Messages here name the command's flags, as the importers' do.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from japanese_learning_mcp import config
from japanese_learning_mcp.clock import Clock, system_clock
from japanese_learning_mcp.db import drafts
from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.files import scratch_folder
from japanese_learning_mcp.importers import built_in, jsonl, reading
from japanese_learning_mcp.importers.fields.columns import FIELDS
from japanese_learning_mcp.importers.parsed import Options, Parsed
from japanese_learning_mcp.invocation import flag_for
from japanese_learning_mcp.models.arguments import UpdateItems
from japanese_learning_mcp.models.command_results import ImportReport
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.store.txn import Txn

from . import entries, preview, staging, whole_memory
from .new_items import Overrides

T = TypeVar("T")
Saving = Callable[[Txn], ImportReport]
# Takes the memory and a scratch file.
Preparing = Callable[[Memory, Path], Saving]

OPERATION = "import"
_FIELD_BY_SHORT_NAME = {"word": "expression", "level": "jlpt_level"}
_FLAGS_FOR_FILES = ("map", "deck", "encoding")
_FLAGS_FOR_ROWS = ("map", "status", "item_type", "jlpt_level", "tag", "deck", "encoding")
_COLUMN_OF_ONE_TABLE = re.compile(r"(?P<column>.+)@(?P<table>[0-9]+)", re.DOTALL)


class Request(NamedTuple):
    """Files or built-in lists, and what the learner said about them."""

    paths: Sequence[Path]
    lists: Sequence[str]
    dry_run: bool
    map: Sequence[str]
    status: str | None
    item_type: str | None
    jlpt_level: str | None
    tag: Sequence[str]
    deck: str | None
    encoding: str | None


class Track(Protocol):
    """Passes things on one by one, and shows how far it has got. It may raise to stop the import."""

    def __call__(self, things: Iterable[T], doing: str, unit: str) -> Iterable[T]: ...


def read(request: Request, track: Track, warn: Callable[[str], None]) -> Preparing:
    """Read and check everything, and return the next step."""
    if request.paths and request.lists:
        raise UserError("Import files and built-in lists one after the other, not together. Nothing was imported.")
    if any(map(jsonl.is_export, request.paths)):
        if len(request.paths) > 1:
            raise UserError("A .jsonl export holds a whole memory, so import it on its own.")
        _refuse(request, _FLAGS_FOR_ROWS, "A .jsonl export holds a whole memory, which is imported as it is.")
        return lambda _memory, _scratch: partial(_save_whole_memory, request, track)
    tags = tuple(UpdateItems.parse({"add_tags": list(request.tag)}).add_tags or ())
    overrides = Overrides(request.status, request.item_type, request.jlpt_level, tags)
    parsed = _read_entries(request, track, warn)
    if not request.dry_run:
        preview.refuse_if_doubted(parsed)
    return partial(_stage_entries, request, track, parsed, overrides)


@contextmanager
def prepared(
    database: Path, request: Request, prepare: Preparing, clock: Clock = system_clock
) -> Iterator[tuple[Memory, Saving]]:
    """Connections of the import's own, which let go of its scratch file. A dry run does not even create the memory."""
    with ExitStack() as stack:
        if request.dry_run and not database.exists():
            database = stack.enter_context(scratch_folder()) / config.DB_FILE_NAME
        scratch = stack.enter_context(drafts.scratch_file(database))
        memory = stack.enter_context(Memory(database, clock))
        yield memory, prepare(memory, scratch)


@contextmanager
def transaction(memory: Memory, request: Request) -> Iterator[Txn]:
    """Where to run the saving step: after a backup, or rolled back in a dry run."""
    if not request.dry_run:
        memory.back_up_before(OPERATION)
    with memory.transaction(OPERATION, write=True, dry_run=request.dry_run) as txn:
        yield txn


def _refuse(request: Request, flags: Sequence[str], why: str) -> None:
    given = [flag_for(name) for name in flags if getattr(request, name)]
    if given:
        raise UserError(f"{why} Leave out {', '.join(given)}. Nothing was imported.")


def _read_entries(request: Request, track: Track, warn: Callable[[str], None]) -> Parsed:
    if request.lists:
        _refuse(request, _FLAGS_FOR_FILES, "A built-in list is not read from a file.")
        parsed = built_in.read_lists(request.lists)
        if any(request.item_type != entry.item_type for entry in parsed.entries):
            _refuse(request, ["item_type"], "A built-in list has its own type.")
        return parsed
    options = Options(chosen_columns(request.map, warn), request.deck, request.encoding)
    parsed = reading.read_files(track(request.paths, "Reading", "files"), options)
    if request.encoding and not parsed.encodings:
        parsed.warnings.append("--encoding was not used, since none of the files is a text file.")
    return parsed


def chosen_columns(pairs: Iterable[str], warn: Callable[[str], None]) -> dict[str, str]:
    """The column of each field. `expression=3@2` is for the second table only, and is keyed `expression@2`."""
    columns: dict[str, str] = {}
    for pair in pairs:
        name, _, column = pair.partition("=")
        name = name.strip().lower()
        field = _FIELD_BY_SHORT_NAME.get(name, name)
        column = column.strip()
        if field not in FIELDS or not column:
            raise UserError(
                f"--map {quote(pair)} must be FIELD=COLUMN, such as expression=2. Fields: {', '.join(FIELDS)}."
            )
        of_one_table = _COLUMN_OF_ONE_TABLE.fullmatch(column)
        if of_one_table:
            field = f"{field}@{of_one_table['table']}"
            column = of_one_table["column"].strip()
        if field in columns:
            warn(f"--map gives two columns for {field}, and the last is used.")
        columns[field] = column
    return columns


def _stage_entries(
    request: Request, track: Track, parsed: Parsed, overrides: Overrides, memory: Memory, scratch: Path
) -> Saving:
    progress = iter(track(parsed.entries, "Saving", "rows"))
    # One step ahead, since a row is reported as done when the next is asked for.
    next(progress, None)
    tick = partial(next, progress, None)
    staged = staging.stage(memory, parsed, overrides, scratch, tick)

    def save(txn: Txn) -> ImportReport:
        return _with_notes(entries.save_entries(txn, parsed, overrides, staged, tick), request, parsed)

    return save


def _with_notes(report: ImportReport, request: Request, parsed: Parsed) -> ImportReport:
    already_saved = report["updated"] + report["unchanged"]
    if request.status and already_saved:
        report["warnings"].append(_status_warning(request.status, parsed, already_saved))
    return _marked_if_dry(report, request)


def _status_warning(status: str, parsed: Parsed, already_saved: int) -> str:
    rows = f"{already_saved:,} rows named items that were saved already"
    if parsed.is_built_in and status == "mastered":
        return f"{rows}. Any of them in the backlog become mastered, and the others keep their status."
    return f"--status is for new items. {rows}, which keep theirs."


def _save_whole_memory(request: Request, track: Track, txn: Txn) -> ImportReport:
    [path] = request.paths
    try:
        report = whole_memory.load_history(txn, track(jsonl.read(path), "Saving", "rows"))
    except UserError as error:
        raise reading.refusal(path, str(error)) from error
    return _marked_if_dry(report, request)


def _marked_if_dry(report: ImportReport, request: Request) -> ImportReport:
    if request.dry_run:
        report["dry_run"] = True
        report["change_id"] = None
    return report
