"""Where each chat client keeps its servers, and how to read and change that file."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from japanese_learning_mcp import config
from japanese_learning_mcp.errors import UserError

from . import jsonc

ENTRY_NAME = "japanese-learning"
_BYTE_ORDER_MARK = "\ufeff"
_CLAUDE_DESKTOP_FILE = Path("Claude", "claude_desktop_config.json")


class Client(NamedTuple):
    """`root_key` names the table of servers in its file, and `extra` is what it needs in an entry."""

    title: str
    root_key: str
    extra: Mapping[str, object]


CLIENTS = {
    "claude-desktop": Client("Claude Desktop", "mcpServers", {}),
    "claude-code": Client("Claude Code", "mcpServers", {"type": "stdio"}),
    # Without `required`, Codex waits about a second and then runs without the tools.
    "codex": Client("Codex", "mcp_servers", {"required": True, "startup_timeout_sec": 60}),
    "cursor": Client("Cursor", "mcpServers", {"type": "stdio"}),
    "vscode": Client("VS Code", "servers", {"type": "stdio"}),
    "gemini": Client("Gemini CLI", "mcpServers", {}),
}


def config_path(client: str, platform: str = sys.platform) -> Path:
    """Where the client's file is, or would be."""
    home = config.absolute_path("~")
    settings = _settings_folder(home, platform)
    if client == "claude-desktop" and platform == "win32":
        return _windows_claude_file(home, settings / _CLAUDE_DESKTOP_FILE)
    return {
        "claude-desktop": settings / _CLAUDE_DESKTOP_FILE,
        "claude-code": _folder("CLAUDE_CONFIG_DIR", home) / ".claude.json",
        "codex": _folder("CODEX_HOME", home / ".codex") / "config.toml",
        "cursor": home / ".cursor" / "mcp.json",
        "vscode": settings / "Code" / "User" / "mcp.json",
        "gemini": _folder("GEMINI_CLI_HOME", home) / ".gemini" / "settings.json",
    }[client]


def _settings_folder(home: Path, platform: str) -> Path:
    if platform == "win32":
        return _folder("APPDATA", home / "AppData" / "Roaming")
    if platform == "darwin":
        return home / "Library" / "Application Support"
    return _folder("XDG_CONFIG_HOME", home / ".config")


def _windows_claude_file(home: Path, ordinary: Path) -> Path:
    """The packaged build reads its own copy of a file in AppData if it has one, and otherwise the ordinary file.

    So a new file in the package would hide the servers in the ordinary one.
    """
    packages = _folder("LOCALAPPDATA", home / "AppData" / "Local") / "Packages"
    packaged = [package / "LocalCache" / "Roaming" / _CLAUDE_DESKTOP_FILE for package in packages.glob("Claude_*")]
    packaged.sort()
    for path in [*packaged, ordinary]:
        if path.is_file():
            return path
    for path in packaged:
        if path.parent.is_dir():
            return path
    return ordinary


def hidden_claude_servers(path: Path) -> tuple[Path, list[str]]:
    """Claude Desktop's ordinary file on Windows, and the servers in it that the packaged file at `path` hides."""
    ordinary = _settings_folder(config.absolute_path("~"), "win32") / _CLAUDE_DESKTOP_FILE
    if "LocalCache" not in path.parts:
        return ordinary, []
    in_use = {ENTRY_NAME, *_claude_servers(path)}
    return ordinary, [name for name in _claude_servers(ordinary) if name not in in_use]


def _claude_servers(path: Path) -> list[str]:
    try:
        document = _checked_table(jsonc.loads(path.read_text(encoding="utf-8-sig")))
        return list(_checked_table(document.get(CLIENTS["claude-desktop"].root_key)))
    except (OSError, ValueError, RecursionError):
        return []


def _folder(variable: str, default: Path) -> Path:
    chosen = os.environ.get(variable)
    return config.absolute_path(chosen) if chosen else default


class ConfigFile:
    """A client's file as it was read. `entry` is this server's entry in it, and empty if there is none."""

    def __init__(self, client: str, text: str | None = None) -> None:
        """Read the client's file, unless `text` stands in for it."""
        self.path = config_path(client)
        self._root_key = CLIENTS[client].root_key
        self._is_toml = self.path.suffix == ".toml"
        try:
            if text is None:
                text = self._read()
            self._has_mark = text.startswith(_BYTE_ORDER_MARK)
            self._text = text.removeprefix(_BYTE_ORDER_MARK)
            self.entry = self._entry_in(self._text)
        except (ValueError, RecursionError, tomlkit.exceptions.TOMLKitError) as error:
            raise UserError(
                f"{self.path} cannot be parsed ({getattr(error, 'msg', error)}), so it was left untouched. "
                "Mend it, or add by hand what --print shows."
            ) from None

    def _read(self) -> str:
        if not self.path.exists():
            return ""
        # `read_text` would change the line endings.
        return self.path.read_bytes().decode("utf-8")

    def _entry_in(self, text: str) -> dict[str, Any]:
        document = tomlkit.parse(text).unwrap() if self._is_toml else jsonc.loads(text)
        table = _checked_table(document)
        for key in (self._root_key, ENTRY_NAME):
            if table.get(key) is None:
                return {}
            table = _checked_table(table[key])
        _checked_table(table.get("env", {}))
        return table

    @property
    def database(self) -> Path | None:
        """The memory that the entry names."""
        named = self.entry.get("env", {}).get(config.DB_VARIABLE)
        return config.absolute_path(str(named)) if named else None

    def with_entry(self, entry: dict[str, Any]) -> str:
        """The file's text with `entry` as this server's, and all else as it was. Nothing is written."""
        if self._is_toml:
            document = tomlkit.parse(self._text)
            servers = document.setdefault(self._root_key, tomlkit.table(is_super_table=True))
            _update_table(servers, ENTRY_NAME, entry)
            text = tomlkit.dumps(document)
        else:
            text = jsonc.set_member(self._text, [self._root_key, ENTRY_NAME], entry)
        if self._entry_in(text) != entry:
            raise UserError(f"{self.path} has a layout that cannot be edited safely. Add by hand what --print shows.")
        return _BYTE_ORDER_MARK + text if self._has_mark else text


def _checked_table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("it has something else where a table of settings belongs")
    return value


def _update_table(parent: Any, name: str, values: Mapping[str, Any]) -> None:
    """Key by key, so that comments inside an existing table stay."""
    if name not in parent:
        parent[name] = values
        return
    for key in set(parent[name]) - set(values):
        del parent[name][key]
    for key, value in values.items():
        if isinstance(value, dict):
            _update_table(parent[name], key, value)
        elif parent[name].get(key) != value:
            parent[name][key] = value


def registered_databases() -> dict[str, Path]:
    """The memory that each client uses, by the client's title. A file that cannot be read is passed over."""
    found = {}
    for name, client in CLIENTS.items():
        with suppress(UserError, OSError):
            database = ConfigFile(name).database
            if database:
                found[client.title] = database
    return found
