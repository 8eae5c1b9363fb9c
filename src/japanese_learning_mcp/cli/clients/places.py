"""Where each client keeps its settings."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from japanese_learning_mcp import config
from japanese_learning_mcp.invocation import is_bundle, is_bundle_folder

_CLAUDE_DESKTOP_FILE = Path("Claude", "claude_desktop_config.json")
# The folder of each edition's settings, by the scheme of its links.
_TRAE_FOLDERS = {"trae-cn": "Trae CN", "trae": "Trae"}
# These keep their servers among other data, in a form that is theirs to change.
_APP_FOLDERS = {"cherry-studio": "CherryStudio", "chatbox": "xyz.chatboxapp.app"}


def config_path(client: str, platform: str = sys.platform) -> Path:
    """Where the client's file of servers is, or would be. It must be one that `has_file`."""
    home = _home()
    settings = _settings_folder(platform)
    if client == "claude-desktop":
        return claude_desktop_files(platform)[0]
    if client == "lm-studio":
        return _lm_studio_folder() / "mcp.json"
    if client == "trae":
        return settings / _TRAE_FOLDERS[trae_schemes(platform)[0]] / "User" / "mcp.json"
    if client == "hermes":
        return _hermes_folder(platform) / "config.yaml"
    return {
        "claude-code": _folder("CLAUDE_CONFIG_DIR", home) / ".claude.json",
        "codex": _folder("CODEX_HOME", home / ".codex") / "config.toml",
        "cursor": home / ".cursor" / "mcp.json",
        "vscode": settings / "Code" / "User" / "mcp.json",
        "gemini": _folder("GEMINI_CLI_HOME", home) / ".gemini" / "settings.json",
        "qwen": _folder("QWEN_HOME", home / ".qwen") / "settings.json",
        "kimi": _folder("KIMI_CODE_HOME", home / ".kimi-code") / "mcp.json",
        "deepseek-harness": _folder("DSH_HOME", home / ".dsh") / "cordis.patch.yml",
    }[client]


def has_file(client: str) -> bool:
    """Whether the client keeps its servers in a file that we can read."""
    return client not in _APP_FOLDERS


def is_found(client: str) -> bool:
    """Whether the client has been started on this computer, to judge by the settings that it makes then."""
    if client in _APP_FOLDERS:
        return (_settings_folder(sys.platform) / _APP_FOLDERS[client]).is_dir()
    path = config_path(client)
    if client == "claude-code":
        # Its file lies directly in the home folder.
        return path.is_file()
    return path.parent.is_dir()


def claude_desktop_files(platform: str = sys.platform) -> list[Path]:
    """The file that Claude Desktop reads, and then any others of its that exist.

    The packaged build for Windows reads its own copy of a file in AppData if it has one, and otherwise the ordinary
    file. So a new file in the package would hide the servers in the ordinary one.
    """
    ordinary = _settings_folder(platform) / _CLAUDE_DESKTOP_FILE
    if platform != "win32":
        return [ordinary]
    packages = sorted((_local_app_data() / "Packages").glob("Claude_*"))
    packaged = [package / "LocalCache" / "Roaming" / _CLAUDE_DESKTOP_FILE for package in packages]
    existing = [path for path in [*packaged, ordinary] if path.is_file()]
    if existing:
        return existing
    for path in packaged:
        if path.parent.is_dir():
            return [path]
    return [ordinary]


def has_our_extension(client: str) -> bool:
    """Whether the bundle is installed in this client, which then needs no entry."""
    if client != "claude-desktop":
        return False
    for file in claude_desktop_files():
        if any(map(is_bundle_folder, (file.parent / "Claude Extensions").glob("*"))):
            return True
    return is_bundle()


def trae_schemes(platform: str = sys.platform) -> list[str]:
    """The link schemes of Trae's editions: the Chinese one first, unless only the international one is found."""
    settings = _settings_folder(platform)
    found = [scheme for scheme, folder in _TRAE_FOLDERS.items() if (settings / folder).is_dir()]
    return found + [scheme for scheme in _TRAE_FOLDERS if scheme not in found]


def _lm_studio_folder() -> Path:
    default = _home() / ".lmstudio"
    earlier_default = _home() / ".cache" / "lm-studio"
    if earlier_default.is_dir():
        default = earlier_default
    pointed_to = _note_in(_home() / ".lmstudio-home-pointer")
    if pointed_to:
        default = Path(pointed_to)
    return _folder("LMSTUDIO_HOME", default)


def _hermes_folder(platform: str) -> Path:
    default = _local_app_data() / "hermes" if platform == "win32" else _home() / ".hermes"
    root = _folder("HERMES_HOME", default)
    profile = _note_in(root / "active_profile")
    if profile in ("", "default"):
        return root
    return root / "profiles" / profile


def _note_in(path: Path) -> str:
    """The one line that a client has left in a file, or nothing."""
    with suppress(OSError, ValueError):
        return path.read_text(encoding="utf-8").strip()
    return ""


def _settings_folder(platform: str) -> Path:
    if platform == "win32":
        return _folder("APPDATA", _home() / "AppData" / "Roaming")
    if platform == "darwin":
        return _home() / "Library" / "Application Support"
    return _folder("XDG_CONFIG_HOME", _home() / ".config")


def _local_app_data() -> Path:
    return _folder("LOCALAPPDATA", _home() / "AppData" / "Local")


def _home() -> Path:
    return config.absolute_path("~")


def _folder(variable: str, default: Path) -> Path:
    chosen = os.environ.get(variable)
    return config.absolute_path(chosen) if chosen else default
