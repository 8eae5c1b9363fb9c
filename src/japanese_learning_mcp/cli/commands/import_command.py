"""`import FILE...`"""

import argparse
import glob
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from japanese_learning_mcp import config
from japanese_learning_mcp.cli.output import add_json_flag, report
from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.files import scratch_folder
from japanese_learning_mcp.importers import jsonl, reading
from japanese_learning_mcp.importers.fields.columns import FIELDS
from japanese_learning_mcp.importers.parsed import Options
from japanese_learning_mcp.models.arguments import UpdateItems
from japanese_learning_mcp.models.terms import ITEM_TYPES, LEVELS, STATUSES
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.transfer import entries, whole_memory
from japanese_learning_mcp.store.txn import Txn

T = TypeVar("T")
_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help=".apkg, .colpkg, .anki2, .txt, .csv, .tsv, .xlsx or .jsonl"
    )
    parser.add_argument("--dry-run", action="store_true", help="report what would happen, and save nothing")
    parser.add_argument(
        "--map",
        action="append",
        default=[],
        metavar="FIELD=COLUMN",
        help=f"read a field from a column, given by name or by number from 1; repeatable. Fields: {', '.join(FIELDS)}",
    )
    parser.add_argument("--status", type=str.lower, choices=STATUSES, help="the status of new items")
    parser.add_argument("--item-type", type=str.lower, choices=ITEM_TYPES, help="the type of every row")
    parser.add_argument("--jlpt-level", type=str.upper, choices=LEVELS[:-1], help="the level of every row")
    parser.add_argument("--tag", action="append", default=[], help="add this tag to every row; repeatable")
    parser.add_argument("--deck", help="only this Anki deck and its subdecks")
    parser.add_argument("--encoding", help="the encoding of a text file, if it is guessed wrong")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    paths = [path for name in arguments.files for path in _expanded(name)]
    # Files are read before the write lock is taken, so that running servers are held up only for the saving.
    save = _full_export(paths) if any(map(jsonl.is_export, paths)) else _lists_and_decks(paths, arguments)
    with _database(arguments.dry_run) as database, Memory(database) as memory:
        if not arguments.dry_run:
            memory.back_up_before("import")
        with memory.transaction("import", write=True, dry_run=arguments.dry_run) as txn:
            result = save(txn)
    if arguments.dry_run:
        result |= {"dry_run": True, "change_id": None}
    report(arguments, result, _summary(result))


@contextmanager
def _database(dry_run: bool) -> Iterator[Path]:
    """A dry run does not even create the file."""
    if dry_run and not config.database_path().exists():
        with scratch_folder() as folder:
            yield folder / config.DB_FILE_NAME
    else:
        yield config.database_path()


def _expanded(name: str) -> list[Path]:
    """Windows shells pass `*.csv` on as it is."""
    path = config.absolute_path(name)
    return [path] if path.exists() else [Path(found) for found in sorted(glob.glob(str(path)))] or [path]  # noqa: PTH207


def _lists_and_decks(paths: list[Path], arguments: argparse.Namespace) -> Callable[[Txn], dict[str, Any]]:
    tags = tuple(UpdateItems.parse({"add_tags": arguments.tag}).add_tags or ())
    overrides = entries.Overrides(arguments.status, arguments.item_type, arguments.jlpt_level, tags)
    options = Options(dict(map(_field_and_column, arguments.map)), arguments.deck, arguments.encoding)
    parsed = reading.read_files(_with_progress(paths, "Reading", "files"), options)
    return lambda txn: entries.save_entries(txn, parsed, _with_progress(parsed.entries, "Saving", "rows"), overrides)


def _full_export(paths: list[Path]) -> Callable[[Txn], dict[str, Any]]:
    if len(paths) > 1:
        raise UserError("A .jsonl export holds a whole memory, so import it on its own.")

    def load(txn: Txn) -> dict[str, Any]:
        try:
            return whole_memory.load_history(txn, _with_progress(jsonl.read(paths[0]), "Saving", "rows"))
        except UserError as error:
            raise UserError(f"Cannot import {paths[0]}: {error}. Nothing was imported.") from error

    return load


def _with_progress(things: Iterable[T], doing: str, unit: str) -> Iterable[T]:
    return tqdm(things, desc=doing, unit=f" {unit}", leave=False, disable=None)


def _field_and_column(pair: str) -> tuple[str, str]:
    field, _, column = (part.strip() for part in pair.partition("="))
    field = {"word": "expression", "level": "jlpt_level"}.get(field.lower(), field.lower())
    if field not in FIELDS or not column:
        raise UserError(f"--map {quote(pair)} must be FIELD=COLUMN, such as expression=2. Fields: {', '.join(FIELDS)}.")
    return field, column


def _summary(result: dict[str, Any]) -> Iterator[str]:
    counts = ", ".join(f"{result[name]:,} {name}" for name in ("created", "updated", "unchanged"))
    opening = "Dry run, nothing saved" if result.get("dry_run") else "Imported"
    yield f"{opening}: {counts}, {len(result['skipped']):,} skipped; {result['reviews']:,} reviews."
    for table, columns in result.get("mapping_by_table", {}).items():
        yield f"  {table}: " + ", ".join(f"{field}={column}" for field, column in columns.items())
    yield from _some(
        "Skipped", [f"{s['file']}, row {s['row']}: {s['reason']} ({s['text']})" for s in result["skipped"]]
    )
    conflicts = [
        f"{c['file']}, row {c['row']}: {c['expression']} keeps {c['field']} {quote(c['stored'])}, not {quote(c['incoming'])}"
        for c in result["conflicts"]
    ]
    yield from _some("Conflicts", conflicts)
    yield from _some("Notes", result["warnings"])
    yield f"Due now: {result['due_count']:,}."
    if result.get("advice"):
        yield result["advice"]
    if result.get("change_id"):
        yield f"To take it all back: japanese-learning-mcp undo {result['change_id']}"


def _some(heading: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield f"{heading} ({len(lines):,}):"
        yield from (f"  {line}" for line in lines[:_LISTED])
    if len(lines) > _LISTED:
        yield "  ... --json lists them all."
