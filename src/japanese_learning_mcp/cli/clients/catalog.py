"""The clients, by the way in which each takes a server."""

from collections.abc import Mapping
from dataclasses import dataclass, field

ENTRY_NAME = "japanese-learning"


@dataclass(frozen=True)
class Client:
    """`own_instructions` is where the learner instructs the model, in a client that may not pass the server's on."""

    name: str
    title: str
    root_key: str = field(default="mcpServers", kw_only=True)
    own_instructions: str | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class FileClient(Client):
    """We edit its file, in which `root_key` names the table of servers. `extra` is what it needs in an entry."""

    extra: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class LinkClient(Client):
    """It takes an install link. The rest is what the learner does in its window."""

    after_link: str
    by_hand: str
    removal: str


@dataclass(frozen=True)
class YamlClient(Client):
    """The learner pastes the entry into its file. `entry_line` is the pattern of a line that only our entry has."""

    pasting: str
    entry_line: str
    removal: str


_ALL = (
    FileClient("claude-desktop", "Claude Desktop"),
    FileClient("claude-code", "Claude Code", {"type": "stdio"}),
    # Without `required`, Codex waits about a second and then runs without the tools.
    FileClient("codex", "Codex", {"required": True, "startup_timeout_sec": 60}, root_key="mcp_servers"),
    FileClient("cursor", "Cursor", {"type": "stdio"}),
    FileClient("vscode", "VS Code", {"type": "stdio"}, root_key="servers"),
    FileClient("gemini", "Gemini CLI"),
    FileClient("qwen", "Qwen Code"),
    FileClient("kimi", "Kimi Code", own_instructions="AGENTS.md, in the same folder as mcp.json"),
    LinkClient(
        "cherry-studio",
        "Cherry Studio",
        after_link="Confirm it there. It arrives switched off: switch it on in Settings > MCP Servers, "
        "and then choose it under MCP in your assistant's settings.",
        by_hand="open Settings > MCP Servers > Add > Import from JSON, paste this, and switch the server on",
        removal=f"Open Settings > MCP Servers, choose {ENTRY_NAME}, and delete it.",
        own_instructions="your assistant's prompt",
    ),
    LinkClient(
        "chatbox",
        "Chatbox",
        after_link="Press Test and then Save in the form that it shows.",
        by_hand="copy this, choose Settings > MCP > Add Server > Import from JSON in clipboard, and switch the server on",
        removal=f"Open Settings > MCP, press Edit on {ENTRY_NAME}, and then Delete.",
        own_instructions="the chat's system prompt",
    ),
    LinkClient(
        "lm-studio",
        "LM Studio",
        after_link=f"Confirm it there, and see that {ENTRY_NAME} is switched on in the Program tab.",
        by_hand=f'open Program > Install > Edit mcp.json, and add the "{ENTRY_NAME}" part of this to its "mcpServers"',
        removal=f'Open Program > Install > Edit mcp.json, and delete the "{ENTRY_NAME}" part.',
        own_instructions="the system prompt",
    ),
    LinkClient(
        "trae",
        "Trae",
        after_link="Confirm it there, and chat with an agent that has MCP tools.",
        by_hand="open Settings > MCP > Add > Add Manually, and paste this",
        removal=f"Open Settings > MCP, and delete {ENTRY_NAME}.",
        own_instructions="your rules, in Settings",
    ),
    YamlClient(
        "hermes",
        "Hermes",
        # Of two such lines the last counts, and the servers under the first are lost without a word.
        pasting='If the file has a line "mcp_servers:" already, add only the indented lines under that one, '
        f'with "{ENTRY_NAME}:" lined up with the names of your other servers.',
        entry_line=rf"""["']?{ENTRY_NAME}["']?:""",
        removal=f'Run "hermes mcp remove {ENTRY_NAME}", or delete "{ENTRY_NAME}:" and the lines indented under it.',
        own_instructions="SOUL.md, in the same folder",
    ),
    YamlClient(
        "deepseek-harness",
        "DeepSeek Harness",
        pasting='If the file has a line that is only "[]", delete that line.',
        entry_line=rf"""serverName: *["']?{ENTRY_NAME}(?![\w-])""",
        removal=f'Delete the "- insert:" block that holds "serverName: {ENTRY_NAME}". '
        'If no other block is left, delete the file or write "[]" in it.',
        own_instructions="AGENTS.md, in the same folder",
    ),
)
CLIENTS: dict[str, Client] = {client.name: client for client in _ALL}
