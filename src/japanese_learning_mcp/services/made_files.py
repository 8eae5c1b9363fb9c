"""`files/made/`, where tools write. A file is known as ours by its name, and no other is served or deleted."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp import config
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.files import PARTIAL_SUFFIX, make_folder

KEPT = 30
URI_PREFIX = "japanese://files/"
MEDIA_TYPES = {
    ".html": "text/html",
    ".pdf": "application/pdf",
    ".txt": "text/plain",
    ".csv": "text/csv",
    ".md": "text/markdown",
    ".jsonl": "application/jsonl",
}
_MOST_BYTES_SENT = 50_000_000
_KINDS = "dashboard|worksheet|anki|csv|markdown|jsonl"
_SUFFIXES = "|".join(map(re.escape, MEDIA_TYPES))
# The number gives the order whatever the clock says. The last part keeps two servers, and old links, apart.
_NAME = re.compile(rf"(?:{_KINDS})-\d{{4}}-\d\d-\d\d-(?P<number>\d+)-[0-9a-f]{{6}}(?:{_SUFFIXES})", re.ASCII)
_DRAFT = re.compile(rf"\.{_NAME.pattern}\.[0-9a-f]+{re.escape(PARTIAL_SUFFIX)}", re.ASCII)


class Cleared(NamedTuple):
    deleted: list[Path]
    # Those that could not be deleted, or the folder if it could not be read.
    left: list[Path]


def folder_of(database: Path) -> Path:
    return config.files_folder(database) / "made"


def new_path(database: Path, kind: str, day: str, suffix: str) -> Path:
    """A name that comes after all those in the folder, which is made if need be."""
    make_folder(config.files_folder(database))
    number = 1 + max(map(_number_of, _named(database, _NAME)), default=0)
    return folder_of(database) / f"{kind}-{day}-{number}-{os.urandom(3).hex()}{suffix}"


def prune(database: Path) -> None:
    """Delete all but the latest. One that another program holds open goes next time."""
    for path in sorted(_named(database, _NAME), key=_number_of)[:-KEPT]:
        with suppress(OSError):
            path.unlink()


def delete_all(database: Path) -> Cleared:
    """With the unfinished ones that a killed server left."""
    try:
        paths = [*_named(database, _NAME), *_named(database, _DRAFT)]
    except OSError:
        return Cleared([], [folder_of(database)])
    cleared = Cleared([], [])
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError:
            cleared.left.append(path)
        else:
            cleared.deleted.append(path)
    return cleared


def read(database: Path, name: str) -> bytes:
    """The name is only compared with those in the folder, so it cannot lead anywhere else."""
    for path in _named(database, _NAME):
        if path.name != name:
            continue
        if path.stat().st_size > _MOST_BYTES_SENT:
            raise UserError(f"A file of more than {_MOST_BYTES_SENT // 1_000_000} MB is not sent. It is at {path}.")
        return path.read_bytes()
    raise UserError(f"There is no such file. Only the latest {KEPT} are kept; make_file makes it again.")


def _named(database: Path, pattern: re.Pattern[str]) -> list[Path]:
    folder = folder_of(database)
    if not folder.is_dir():
        return []
    paths = [path for path in sorted(folder.iterdir()) if pattern.fullmatch(path.name)]
    return [path for path in paths if path.is_file() and not path.is_symlink()]


def _number_of(path: Path) -> int:
    name = _NAME.fullmatch(path.name)
    assert name, "only the names of made files are read"
    return int(name["number"])
