"""Giving a client our entry: in its file, by a link, or as YAML to paste."""

import json
import sys
import webbrowser
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from japanese_learning_mcp import config
from japanese_learning_mcp.services.memory import Memory

from . import advice, links, places, yaml_text
from .catalog import ENTRY_NAME, Client, FileClient, LinkClient, YamlClient
from .configs import ConfigFile, Entry, readable_file
from .outcome import Outcome


class Choices(NamedTuple):
    core: bool
    only_print: bool


def add(client: Client, choices: Choices) -> Outcome:
    """With `only_print`, nothing is written or opened."""
    if isinstance(client, LinkClient):
        return _by_link(client, choices)
    if isinstance(client, YamlClient):
        return _as_yaml(client, choices)
    assert isinstance(client, FileClient)
    return _in_file(client, choices)


def _in_file(client: FileClient, choices: Choices) -> Outcome:
    file = ConfigFile(client.name, "" if choices.only_print else None)
    database = _database(file)
    entry = _entry({**client.extra, **file.entry}, database, choices)
    warnings = list(advice.file_warnings(client, file, entry))
    if not choices.only_print:
        warnings.extend(advice.hidden_servers(client, file))
    result = _result(client, entry, warnings) | {"path": str(file.path)}
    if choices.only_print:
        # Only Codex has a warning here, and its file takes comments.
        comments = [f"# {warning}" for warning in warnings]
        return Outcome(result, [file.with_entry(entry).rstrip(), *comments])
    _prepare(database)
    if entry == file.entry:
        result["action"] = "unchanged"
        return Outcome(result, [f"{client.title} is set up already, in {file.path}", *warnings])
    copy = file.rewrite(file.with_entry(entry))
    result["action"] = "updated" if file.entry else "created"
    lines = [f"Registered with {client.title} in {file.path}"]
    if copy:
        result["backup"] = str(copy)
        lines.append(f"The earlier file is kept as {copy}")
    lines.append(f"Quit {client.title} completely, start it again, and {advice.FIRST_WORDS}")
    return Outcome(result, [*lines, *advice.closing(client, entry, database), *warnings])


def _by_link(client: LinkClient, choices: Choices) -> Outcome:
    file = readable_file(client.name)
    database = _database(file)
    entry = _entry(file.entry if file else {}, database, choices)
    entry["command"] = links.command_for(client.name, _python())
    obstacle = links.obstacle(client.name, entry)
    if not choices.only_print:
        _prepare(database)
    if obstacle:
        result = _result(client, entry, [obstacle]) | {"action": "shown"}
        lines = [obstacle, f"So no link was made. Instead, {client.by_hand}:"]
    else:
        offer = _offer_link(client, entry, choices)
        result = _result(client, entry, []) | offer.result
        lines = [*offer.lines, f"If the link does nothing, {client.by_hand}:"]
    result["paste"] = json.dumps({client.root_key: {ENTRY_NAME: entry}}, indent=2)
    lines += ["", result["paste"], "", f"Then {advice.FIRST_WORDS}"]
    return Outcome(result, [*lines, *advice.closing(client, entry, database)])


def _offer_link(client: LinkClient, entry: Entry, choices: Choices) -> Outcome:
    """The link is always shown too, since a system may say that it opened one that no program took."""
    link, *others = links.install_links(client.name, entry)
    result = {"action": "shown", "link": link}
    lines = []
    if not places.is_found(client.name):
        result["warning"] = f"{client.title} was not found on this computer. The link works only once it is installed."
        lines.append(result["warning"])
    if choices.only_print:
        lines.append(f"To add the server to {client.title}, paste this link into a browser's address bar:")
    elif webbrowser.open(link):
        result["action"] = "opened"
        lines.append(f"{client.title} was asked to add the server, by this link:")
    else:
        lines.append(f"{client.title} could not be opened from here. Paste this link into a browser's address bar:")
    lines += ["", link, ""]
    for other in others:
        result["other_link"] = other
        edition = "Chinese" if other.startswith("trae-cn:") else "international"
        lines += [f"For the {edition} edition, use this one instead:", "", other, ""]
    return Outcome(result, [*lines, client.after_link])


def _as_yaml(client: YamlClient, choices: Choices) -> Outcome:
    database = config.database_path()
    entry = _entry({}, database, choices)
    path = places.config_path(client.name)
    block = yaml_text.block(client.name, entry)
    if not choices.only_print:
        _prepare(database)
    opening = [
        f"Add this to the end of {path}",
        f"Make that file if it is missing, and take out any earlier {ENTRY_NAME} entry.",
        client.pasting,
    ]
    closing = [f"Then start {client.title} again, and {advice.FIRST_WORDS}", *advice.closing(client, entry, database)]
    result = _result(client, entry, []) | {"action": "shown", "path": str(path), "paste": block}
    return Outcome(result, [*yaml_text.comments(opening), "", block, "", *yaml_text.comments(closing)])


def _database(file: ConfigFile | None) -> Path:
    """Setting up again from another installation must not move the learner to an empty memory."""
    return config.chosen_database_path() or (file and file.database) or config.database_path()


def _entry(earlier: Mapping[str, Any], database: Path, choices: Choices) -> Entry:
    """What the learner added to an earlier entry stays."""
    environment = {**earlier.get("env", {}), config.DB_VARIABLE: str(database), config.TOOLS_VARIABLE: "all"}
    if choices.core:
        del environment[config.TOOLS_VARIABLE]
    return {**earlier, "command": str(_python()), "args": config.SERVER_ARGUMENTS, "env": environment}


def _python() -> Path:
    # Not resolved: following the link would leave its virtual environment.
    return Path(sys.executable).absolute()


def _prepare(database: Path) -> None:
    """A memory that cannot be opened fails here, where the learner sees why."""
    with Memory(database) as memory:
        memory.open()


def _result(client: Client, entry: Entry, warnings: list[str]) -> dict[str, Any]:
    return {
        "client": client.name,
        "database": entry["env"][config.DB_VARIABLE],
        "entry": entry,
        "instructions": advice.routine(client, entry),
        "warning": " ".join(warnings) or None,
    }
