"""Where a command may write."""

import os
from pathlib import Path

from japanese_learning_mcp.config import absolute_path
from japanese_learning_mcp.errors import UserError


def names_a_folder(text: str) -> bool:
    """Whether it is a folder already, or ends in a slash and so asks for one."""
    return text.endswith(("/", os.sep)) or absolute_path(text).is_dir()


def output_path(text: str, database: Path) -> Path:
    """Where a command may write. A slip of the keyboard must not replace a database."""
    path = absolute_path(text)
    if names_a_folder(text):
        raise UserError(f"{path} is a folder. Give -o a file name.")
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not an ordinary file. Give -o a file name.")
    if path.resolve() == database.resolve() or (path.exists() and database.exists() and path.samefile(database)):
        raise UserError(f"{path} is the live database. Give -o another name.")
    return path
