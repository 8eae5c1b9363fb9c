"""Exact-match keys: every name, spelling, sound, tag and source under which an item can be found."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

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

from .findings import Findings, Row
from .items import Family
from .rows import Headword
from .txn import IN_LIST, Txn, as_json

# The kinds of key. NAME alone decides identity; the others only find.
NAME = "name"
# The name again, of an item that has no reading.
UNREAD = "unread"
SPELLING = "spelling"
READING = "reading"
SOUND = "sound"
CHARACTERS = "characters"
OUTLINE = "outline"
PATTERN = "pattern"
TAG = "tag"
SOURCE = "source"
# These come from mistakes, not from the item, and `confused_texts` keeps them.
CONFUSED = "confused"

COLUMNS = ("item", "kind", "key")
# The plus sign keeps SQLite from reading every key of a kind to find those of a few items.
WORD_KEYS = Findings("item_keys", COLUMNS, f"+kind NOT IN ('{TAG}', '{CONFUSED}')")
TAG_KEYS = Findings("item_keys", COLUMNS, f"+kind = '{TAG}'")

# After a prefix, it sorts behind every key that begins so.
LAST_CHARACTER = "\U0010ffff"

# A kind and its text.
Key = tuple[str, str]

_DEEPEST_LEVEL = 8


def name_key(item_type: str, expression: str) -> str:
    return f"{item_type}:{normalize_expression(expression)}"


def spellings_of(word: Headword) -> list[str]:
    """Every way of writing it that its names hold."""
    found: list[str] = []
    for name in word.names:
        found += spellings_in(name)
    return found


def word_rows(families: Iterable[Family]) -> set[Row]:
    """The `WORD_KEYS` of those that are live."""
    rows = set()
    for family in families:
        item = family[0]
        if not item.is_live:
            continue
        found = source_keys(family)
        for member in family:
            found.update(_word_keys(member))
        if not any(reading_alternatives(member.reading) for member in family):
            found.update([(UNREAD, key) for kind, key in found if kind == NAME])
        rows.update([(item.seq, kind, key) for kind, key in found])
    return rows


def tag_rows(families: Iterable[Family]) -> set[Row]:
    """The `TAG_KEYS` of those that are live."""
    rows = set()
    for item, *_ in families:
        if item.is_live:
            for tag in item.tags:
                rows.update([(item.seq, TAG, key) for key in _levels(tag)])
    return rows


def source_keys(family: Family) -> set[Key]:
    keys: set[Key] = set()
    for member in family:
        for source in {member.source or "", *member.sources}:
            keys.update([(SOURCE, key) for key in _levels(source)])
    return keys


def find(txn: Txn, kind: str, keys: Iterable[str], *, or_kind: str | None = None) -> list[int]:
    """The items with any of these keys, in order of entry."""
    kinds = (kind, or_kind or kind)
    wanted = list(keys)
    if not wanted:
        return []
    if len(wanted) == 1:
        found = txn.column("SELECT item FROM item_keys WHERE kind IN (?, ?) AND key = ?", (*kinds, *wanted))
    else:
        sql = "SELECT item FROM json_each(?) j CROSS JOIN item_keys k ON k.kind IN (?, ?) AND k.key = j.value"
        found = txn.column(sql, (as_json(wanted), *kinds))
    return sorted(set(found))


def first_named(txn: Txn, names: Iterable[str], limit: int) -> list[int]:
    """Up to `limit` items for each name."""
    sql = "SELECT item FROM item_keys WHERE kind = ? AND key = ? ORDER BY item LIMIT ?"
    found = []
    for name in names:
        found += txn.column(sql, (NAME, name, limit))
    return found


def named_and_read(txn: Txn, names: Sequence[str], readings: Sequence[str]) -> list[int]:
    sql = f"""SELECT item FROM item_keys sound WHERE kind = ? AND key {IN_LIST}
              AND EXISTS (SELECT 1 FROM item_keys WHERE kind = ? AND key {IN_LIST} AND item = sound.item)"""
    return txn.column(sql, (READING, as_json(readings), NAME, as_json(names)))


def _word_keys(word: Headword) -> Iterator[Key]:
    readings = set(reading_alternatives(word.reading))
    for name in word.names:
        yield NAME, name_key(word.item_type, name)
    for spelling in spellings_of(word):
        key = fold(spelling)
        yield SPELLING, key
        yield CHARACTERS, fold_characters(key)
        for outline in outlines(spelling):
            yield OUTLINE, outline
        if "~" in key:
            yield PATTERN, key
        if is_kana(key):
            readings.add(key)
    for reading in readings:
        yield READING, reading
        yield SOUND, short_sound(reading)


@lru_cache(maxsize=1_024)
def _levels(name: str) -> list[str]:
    """`日本語::Core` is also found as `日本語`, the way Anki nests decks and tags."""
    whole = fold(name)
    if not whole:
        return []
    parts = whole.split("::", _DEEPEST_LEVEL)
    return ["::".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
