"""Reading and changing a client's JSON or TOML file of servers."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from japanese_learning_mcp import config
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.files import copy_file, unused_path, write_text
from japanese_learning_mcp.invocation import command_line

from . import jsonc, places, toml
from .catalog import CLIENTS, ENTRY_NAME, YamlClient

Entry = dict[str, Any]

_BYTE_ORDER_MARK = "\ufeff"


class ConfigFile:
    """A client's file as it was read. `entry` is this server's among `servers`, and empty if there is none."""

    def __init__(self, client: str, text: str | None = None, *, path: Path | None = None) -> None:
        """Read `path`, or else the file that the client uses, unless `text` stands in for it."""
        self.path = path or places.config_path(client)
        self._client = client
        self._root_key = CLIENTS[client].root_key
        self._syntax = toml if self.path.suffix == ".toml" else jsonc
        try:
            self.text = self._read() if text is None else text
            self._body = self.text.removeprefix(_BYTE_ORDER_MARK)
            self.servers = self._servers_in(self._body)
            self.entry = _table_at(self.servers, ENTRY_NAME)
            _checked_table(self.entry.get("env", {}))
        except UnicodeDecodeError:
            raise self._refusal("is not saved as UTF-8") from None
        except (ValueError, RecursionError) as error:
            raise self._refusal(f"cannot be parsed ({getattr(error, 'msg', error)})") from None

    @property
    def database(self) -> Path | None:
        """The memory that the entry names."""
        named = self.entry.get("env", {}).get(config.DB_VARIABLE)
        return config.absolute_path(str(named)) if named else None

    def with_entry(self, entry: Entry) -> str:
        """The file's text with `entry` as this server's, and all else as it was. Nothing is written."""
        body = self._syntax.set_member(self._body, [self._root_key, ENTRY_NAME], entry)
        if self._servers_in(body).get(ENTRY_NAME) != entry:
            raise self._refusal("has a layout that cannot be edited safely")
        return self._with_body(body)

    def without_entry(self) -> str:
        """The file's text without this server's entry, which it must have. Nothing is written."""
        body = self._syntax.remove_member(self._body, [self._root_key, ENTRY_NAME])
        if set(self._servers_in(body)) != set(self.servers) - {ENTRY_NAME}:
            raise self._refusal("has a layout that cannot be edited safely")
        return self._with_body(body)

    def rewrite(self, text: str) -> Path | None:
        """Write `text`, and return the copy of the earlier file, if there was one. Its permissions stay."""
        if not self.path.exists():
            write_text(self.path, text)
            return None
        copy = unused_path(self.path.with_name(f"{self.path.name}.bak"))
        copy_file(self.path, copy)
        mode = self.path.stat().st_mode
        write_text(self.path, text)
        self.path.chmod(mode)
        return copy

    def _read(self) -> str:
        if not self.path.exists():
            return ""
        # `read_text` would change the line endings.
        return self.path.read_bytes().decode("utf-8")

    def _servers_in(self, body: str) -> dict[str, Any]:
        return _table_at(_checked_table(self._syntax.loads(body)), self._root_key)

    def _with_body(self, body: str) -> str:
        return _BYTE_ORDER_MARK + body if self.text.startswith(_BYTE_ORDER_MARK) else body

    def _refusal(self, fault: str) -> UserError:
        return UserError(
            f"{self.path} {fault}, so it was left untouched. Mend it, or make the change by hand. "
            f"This shows the entry: {command_line('setup', self._client, '--print')}"
        )


def _table_at(parent: dict[str, Any], key: str) -> dict[str, Any]:
    if parent.get(key) is None:
        return {}
    return _checked_table(parent[key])


def _checked_table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("it has something else where a table of settings belongs")
    return value


def readable_file(client: str, path: Path | None = None) -> ConfigFile | None:
    """The client's file, for a caller that can do without one that is broken, or is neither JSON nor TOML."""
    if places.has_file(client) and not isinstance(CLIENTS[client], YamlClient):
        with suppress(UserError, OSError):
            return ConfigFile(client, path=path)
    return None


def unused_files(client: str) -> list[ConfigFile]:
    """The files of Claude Desktop's that the one in use hides. No other client has any."""
    if client != "claude-desktop":
        return []
    files = [readable_file(client, path) for path in places.claude_desktop_files()[1:]]
    return [file for file in files if file]


def registered_databases() -> dict[str, Path]:
    """The memory that each client uses, by the client's title. A file that cannot be read is passed over."""
    found = {}
    for client in CLIENTS.values():
        file = readable_file(client.name)
        with suppress(UserError):
            if file and file.database:
                found[client.title] = file.database
    return found
