"""Exact-match keys: every name, spelling, sound, tag and source under which an item can be found."""

from collections.abc import Iterable, Iterator, Sequence

from japanese_learning_mcp.japanese.characters import fold_characters
from japanese_learning_mcp.japanese.normalize import (
    fold,
    is_kana,
    normalize_expression,
    reading_alternatives,
    spellings_in,
)
from japanese_learning_mcp.japanese.romaji import short_sound
from japanese_learning_mcp.japanese.variants import outlines

from .txn import Row, Txn, as_json, json_list

NAME, SPELLING, READING, SOUND, CHARACTERS, OUTLINE, PATTERN = (
    "name",
    "spelling",
    "reading",
    "sound",
    "characters",
    "outline",
    "pattern",
)
TAG, SOURCE = "tag", "source"
_DEEPEST_LEVEL = 8


def name_key(item_type: str, expression: str) -> str:
    return f"{item_type}:{normalize_expression(expression)}"


def names_of(member: Row) -> list[str]:
    return [member["expression"], *json_list(member["spellings"])]


def spellings_of(member: Row) -> list[str]:
    return [spelling for name in names_of(member) for spelling in spellings_in(name)]


def keys_of(members: Sequence[Row]) -> set[tuple[str, str]]:
    """The keys of the first item, which the others were merged into."""
    keys = {key for member in members for key in _word_keys(member)}
    keys |= {(TAG, level) for tag in json_list(members[0]["tags"]) for level in _levels(tag)}
    sources = [source for member in members for source in (member["source"] or "", *json_list(member["sources"]))]
    return keys | {(SOURCE, level) for source in sources for level in _levels(source)}


def find(txn: Txn, kind: str | tuple[str, str], keys: Iterable[str]) -> list[int]:
    """The items with any of these keys, of one kind or of either of two."""
    kinds, wanted = (kind, kind) if isinstance(kind, str) else kind, list(keys)
    if len(wanted) == 1:
        return sorted(set(txn.column("SELECT item FROM item_keys WHERE kind IN (?, ?) AND key = ?", (*kinds, *wanted))))
    sql = "SELECT item FROM json_each(?) j CROSS JOIN item_keys k ON k.kind IN (?, ?) AND k.key = j.value"
    return sorted(set(txn.column(sql, (as_json(wanted), *kinds)))) if wanted else []


def _word_keys(member: Row) -> Iterator[tuple[str, str]]:
    readings = set(reading_alternatives(member["reading"]))
    for name in names_of(member):
        yield NAME, name_key(member["item_type"], name)
    for spelling in spellings_of(member):
        key = fold(spelling)
        yield from ((SPELLING, key), (CHARACTERS, fold_characters(key)))
        yield from ((OUTLINE, outline) for outline in outlines(spelling))
        if "~" in key:
            yield PATTERN, key
        if is_kana(key):
            readings.add(key)
    for reading in readings:
        yield from ((READING, reading), (SOUND, short_sound(reading)))


def _levels(name: str) -> list[str]:
    """`日本語::Core` is also found as `日本語`, the way Anki nests decks and tags."""
    whole = fold(name)
    parts = whole.split("::", _DEEPEST_LEVEL)
    return ["::".join(parts[:depth]) for depth in range(1, len(parts) + 1)] if whole else []
