"""Install links that survive each client's way of reading them."""

import base64
import ctypes
import json
import re
import sys
from pathlib import Path, PurePath

from japanese_learning_mcp import config
from japanese_learning_mcp.errors import UserError

from . import places
from .catalog import ENTRY_NAME
from .configs import Entry

# Windows does not hand a program much more than this.
_LONGEST_LINK = 2000
_LONGEST_WINDOWS_PATH = 32_768
# Chatbox puts a link's server into a form. Older versions read its command back as a shell would, and end a
# variable's value at an equals sign.
_SPLITS_A_COMMAND = re.compile(r"""[\s\\'"$#*?|&;()<>]""")
_ENDS_A_VALUE = re.compile(r"[=\n]")
_SPACE = re.compile(r"\s")


def command_for(client: str, python: PurePath) -> str:
    """The interpreter's path, spelled so that the client keeps it whole if any spelling does."""
    if client == "chatbox":
        for spelling in (python, short_path(python)):
            if not _SPLITS_A_COMMAND.search(spelling.as_posix()):
                return spelling.as_posix()
    if client == "trae":
        for spelling in (python, short_path(python)):
            if not _SPACE.search(str(spelling)):
                return str(spelling)
        raise UserError(
            f"Trae cannot start a program whose path has a space in it, as this one does: {python}. "
            "Install this program again in a folder whose whole path has no spaces, and set Trae up from there."
        )
    return str(python)


def short_path(path: PurePath) -> PurePath:
    """The same file through the short names of its folders, such as PROGRA~1, on a Windows disk that keeps them."""
    if sys.platform == "win32":
        folder = ctypes.create_unicode_buffer(_LONGEST_WINDOWS_PATH)
        if ctypes.windll.kernel32.GetShortPathNameW(str(path.parent), folder, len(folder)):
            return Path(folder.value, path.name)
    return path


def obstacle(client: str, entry: Entry) -> str | None:
    """Why a link would not deliver this entry whole, if it would not."""
    if client == "chatbox":
        if _SPLITS_A_COMMAND.search(entry["command"]):
            return f"Some versions of Chatbox would break the path {entry['command']} in a link, or under Edit."
        database = entry["env"][config.DB_VARIABLE]
        if _ENDS_A_VALUE.search(database):
            return f"Some versions of Chatbox would cut the path {database} short in a link, or under Edit."
    if len(install_links(client, entry)[0]) > _LONGEST_LINK:
        return "The paths are too long for a link."
    return None


def install_links(client: str, entry: Entry) -> list[str]:
    """The link to open, and after it the one for the client's other edition, if it has one."""
    if client == "cherry-studio":
        return [f"cherrystudio://mcp/install?servers={_encoded({'mcpServers': {ENTRY_NAME: entry}})}"]
    if client == "chatbox":
        return [f"chatbox://mcp/install?server={_encoded({'name': ENTRY_NAME, **entry})}"]
    query = f"name={ENTRY_NAME}&config={_encoded(entry)}"
    if client == "lm-studio":
        return [f"lmstudio://add_mcp?{query}"]
    return [f"{scheme}://trae.ai-ide/mcp-import?type=stdio&{query}" for scheme in places.trae_schemes()]


def _encoded(value: object) -> str:
    """JSON as base64 of only letters and digits, which reads the same however a client unescapes and decodes it.

    The JSON is ASCII, since `atob` does not know UTF-8. Of ASCII, only `>`, `?` and `~` can become `+` or `/`.
    """
    text = json.dumps(value, separators=(",", ":"))
    for character in ">?~":
        text = text.replace(character, f"\\u{ord(character):04x}")
    # Whole groups of three bytes need no `=`.
    text += " " * (-len(text) % 3)
    return base64.b64encode(text.encode("ascii")).decode("ascii")
