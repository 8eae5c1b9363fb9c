"""Setting or removing one table of a TOML file, while its comments and layout stay. It mirrors `jsonc`."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

import tomlkit

_BEFORE_A_HEADER = re.compile(r"^(?=[ \t]*\[)", re.MULTILINE)
_BLANK_LINES_AT_THE_END = re.compile(r"^\s*\Z", re.MULTILINE)
_BARE_LINE_FEED = re.compile(r"(?<!\r)\n")


def loads(text: str) -> Any:
    """Anything that is not TOML raises ValueError."""
    try:
        return tomlkit.parse(text).unwrap()
    except tomlkit.exceptions.TOMLKitError as error:
        raise ValueError(str(error)) from error


def set_member(text: str, path: list[str], value: Mapping[str, Any]) -> str:
    """`path` is a table of the document and a name in it."""
    table, name = path
    document = tomlkit.parse(text)
    _update_table(document.setdefault(table, tomlkit.table(is_super_table=True)), name, value)
    edited = tomlkit.dumps(document)
    if "\r\n" in text and not _BARE_LINE_FEED.search(text):
        return _BARE_LINE_FEED.sub("\r\n", edited)
    return edited


def remove_member(text: str, path: list[str]) -> str:
    """`path` is a table of the document and a name that it has."""
    table, name = path
    document: Any = tomlkit.parse(text)
    del document[table][name]
    edited = tomlkit.dumps(document)
    # tomlkit takes the comments above the next header for part of the table that it deletes. Cutting lines keeps
    # them, but cannot reach an inline table, and may be misled by a string of several lines.
    cut = _without_sections(text, table, name)
    return cut if _mean_the_same(cut, edited) else edited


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


def _without_sections(text: str, table: str, name: str) -> str:
    header = re.compile(rf"""\s*\[\s*["']?{re.escape(table)}["']?\s*\.\s*["']?{re.escape(name)}["']?\s*[.\]]""")
    kept = ""
    for section in _BEFORE_A_HEADER.split(text):
        if not header.match(section):
            kept += section
            continue
        rest = _after_the_last_setting(section)
        # Of the gaps above and below the section, one is enough, and none at the end of the file.
        if rest.startswith(("\n", "\r\n")) or (not rest and text.endswith(section)):
            kept = _BLANK_LINES_AT_THE_END.sub("", kept)
        kept += rest
    return kept


def _after_the_last_setting(section: str) -> str:
    after = ""
    for line in reversed(re.split(r"(?<=\n)", section)):
        if line.strip() and not line.lstrip().startswith("#"):
            break
        after = line + after
    return after


def _mean_the_same(one: str, other: str) -> bool:
    try:
        return tomllib.loads(one) == tomllib.loads(other)
    except tomllib.TOMLDecodeError:
        return False
