"""What the learner is told after an entry is made."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from japanese_learning_mcp import config
from japanese_learning_mcp.invocation import command_line, is_bundle

from .catalog import ENTRY_NAME, Client
from .configs import ConfigFile, Entry, unused_files
from .places import has_our_extension

FIRST_WORDS = "say: I want to learn Japanese. Set me up."
_ROUTINE = "When we study Japanese, begin with get_briefing and end with record_session."
_CORE_ROUTINE = (
    "When we study Japanese, begin with get_due_reviews. "
    "Save words with upsert_item, my slips with record_mistake, and graded answers with submit_review."
)


def routine(client: Client, entry: Entry) -> str | None:
    """What stands in for the server's instructions where they may be lost. It names only tools that are on offer."""
    if not client.own_instructions:
        return None
    return _ROUTINE if config.TOOLS_VARIABLE in entry["env"] else _CORE_ROUTINE


def closing(client: Client, entry: Entry, database: Path) -> Iterator[str]:
    """The last lines, for a client of any kind."""
    to_paste = routine(client, entry)
    if to_paste:
        yield f"So that the tutor uses its memory unasked, add this line to {client.own_instructions}:"
        yield f"  {to_paste}"
    yield f"Your memory is {database}"
    if "archive-v0" in Path(sys.executable).parts:
        yield "This copy runs from uv's cache, which may be cleared. Install it for good, and run setup again."
    if is_bundle():
        yield "This copy belongs to Claude Desktop's extension, and goes with it. Run setup again after an update."
    if has_our_extension(client.name):
        undo = command_line("setup", client.name, "--remove")
        yield f"The extension needs no entry, so each tool will now appear twice. To undo that, run: {undo}"
    if database.resolve() != config.database_path().resolve():
        yield f"The other commands use {config.database_path()} unless {config.DB_VARIABLE} names this one."


def file_warnings(client: Client, file: ConfigFile, entry: Entry) -> Iterator[str]:
    """What may go wrong with this entry in this file."""
    if client.name == "codex" and entry["required"]:
        yield "Codex will not start without this server, so remove it before you move or delete this installation."
        yield f"To do so, run: {command_line('setup', 'codex', '--remove')}"
        yield f"Once the installation is gone, run: codex mcp remove {ENTRY_NAME}"
        yield f"Or delete the [mcp_servers.{ENTRY_NAME}] table and its env table from {file.path}"
    if client.name == "kimi" and not _is_plain_json(file.text):
        yield f"Kimi Code cannot read {file.path} while it has comments, trailing commas or a byte order mark."
        yield 'Take those out, and save it as "UTF-8", not "UTF-8 with BOM".'


def hidden_servers(client: Client, file: ConfigFile) -> Iterator[str]:
    """The learner's servers that stand only in a file which the client does not read."""
    for unused in unused_files(client.name):
        hidden = [name for name in unused.servers if name not in (ENTRY_NAME, *file.servers)]
        if hidden:
            yield f"{unused.path} also lists {', '.join(hidden)}, but the packaged app reads {file.path} instead."
            yield "If you want those servers, copy their entries across."


def _is_plain_json(text: str) -> bool:
    try:
        json.loads(text.strip() or "{}")
    except ValueError:
        return False
    return True
