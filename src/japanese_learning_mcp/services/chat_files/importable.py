"""The files that `import_items` takes, and telling study material from whatever else is in the learner's folders."""

import re
import sqlite3
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers import reading
from japanese_learning_mcp.importers.anki import collection, package, text_header
from japanese_learning_mcp.importers.lists import (
    delimited,
    fences,
    json_tables,
    json_text,
    markdown,
    text_file,
    workbook,
)
from japanese_learning_mcp.importers.parsed import check_unpacked_size

from . import kana_rows
from .guard import Readable

_ANKI_SUFFIXES = (".apkg", ".colpkg", ".anki2", ".anki21")
_SUFFIXES = (*_ANKI_SUFFIXES, ".csv", ".tsv", ".txt", ".xlsx", *reading.JSON_SUFFIXES, *reading.MARKDOWN_SUFFIXES)
_QUICK_TEXT_BYTES = 20_000_000
_QUICK_WORKBOOK_BYTES = 1_500_000


def is_study_material(path: Path) -> bool:
    """Whether it is an Anki collection, or a fifth of its rows hold kana. Like the importer, it goes by content."""
    with path.open("rb") as file:
        head = file.read(len(package.SQLITE_MARK))
    try:
        if head.startswith(reading.ZIP_MARK):
            return _is_study_archive(path)
        if head == package.SQLITE_MARK:
            return _is_collection(path)
        return _is_study_text(path)
    # What cannot be read cannot be vouched for, and the reason might quote the file.
    except (UserError, sqlite3.Error, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        return False


def _is_quick_to_tell(path: Path, size: int) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return size <= _QUICK_WORKBOOK_BYTES
    return suffix in _ANKI_SUFFIXES or size <= _QUICK_TEXT_BYTES


IMPORTABLE = Readable(_SUFFIXES, is_study_material, _is_quick_to_tell)


def _is_study_archive(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        if set(archive.namelist()).intersection(package.COLLECTION_NAMES):
            return True
        check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        sheets = workbook.read_sheets(path, archive)
    return kana_rows.are_enough((line.text for lines in sheets.values() for line in lines), kana_rows.ANY_KANA)


def _is_collection(path: Path) -> bool:
    # Opened as immutable, SQLite takes no lock and writes nothing beside it.
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as conn:
        return {name for (name,) in conn.execute("SELECT name FROM sqlite_master")} >= collection.TABLES


def _is_study_text(path: Path) -> bool:
    """In the encoding that is detected, never the caller's: read as UTF-16, the `B0` of a password is あ."""
    text, encoding = text_file.read_text(path, None)
    if kana_rows.is_run_together(path, encoding):
        return False
    return _has_kana_rows(text, path.suffix.lower(), kana_rows.kana_in(encoding))


def _has_kana_rows(whole: str, suffix: str, kana: re.Pattern[str]) -> bool:
    """The rows are those that the importer would find, or one kana could vouch for many of them."""
    text = fences.unwrapped(whole).in_place
    if json_text.is_json(text) or suffix in reading.JSON_SUFFIXES:
        return kana_rows.are_enough(_records_of(text), kana)
    if text_header.is_anki_text(text):
        text = text_header.split(text).body
    if kana_rows.are_enough(text.splitlines(), kana):
        return True
    if not kana.search(text) or '"' not in text or suffix in reading.MARKDOWN_SUFFIXES or markdown.is_markdown(text):
        return False
    # A quoted cell may hold several lines.
    return kana_rows.are_enough((line.text for line in delimited.read_lines(text)), kana)


def _records_of(text: str) -> list[str]:
    try:
        found = json_tables.find(json_text.parse(text))
    except UserError:
        # A list with a slip in it deserves the importer's message, which says where.
        return re.split("[]}]", text)
    lines = [line for sheet in found.sheets for line in sheet.lines]
    return [line.text for line in [*lines, *found.left_out]]
