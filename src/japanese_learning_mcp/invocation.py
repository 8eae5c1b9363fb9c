"""How the learner runs one of our commands in a terminal, and upgrades this copy."""

import json
import sys
from pathlib import Path

from . import config, shells

PROGRAM = "japanese-learning-mcp"
# The manifest of the Claude Desktop bundle stands beside the environment that uv makes for it.
BUNDLE_MANIFEST = "manifest.json"


def command_line(*arguments: str) -> str:
    """The line to type, such as the one for `command_line("restore", str(path))`.

    It runs this copy of the program, on the database that this process was given, from any folder and with any PATH.
    """
    return _line(arguments, config.chosen_database_path())


def command_line_on(database: Path, *arguments: str) -> str:
    """The same for a command on `database`, which it names whatever the terminal's own variable says."""
    return _line(arguments, database)


def flag_for(argument: str) -> str:
    """`--item-type` for a tool's `item_type`."""
    return "--" + argument.replace("_", "-")


def how_to_upgrade() -> str:
    """A sentence without its full stop. It says which copy is too old, since several may share one memory."""
    if is_bundle():
        return f"Upgrade {PROGRAM} by installing its newer .mcpb file in Claude Desktop"
    return f"Upgrade the {PROGRAM} that is installed in {sys.prefix}"


def is_bundle() -> bool:
    """Whether this copy runs from the bundle for Claude Desktop."""
    return is_bundle_folder(Path(sys.prefix).parent)


def is_bundle_folder(folder: Path) -> bool:
    try:
        manifest = json.loads((folder / BUNDLE_MANIFEST).read_bytes())
    except (OSError, ValueError):
        return False
    return isinstance(manifest, dict) and manifest.get("name") == PROGRAM


def _line(arguments: tuple[str, ...], database: Path | None) -> str:
    # Never the bare name: a server's PATH is not the terminal's, and `uv run` lends its own only for one command.
    words = [str(_interpreter()), *config.COMMAND_ARGUMENTS, *arguments]
    variables = {config.DB_VARIABLE: str(database)} if database else {}
    if sys.platform == "win32":
        return shells.windows_line(words, variables)
    return shells.posix_line(words, variables)


def _interpreter() -> Path:
    # Following a link to the interpreter would leave its virtual environment.
    python = Path(sys.executable).absolute()
    if python.name.lower() == "pythonw.exe":
        # That one prints nothing.
        python = python.with_name("python.exe")
    if is_bundle():
        # Windows shows a packaged app its folders under names that lead nowhere in a terminal.
        return python.parent.resolve() / python.name
    return python
