"""Taking our entry out of a client. The memory is never opened."""

from pathlib import Path

from japanese_learning_mcp import config

from . import places
from .catalog import ENTRY_NAME, Client, LinkClient, YamlClient
from .configs import ConfigFile, readable_file, unused_files
from .outcome import Outcome


def remove(client: Client) -> Outcome:
    """Edit the client's file, or else say what the learner has to do."""
    if isinstance(client, LinkClient):
        return _by_hand(client, f"{client.title} keeps its own list of servers. {client.removal}")
    if isinstance(client, YamlClient):
        outcome = _by_hand(client, f"Open {places.config_path(client.name)}\n{client.removal}")
        outcome.result["path"] = str(places.config_path(client.name))
        return outcome
    return _from_files(client)


def _by_hand(client: Client, steps: str) -> Outcome:
    database = _database(readable_file(client.name))
    result = {"client": client.name, "action": "shown", "steps": steps, "database": str(database)}
    return Outcome(result, ["Nothing was changed: you need to take the server out yourself.", steps, _kept(database)])


def _from_files(client: Client) -> Outcome:
    in_use = ConfigFile(client.name)
    # An entry left in a hidden file would come back when the file that hides it goes.
    holders = [file for file in [in_use, *unused_files(client.name)] if ENTRY_NAME in file.servers]
    if not holders:
        database = config.database_path()
        result = {"client": client.name, "action": "unchanged", "path": str(in_use.path), "database": str(database)}
        return Outcome(result, [f"{client.title} has no {ENTRY_NAME} entry in {in_use.path}", _kept(database)])
    database = _database(holders[0])
    result = {"client": client.name, "action": "removed", "path": str(holders[0].path), "database": str(database)}
    lines = []
    for file in holders:
        copy = file.rewrite(file.without_entry())
        result.setdefault("backup", str(copy))
        lines += [f"Removed from {client.title} in {file.path}", f"The earlier file is kept as {copy}"]
    return Outcome(result, [*lines, f"Quit {client.title} completely, and start it again.", _kept(database)])


def _database(file: ConfigFile | None) -> Path:
    return (file and file.database) or config.database_path()


def _kept(database: Path) -> str:
    if database.exists():
        return f"Your memory stays in {database}"
    return f"No memory was deleted. There is none at {database}"
