"""`import FILE...` and `import --list NAME...`"""

import argparse
import glob
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from japanese_learning_mcp import config
from japanese_learning_mcp.cli.output import add_json_flag, report, warn
from japanese_learning_mcp.errors import UserError, clip, quote
from japanese_learning_mcp.importers import built_in
from japanese_learning_mcp.importers.fields.columns import FIELDS
from japanese_learning_mcp.importers.reading import OFFICE_LOCK_PREFIX
from japanese_learning_mcp.invocation import command_line
from japanese_learning_mcp.models.command_results import Conflict, ImportReport, SampleItem, Skipped
from japanese_learning_mcp.models.terms import ITEM_TYPES, LEVELS, STATUSES
from japanese_learning_mcp.services.transfer import importing, preview

T = TypeVar("T")
_LISTED = 10
_SAMPLE_WIDTH = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help=".apkg, .colpkg, .anki2, .txt, .csv, .tsv, .xlsx, .json, .md or .jsonl"
    )
    parser.add_argument(
        "--list",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME",
        help="built-in lists instead of files: hiragana, katakana, and n5-words, n5-kanji, n5-grammar up to n1",
    )
    parser.add_argument("--dry-run", action="store_true", help="report what would happen, and save nothing")
    parser.add_argument(
        "--map",
        action="append",
        default=[],
        metavar="FIELD=COLUMN",
        help="read a field from a column, given by name or by number from 1, or from none; @N after it means table N "
        f"only; repeatable. Fields: {', '.join(FIELDS)}",
    )
    parser.add_argument("--status", type=str.lower, choices=STATUSES, help="the status of new items")
    parser.add_argument("--item-type", type=str.lower, choices=ITEM_TYPES, help="the type of every row")
    parser.add_argument("--jlpt-level", type=str.upper, choices=LEVELS[:-1], help="the level of every row")
    parser.add_argument("--tag", action="append", default=[], help="add this tag to every row; repeatable")
    parser.add_argument("--deck", help="only this Anki deck and its subdecks")
    parser.add_argument("--encoding", help="the encoding of a text file, if it is guessed wrong")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    if not arguments.files and not arguments.list:
        raise UserError(f"Name a FILE to import, or a built-in list with --list: {', '.join(built_in.NAMES)}.")
    request = importing.Request(
        paths=_paths(arguments.files),
        lists=arguments.list,
        dry_run=arguments.dry_run,
        map=arguments.map,
        status=arguments.status,
        item_type=arguments.item_type,
        jlpt_level=arguments.jlpt_level,
        tag=arguments.tag,
        deck=arguments.deck,
        encoding=arguments.encoding,
    )
    prepare = importing.read(request, _with_progress, warn)
    with importing.prepared(config.database_path(), request, prepare) as (memory, save):
        with importing.transaction(memory, request) as txn:
            result = save(txn)
        lost = memory.loss_warning()
    if lost:
        result["warnings"].insert(0, lost)
    report(arguments, result, _summary(result))


def _paths(names: list[str]) -> list[Path]:
    """Windows shells pass `*.csv` on as it is. A name that matches nothing is kept, to be refused by name."""
    paths = []
    for name in names:
        path = config.absolute_path(name)
        if path.exists():
            paths.append(path)
        else:
            paths += _matching(path) or [path]
    return paths


def _matching(pattern: Path) -> list[Path]:
    """Brackets are common in names, as in `[日语]N1`, so they are a set of characters only if nothing has them."""
    folder = next((parent for parent in pattern.parents if parent.is_dir()), None)
    if folder is None:
        return []
    rest = str(pattern.relative_to(folder))
    names = glob.glob(rest.replace("[", "[[]"), root_dir=folder)  # noqa: PTH207
    if not names:
        names = glob.glob(rest, root_dir=folder)  # noqa: PTH207
    paths = [folder / name for name in sorted(names)]
    return [path for path in paths if not path.name.startswith(OFFICE_LOCK_PREFIX)]


def _with_progress(things: Iterable[T], doing: str, unit: str) -> Iterable[T]:
    return tqdm(things, desc=doing, unit=f" {unit}", leave=False, disable=None)


def _summary(result: ImportReport) -> Iterator[str]:
    opening = "Dry run, nothing saved" if result.get("dry_run") else "Imported"
    yield (
        f"{opening}: {result['created']:,} created, {result['updated']:,} updated, "
        f"{result['unchanged']:,} unchanged, {len(result['skipped']):,} skipped; {result['reviews']:,} reviews."
    )
    if result.get("encoding"):
        yield f"  Read as {result['encoding']}."
    for table, columns in result.get("mapping_by_table", {}).items():
        pairs = ", ".join(f"{field}={column}" for field, column in columns.items())
        yield f"  {table}: {pairs}"
    if result.get("dry_run"):
        yield from preview.column_lines(result.get("columns", []))
    if result.get("sample"):
        yield "Sample:"
        yield from map(_sample_line, result["sample"])
    yield from _section("Skipped", [_skipped_line(row) for row in result["skipped"]])
    yield from _section("Conflicts", [_conflict_line(conflict) for conflict in result["conflicts"]])
    yield from _section("Notes", result["warnings"])
    yield from _section("Doubts, which would stop the import", result.get("doubts", []))
    yield f"Due now: {result['due_count']:,}."
    advice = result.get("advice")
    if advice:
        yield advice
    change_id = result.get("change_id")
    if change_id:
        yield f"To take it all back: {command_line('undo', change_id)}"


def _sample_line(item: SampleItem) -> str:
    parts = [f"{item['expression']} ({item['item_type']})"]
    for field, value in item.items():
        if field not in ("expression", "item_type"):
            parts.append(f"{field}: {clip(str(value), _SAMPLE_WIDTH)}")
    return "  " + " ".join(" | ".join(parts).split())


def _skipped_line(row: Skipped) -> str:
    return f"{row['file']}, row {row['row']}: {row['reason']} ({row['text']})"


def _conflict_line(conflict: Conflict) -> str:
    return (
        f"{conflict['file']}, row {conflict['row']}: {conflict['expression']} keeps {conflict['field']} "
        f"{quote(conflict['stored'])}, not {quote(conflict['incoming'])}"
    )


def _section(heading: str, lines: list[str]) -> Iterator[str]:
    if not lines:
        return
    yield f"{heading} ({len(lines):,}):"
    for line in lines[:_LISTED]:
        yield f"  {line}"
    if len(lines) > _LISTED:
        yield "  ... --json lists them all."
