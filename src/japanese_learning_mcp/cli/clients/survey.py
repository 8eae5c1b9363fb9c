"""The clients on this computer, and which of them have our entry. Nothing is written."""

import shutil
from typing import Literal, NamedTuple

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.invocation import command_line

from . import places, yaml_text
from .catalog import CLIENTS, Client, LinkClient, YamlClient
from .configs import ConfigFile
from .outcome import Outcome

State = Literal["set_up", "extension", "not_set_up", "broken", "unknown", "unreadable"]

_WORDING: dict[State, str] = {
    "set_up": "set up",
    "extension": "set up by the extension, so it needs no command",
    "not_set_up": "not set up",
    "broken": "set up, but the program that its entry starts is missing; set it up again",
    "unknown": "only its own settings show whether it is set up",
    "unreadable": "its settings cannot be read",
}


class Finding(NamedTuple):
    state: State
    database: str | None = None
    problem: str | None = None


def survey() -> Outcome:
    """List each client that is found, with the command that sets it up."""
    rows = []
    lines = []
    for client in CLIENTS.values():
        finding = _examine(client)
        if finding is None:
            continue
        command = command_line("setup", client.name)
        known = {name: value for name, value in finding._asdict().items() if value}
        rows.append({"client": client.name, "title": client.title, **known, "command": command})
        lines.append(f"{client.title}: {_WORDING[finding.state]}")
        if finding.problem:
            lines.append(f"  {finding.problem}")
        if finding.state != "extension":
            lines.append(f"  {command}")
    if rows:
        lines = ["Found on this computer, each with the command that sets it up:", "", *lines, ""]
    else:
        lines = ["No chat client was found on this computer. One is found once it has been started."]
    lines.append(f"To set up any client, run: {command_line('setup', 'CLIENT')}")
    lines.append(f"CLIENT is one of {', '.join(CLIENTS)}.")
    return Outcome({"clients": rows, "names": list(CLIENTS)}, lines)


def _examine(client: Client) -> Finding | None:
    try:
        return _finding(client) if places.is_found(client.name) else None
    except UserError as error:
        return Finding("unreadable", problem=str(error))
    except OSError as error:
        return Finding("unreadable", problem=f"{error.filename} cannot be read: {error.strerror}.")


def _finding(client: Client) -> Finding:
    if not places.has_file(client.name):
        return Finding("unknown")
    if isinstance(client, YamlClient):
        is_there = yaml_text.holds_entry(client, places.config_path(client.name))
        return Finding("set_up" if is_there else "not_set_up")
    file = ConfigFile(client.name)
    if isinstance(client, LinkClient) and not file.path.exists():
        # Its makers do not promise where the file is.
        return Finding("unknown")
    if not file.entry:
        return Finding("extension" if places.has_our_extension(client.name) else "not_set_up")
    database = str(file.database) if file.database else None
    if "url" in file.entry or shutil.which(str(file.entry.get("command") or "")):
        return Finding("set_up", database)
    return Finding("broken", database)
