"""Where a command may write."""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from japanese_learning_mcp.config import absolute_path
from japanese_learning_mcp.db import lineage
from japanese_learning_mcp.errors import UserError

_SQLITE_HEADER = b"SQLite format 3\0"


def names_a_folder(text: str) -> bool:
    """Whether it is a folder already, or ends in a slash and so asks for one."""
    return text.endswith(("/", os.sep)) or absolute_path(text).is_dir()


def output_path(text: str, database: Path) -> Path:
    """Where a command may write. A slip of the keyboard must not replace a database, ours or another program's."""
    path = _file_path(text, database)
    if _is_database(path):
        raise UserError(f"{path} is a database, such as a backup, and is not replaced. Give -o another name.")
    return path


def backup_path(text: str, database: Path, conn: sqlite3.Connection) -> Path:
    """Like `output_path`, but an earlier backup may be renewed if the new one holds all of it."""
    path = _file_path(text, database)
    if _is_database(path):
        earlier = lineage.read_copy(path)
        if not (earlier and lineage.holds_all_of(conn, earlier)):
            raise UserError(f"{path} is a database with contents that this memory lacks. Give -o another name.")
    return path


def _file_path(text: str, database: Path) -> Path:
    path = absolute_path(text)
    if names_a_folder(text):
        raise UserError(f"{path} is a folder. Give -o a file name.")
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not an ordinary file. Give -o a file name.")
    if path.resolve() == database.resolve() or (path.exists() and database.exists() and path.samefile(database)):
        raise UserError(f"{path} is the live database. Give -o another name.")
    return path


def _is_database(path: Path) -> bool:
    # One that another program holds open cannot be replaced either, and that error says more.
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    return False
