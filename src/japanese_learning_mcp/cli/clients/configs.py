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


class Client(NamedTuple):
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
    home = config.absolute_path("~")
    settings = {
        "win32": _folder("APPDATA", home / "AppData" / "Roaming"),
        "darwin": home / "Library" / "Application Support",
    }.get(platform, _folder("XDG_CONFIG_HOME", home / ".config"))
    if client == "claude-desktop" and platform == "win32":
        # The packaged build reads its own copy of AppData, though its Edit Config button opens the ordinary one.
        packages = _folder("LOCALAPPDATA", home / "AppData" / "Local") / "Packages"
        packaged = sorted(package / "LocalCache" / "Roaming" for package in packages.glob("Claude_*"))
        settings = next((folder for folder in packaged if (folder / "Claude").is_dir()), settings)
    return {
        "claude-desktop": settings / "Claude" / "claude_desktop_config.json",
        "claude-code": _folder("CLAUDE_CONFIG_DIR", home) / ".claude.json",
        "codex": _folder("CODEX_HOME", home / ".codex") / "config.toml",
        "cursor": home / ".cursor" / "mcp.json",
        "vscode": settings / "Code" / "User" / "mcp.json",
        "gemini": _folder("GEMINI_CLI_HOME", home) / ".gemini" / "settings.json",
    }[client]


def _folder(variable: str, default: Path) -> Path:
    return config.absolute_path(os.environ[variable]) if os.environ.get(variable) else default


class ConfigFile:
    def __init__(self, client: str, text: str | None = None) -> None:
        """Read the client's file, unless `text` stands in for it."""
        self.path, self._root_key, self._is_toml = config_path(client), CLIENTS[client].root_key, client == "codex"
        try:
            raw = self.path.read_bytes().decode("utf-8") if text is None and self.path.exists() else text or ""
            self._mark, self._text = ("\ufeff", raw[1:]) if raw.startswith("\ufeff") else ("", raw)
            self.entry = self._entry_in(self._text)
        except (ValueError, RecursionError, tomlkit.exceptions.TOMLKitError) as error:
            raise UserError(
                f"{self.path} cannot be parsed ({getattr(error, 'msg', error)}), so it was left untouched. "
                "Mend it, or add by hand what --print shows."
            ) from None

    def _entry_in(self, text: str) -> dict[str, Any]:
        found = tomlkit.parse(text).unwrap() if self._is_toml else jsonc.loads(text)
        for key in (self._root_key, ENTRY_NAME):
            found = {} if isinstance(found, dict) and found.get(key) is None else _table(found)[key]
        _table(_table(found).get("env", {}))
        return dict(found)

    @property
    def database(self) -> Path | None:
        named = self.entry.get("env", {}).get(config.DB_VARIABLE)
        return config.absolute_path(str(named)) if named else None

    def with_entry(self, entry: dict[str, Any]) -> str:
        if self._is_toml:
            document = tomlkit.parse(self._text)
            servers = document.setdefault(self._root_key, tomlkit.table(is_super_table=True))
            _update_table(servers, ENTRY_NAME, entry)
            text = tomlkit.dumps(document)
        else:
            text = jsonc.set_member(self._text, [self._root_key, ENTRY_NAME], entry)
        if self._entry_in(text) != entry:
            raise UserError(f"{self.path} has a layout that cannot be edited safely. Add by hand what --print shows.")
        return self._mark + text


def _table(value: object) -> dict[str, Any]:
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
    found = {}
    for name, client in CLIENTS.items():
        with suppress(UserError, OSError):
            if database := ConfigFile(name).database:
                found[client.title] = database
    return found
