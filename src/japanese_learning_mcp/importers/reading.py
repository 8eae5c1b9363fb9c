"""Telling what a file is by its content, and reading it."""

import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from japanese_learning_mcp.errors import UserError

from . import decoding
from .anki import package, text_export
from .fields.columns import NoWords
from .lists import delimited, word_lists, workbook
from .parsed import MOST_ROWS, MOST_TEXT_BYTES, Line, Options, Parsed, check_row_count, check_unpacked_size

_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "it is an old (.xls) or password-protected Office file. Save it as .xlsx without a password",
    b"%PDF": "it is a PDF. Copy its table into a spreadsheet and import that",
    b"\x1f\x8b": "it is compressed. Unpack it first",
}
_NOT_A_LIST = {".json": "JSON", ".jsonl": "JSON", ".html": "HTML", ".htm": "HTML", ".xml": "XML"}
_PACKAGES = (".apkg", ".colpkg", ".xlsx", ".anki2", ".anki21")
# Cells may hold line breaks, so only a file far past the limit is refused by counting them.
_MOST_LINES = 4 * MOST_ROWS
_TABLES_LISTED = 5
_CONTENTS_SHEETS = ("contents", "目次", "目录", "目錄")


def read_files(paths: Iterable[Path], options: Options) -> Parsed:
    whole = Parsed()
    for path in paths:
        try:
            part = _read_file(path, options)
        except UserError as error:
            raise UserError(f"Cannot import {path}: {error}. Nothing was imported.") from error
        except OSError as error:
            raise UserError(f"Cannot import {path}: {error.strerror or error}. Nothing was imported.") from error
        whole.entries += part.entries
        whole.skipped += part.skipped
        whole.mappings |= part.mappings
        whole.warnings += part.warnings
    return whole


def _read_file(path: Path, options: Options) -> Parsed:
    with path.open("rb") as file:
        head = file.read(16)
    parsed = Parsed()
    if not head:
        raise UserError("it is empty")
    if reason := next((reason for mark, reason in _OTHER_KINDS.items() if head.startswith(mark)), None):
        raise UserError(reason)
    if head.startswith(b"PK\x03\x04"):
        _read_archive(path, options, parsed)
    elif head.startswith(b"SQLite format 3"):
        package.read_bare_collection(path, options, parsed)
    elif path.suffix.lower() in _PACKAGES:
        raise UserError(f"it is not really a {path.suffix} file; it may be damaged or encrypted. Export it again")
    elif kind := _NOT_A_LIST.get(path.suffix.lower()):
        raise UserError(f"it is {kind}, but not an export of this program. Save the list as CSV or .xlsx")
    else:
        _read_text(path, options, parsed)
    if not parsed.entries:
        first = f" (row {parsed.skipped[0]['row']}: {parsed.skipped[0]['reason']})" if parsed.skipped else ""
        raise UserError(
            f"it holds no Japanese words{first}. If it does, name their column with --map expression=COLUMN"
        )
    _check_map_was_used(options, parsed)
    return parsed


def _check_map_was_used(options: Options, parsed: Parsed) -> None:
    for field, column in options.columns.items():
        if not parsed.column_listings:
            raise UserError("it is an export of this program, whose columns are known. Leave out --map")
        if field not in parsed.chosen_fields:
            listings = "; or ".join(parsed.column_listings[:_TABLES_LISTED])
            raise UserError(f"--map {field}={column} names no column. The columns are {listings}")


def _read_archive(path: Path, options: Options, parsed: Parsed) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            names = set(archive.namelist())
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise UserError("it is encrypted. Save it again without a password")
            if names.intersection(package.COLLECTION_NAMES):
                package.read_package(path.name, archive, options, parsed)
            elif "xl/workbook.xml" in names:
                check_unpacked_size(sum(member.file_size for member in archive.infolist()))
                _read_workbook(path, archive, options, parsed)
            else:
                raise UserError("it is a zip file, but neither an Anki package nor an .xlsx workbook")
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise UserError("it is cut short or damaged. Download or export it again") from error


def _read_workbook(path: Path, archive: zipfile.ZipFile, options: Options, parsed: Parsed) -> None:
    _refuse_deck(options)
    sheets = {name: lines for name, lines in workbook.read_sheets(path, archive).items() if lines}
    check_row_count(sum(len(lines) - 1 for lines in sheets.values()))
    for name, lines in sheets.items():
        file = path.name if len(sheets) == 1 else f"{path.name}::{name}"
        is_contents = len(sheets) > 1 and name.lower() in _CONTENTS_SHEETS
        if is_contents or not _read_sheet(file, lines, options, parsed):
            for line in lines:
                parsed.skip(file, line, "its sheet is no list of Japanese words")


def _read_sheet(file: str, lines: list[Line], options: Options, parsed: Parsed) -> bool:
    """Whether it held words. If not, nothing is noted of it."""
    before = len(parsed.skipped)
    try:
        word_lists.read_list(file, lines, options, parsed)
    except NoWords:
        del parsed.skipped[before:]
        return False
    return True


def _read_text(path: Path, options: Options, parsed: Parsed) -> None:
    if path.stat().st_size > MOST_TEXT_BYTES:
        raise UserError("it is larger than 256 MB, which is the limit for a text file. Split it into smaller files")
    data = path.read_bytes()
    if data.count(b"\n") > _MOST_LINES:
        check_row_count(_MOST_LINES)
    text = decoding.decode(data, options.encoding)
    if text_export.is_anki_text(text):
        text_export.read_anki_text(path.name, text, options, parsed)
    else:
        _refuse_deck(options)
        word_lists.read_list(path.name, delimited.read_lines(text), options, parsed)


def _refuse_deck(options: Options) -> None:
    if options.deck:
        raise UserError("--deck picks a deck of an Anki file, and this is a word list")
