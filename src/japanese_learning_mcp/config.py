"""Settings that come from the environment."""

import os
from pathlib import Path

from .errors import UserError, quote

SERVER_NAME = "japanese-learning-memory"
DB_VARIABLE = "JAPANESE_LEARNING_MCP_DB"
TOOLS_VARIABLE = "JAPANESE_LEARNING_MCP_TOOLS"
BROWSER_VARIABLE = "JAPANESE_LEARNING_MCP_BROWSER"
FOLDERS_VARIABLE = "JAPANESE_LEARNING_MCP_FOLDERS"
# -P keeps the working folder off the import path: clients start servers inside projects that may have their own mcp.py.
SERVER_ARGUMENTS = ["-P", "-m", "japanese_learning_mcp.server"]
COMMAND_ARGUMENTS = ["-P", "-m", "japanese_learning_mcp"]
DB_FILE_NAME = "japanese_learning.db"


def database_path() -> Path:
    """The memory to use: the chosen one, or else the default."""
    return chosen_database_path() or default_database_paths()[0]


def chosen_database_path() -> Path | None:
    """The one that the environment names, if it does."""
    # `set NAME="a path"` on Windows keeps the quotes in the value.
    chosen = os.environ.get(DB_VARIABLE, "").strip().strip('"')
    return absolute_path(chosen) if chosen else None


def default_database_paths() -> list[Path]:
    """The default for this installation first, then the other place where one may have been left."""
    in_home = absolute_path("~") / ".japanese-learning-mcp" / DB_FILE_NAME
    source = Path(__file__).resolve().parents[1]
    if source.name == "src" and (source.parent / "pyproject.toml").is_file():
        return [source.parent / "data" / DB_FILE_NAME, in_home]
    return [in_home]


def files_folder(database: Path) -> Path:
    """The one folder that tools may always read, and below which they write."""
    return database.parent / "files"


def chosen_folders() -> list[Path] | None:
    """The folders that the environment opens to tools, if it names any. They are separated like PATH."""
    chosen = os.environ.get(FOLDERS_VARIABLE, "").strip()
    if not chosen:
        return None
    names = [name.strip().strip('"') for name in chosen.split(os.pathsep)]
    # In PATH an empty entry is the working folder, which nobody means to open.
    return [absolute_path(name) for name in names if name]


def absolute_path(text: str) -> Path:
    """A path as a person typed it, with `~` expanded. Links are not followed."""
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:
        raise UserError(f"The home folder in {quote(text)} cannot be found. Give the full path.") from None


def offers_all_tools() -> bool:
    """Whether the environment asks for the tutor tools beside the core ones."""
    choice = os.environ.get(TOOLS_VARIABLE, "").strip().lower()
    if choice not in ("", "core", "all"):
        raise UserError(f"{TOOLS_VARIABLE} is {quote(choice)}. Set it to all or core, or leave it unset.")
    return choice == "all"
