"""Getting at the collection in an Anki file. The source is only read, and media is never unpacked."""

import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing
from pathlib import Path

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.files import scratch_folder
from japanese_learning_mcp.importers.parsed import Options, Parsed, check_unpacked_size

from .cards import read_collection
from .collection import Collection

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SQLITE_MARK = b"SQLite format 3"
_ZSTD_COLLECTION = "collection.anki21b"
# Newest first: a new package also holds a decoy under the oldest name, with one note that says to update Anki.
COLLECTION_NAMES = (_ZSTD_COLLECTION, "collection.anki21", "collection.anki2")


def read_package(file: str, archive: zipfile.ZipFile, options: Options, parsed: Parsed) -> None:
    """Read an .apkg or .colpkg, which must hold one of `COLLECTION_NAMES`."""
    member = archive.getinfo(next(name for name in COLLECTION_NAMES if name in archive.namelist()))
    check_unpacked_size(member.file_size)
    with scratch_folder() as folder:
        copy = folder / "collection"
        try:
            _unpack(archive, member, copy)
        except zstd.ZstdError as error:
            raise UserError("the collection inside it is damaged. Export it from Anki again") from error
        _read_copy(file, copy, options, parsed)


def read_bare_collection(path: Path, options: Options, parsed: Parsed) -> None:
    """It is read from a copy, since SQLite would write beside the original and Anki may have it open."""
    check_unpacked_size(path.stat().st_size)
    with scratch_folder() as folder:
        copy = folder / "collection"
        shutil.copyfile(path, copy)
        log = path.with_name(path.name + "-wal")
        if log.exists():
            shutil.copyfile(log, folder / "collection-wal")
        _read_copy(path.name, copy, options, parsed)


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> None:
    with archive.open(member) as packed, target.open("wb") as unpacked:
        stream = zstd.ZstdFile(packed) if member.filename == _ZSTD_COLLECTION else packed
        while chunk := stream.read(1 << 20):
            if not unpacked.tell():
                _check_header(chunk)
            # A zstd frame need not say how large it is, so it is measured as it comes.
            check_unpacked_size(unpacked.tell() + len(chunk))
            unpacked.write(chunk)


def _check_header(start: bytes) -> None:
    if not start.startswith(SQLITE_MARK):
        raise UserError("the collection inside it is damaged or encrypted")
    page_size = int.from_bytes(start[16:18])
    page_count = int.from_bytes(start[28:32])
    check_unpacked_size(page_size * page_count)


def _read_copy(file: str, copy: Path, options: Options, parsed: Parsed) -> None:
    try:
        with closing(sqlite3.connect(copy)) as conn:
            read_collection(file, Collection(conn), options, parsed)
    # A damaged database can put a value of any type in any column.
    except (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise UserError(f"the Anki collection is damaged ({error}). Export it from Anki again") from error
