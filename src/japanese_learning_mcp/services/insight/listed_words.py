"""Which saved items stand for the words of the built-in lists.

Finding that out looks up thousands of words, so the answer is kept until the log shows an edit that bears on it. The
log is in the file, so it also shows what another process wrote, undid or restored.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from japanese_learning_mcp.db import lineage
from japanese_learning_mcp.japanese.normalize import readings_conflict, spelling_key
from japanese_learning_mcp.store import items, keys
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

_IS_A_WORD = "s.item_type IN ('vocabulary', 'phrase') AND s.status <> 'archived'"
_WITH_KEY = f"""
    SELECT j.key, s.item, (SELECT reading FROM items WHERE seq = s.item)
    FROM json_each(?) j CROSS JOIN item_keys k ON k.kind = ? AND k.key = j.value
    CROSS JOIN item_state s ON s.item = k.item WHERE {_IS_A_WORD}"""
# Past this many edits it is quicker to look the words up again than to check each edit.
_MOST_EDITS_CHECKED = 200


class SavedWords(NamedTuple):
    """Of one level's list."""

    list_size: int
    # An item for each word that is saved.
    seqs: list[int]


class _Spelling(NamedTuple):
    # The word's place in its list, and its reading.
    word: int
    reading: str


class _List(NamedTuple):
    size: int
    spellings: list[_Spelling]
    # The key of each of those, in their order.
    keys_json: str
    key_set: frozenset[str]
    # What importing the list files its items under.
    source: str


class _Mark(NamedTuple):
    """How far the log went."""

    change: lineage.Logged | None
    edit: int


class _Kept(NamedTuple):
    mark: _Mark
    saved: SavedWords


_kept_by_level: dict[str, _Kept] = {}


def saved_words(txn: Txn, levels: Iterable[str]) -> list[SavedWords]:
    """For each level in turn. Only a read may ask, since a write could still be rolled back."""
    # The first call loads the lists.
    txn.let_go()
    # Taken first, so that whatever is written meanwhile lies beyond it.
    mark = _Mark(lineage.last_change(txn.conn), txn.count("SELECT max(seq) FROM edits"))
    found = []
    for level in levels:
        listed = _list_of(level)
        kept = _kept_by_level.get(level)
        saved = kept.saved if kept and _still_holds(txn, kept, listed) else _look_up(txn, listed)
        _kept_by_level[level] = _Kept(mark, saved)
        found.append(saved)
    return found


def _still_holds(txn: Txn, kept: _Kept, listed: _List) -> bool:
    """It does if no item that was edited since stood for a word of the list, or could do so now."""
    edited = _edited_since(txn, kept.mark)
    if edited is None:
        return False
    sql = f"SELECT key FROM item_keys WHERE item {IN_LIST} AND +kind IN (?, ?)"
    their_keys = txn.column(sql, (as_json(list(edited)), keys.SPELLING, keys.SOURCE))
    could_be_listed = listed.source in their_keys or not listed.key_set.isdisjoint(their_keys)
    return not could_be_listed and edited.isdisjoint(kept.saved.seqs)


def _edited_since(txn: Txn, mark: _Mark) -> set[int] | None:
    """The items, or None if the new edits do not tell all that has happened."""
    if mark.change is None:
        return None
    is_same_memory = txn.value("SELECT id FROM changes WHERE seq = ?", (mark.change.seq,)) == mark.change.id
    if not is_same_memory:
        return None
    if txn.exists("SELECT 1 FROM changes WHERE seq > ? AND undoes IS NOT NULL", (mark.change.seq,)):
        return None
    sql = "SELECT target_seq FROM edits WHERE seq > ? AND target = 'items' LIMIT ?"
    edited = txn.column(sql, (mark.edit, _MOST_EDITS_CHECKED + 1))
    if len(edited) > _MOST_EDITS_CHECKED:
        return None
    # A merge may edit only one of the two items, but gives its keys to the other.
    return items.roots_of(txn, edited).union(edited)


def _look_up(txn: Txn, listed: _List) -> SavedWords:
    by_word: dict[int, int] = {}
    for place, seq, reading in txn.rows(_WITH_KEY, (listed.keys_json, keys.SPELLING)):
        spelling = listed.spellings[place]
        if reading == spelling.reading or not readings_conflict(reading, spelling.reading):
            by_word.setdefault(spelling.word, seq)
    seqs = list(by_word.values())
    if len(seqs) < listed.size:
        # Importing a list gives its name to the items that have one of its words in some other spelling.
        counted = set(seqs)
        imported = txn.rows(_WITH_KEY, (as_json([listed.source]), keys.SOURCE))
        seqs += [seq for _, seq, _ in imported if seq not in counted]
    return SavedWords(listed.size, seqs[: listed.size])


@cache
def _list_of(level: str) -> _List:
    from japanese_learning_mcp.syllabus import words

    rows = words.of_level(level)
    spellings = []
    spelling_keys = []
    for place, row in enumerate(rows):
        for written in (row.expression, *row.spellings):
            spellings.append(_Spelling(place, row.reading))
            spelling_keys.append(spelling_key(written))
    return _List(len(rows), spellings, as_json(spelling_keys), frozenset(spelling_keys), f"{level.lower()}-words")
