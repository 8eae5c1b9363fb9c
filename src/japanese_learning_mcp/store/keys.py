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

from .rows import Headword, ItemRow
from .txn import Txn, as_json

# The kinds of key. NAME alone decides identity; the others only find.
NAME = "name"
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


def keys_of(members: Sequence[ItemRow]) -> set[Key]:
    """The keys of the first item, which the others were merged into."""
    keys = source_keys(members)
    for tag in members[0].tags:
        keys.update(_level_keys(TAG, tag))
    for member in members:
        keys.update(_word_keys(member))
    return keys


def source_keys(members: Sequence[ItemRow]) -> set[Key]:
    keys: set[Key] = set()
    for member in members:
        for source in {member.source or "", *member.sources}:
            keys.update(_level_keys(SOURCE, source))
    return keys


def stored(txn: Txn, seq: int) -> set[Key]:
    return set(txn.rows("SELECT kind, key FROM item_keys WHERE item = ? AND kind <> ?", (seq, CONFUSED)))


def replace(txn: Txn, seq: int, current: set[Key]) -> None:
    """Make these an item's keys."""
    exchange(txn, seq, stored(txn, seq), current)


def exchange(txn: Txn, seq: int, before: set[Key], current: set[Key]) -> None:
    """Write only the difference."""
    gone = [(*key, seq) for key in before - current]
    new = [(*key, seq) for key in current - before]
    txn.conn.executemany("DELETE FROM item_keys WHERE kind = ? AND key = ? AND item = ?", gone)
    txn.conn.executemany("INSERT INTO item_keys VALUES (?, ?, ?)", new)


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


def _level_keys(kind: str, name: str) -> Iterator[Key]:
    """`日本語::Core` is also found as `日本語`, the way Anki nests decks and tags."""
    whole = fold(name)
    if not whole:
        return
    parts = whole.split("::", _DEEPEST_LEVEL)
    for depth in range(1, len(parts) + 1):
        yield kind, "::".join(parts[:depth])
