"""The YAML that a learner pastes into a client's file, and finding it there."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from .catalog import ENTRY_NAME, YamlClient
from .configs import Entry


def block(client: str, entry: Entry) -> str:
    """What to add to the client's file."""
    if client == "hermes":
        opening = ["mcp_servers:", f"  {ENTRY_NAME}:"]
        indent = " " * 4
    else:
        opening = [
            "- insert:",
            f"    - id: mcp-{ENTRY_NAME}",
            '      name: "@deepseek-ai/dsh-mcp-client"',
            "      config:",
            f"        serverName: {ENTRY_NAME}",
            "        transport: stdio",
        ]
        indent = " " * 8
    settings = [indent + line for line in _settings(entry)]
    return "\n".join([*opening, *settings])


def comments(sentences: Iterable[str]) -> list[str]:
    """Advice that does no harm when it is pasted too, even if a path in it has a line break."""
    return [f"# {line}" for line in "\n".join(sentences).splitlines()]


def holds_entry(client: YamlClient, path: Path) -> bool:
    """Whether a line outside the comments is our entry's. The file is searched, not parsed."""
    if not path.exists():
        return False
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    return bool(re.search(rf"^(?:[^#\n]*[ {{,])?{client.entry_line}", text, re.MULTILINE))


def _settings(entry: Entry) -> Iterator[str]:
    yield f"command: {_quoted(entry['command'])}"
    yield f"args: {json.dumps(entry['args'])}"
    yield "env:"
    for name, value in entry["env"].items():
        yield f"  {name}: {_quoted(value)}"


def _quoted(text: str) -> str:
    """In ASCII, which no console or editor spoils. YAML has Python's escapes, but not JSON's surrogate pairs."""
    return json.dumps(text, ensure_ascii=False).encode("ascii", "backslashreplace").decode("ascii")
