"""Other memories on this computer, which the learner may have meant."""

from collections.abc import Iterator
from pathlib import Path

from japanese_learning_mcp import config
from japanese_learning_mcp.cli.clients import configs
from japanese_learning_mcp.invocation import command_line_on


def besides(database: Path) -> dict[Path, str]:
    """Each that exists, with how it is known."""
    places = dict.fromkeys(config.default_database_paths(), "a default place")
    for title, path in configs.registered_databases().items():
        places[path] = f"the one that {title} uses"
    return {path: why for path, why in places.items() if path.exists() and path.resolve() != database.resolve()}


def offers(database: Path, *arguments: str) -> Iterator[str]:
    """For each of them, a line with the command that acts on it instead."""
    for path, why in besides(database).items():
        yield f"There is another memory, {path} ({why}). If you meant it, run: {command_line_on(path, *arguments)}"
