"""Keys that lead from a word to the items that were confused with it before it was saved.

Such a mistake holds only text. Without these keys, showing an item would read every mistake.
"""

from collections.abc import Iterable

from japanese_learning_mcp.japanese.normalize import bare, kanji_in
from japanese_learning_mcp.japanese.variants import outline

from .findings import Findings, Row
from .keys import COLUMNS, CONFUSED, LAST_CHARACTER, OUTLINE
from .txn import Txn, as_json

CONFUSED_KEYS = Findings("item_keys", COLUMNS, f"+kind = '{CONFUSED}'")
_KEY_LENGTH = 12


def key_of(text: str) -> str:
    """What the spellings and forms of a word begin with. A type, as in `kanji:日`, is left off."""
    word = bare(text).rpartition(":")[2]
    return outline(word)[:_KEY_LENGTH]


def row_of(seq: int, text: str) -> Row:
    return seq, CONFUSED, key_of(text)


def may_name_itself(txn: Txn, seq: int) -> bool:
    """False if each of the item's texts, like each of its spellings, has kanji, and none has a kanji of the other."""
    sql = "SELECT kind, key FROM item_keys INDEXED BY item_keys_by_item WHERE item = ? AND kind IN (?, ?)"
    rows = txn.rows(sql, (seq, CONFUSED, OUTLINE))
    texts = [key for kind, key in rows if kind == CONFUSED]
    if not texts:
        return False
    if not all(kanji_in(key) for _, key in rows):
        return True
    own = "".join(key for kind, key in rows if kind == OUTLINE)
    return not set(own).isdisjoint("".join(texts))


def exist(txn: Txn) -> bool:
    return txn.exists("SELECT 1 FROM item_keys WHERE kind = ?", (CONFUSED,))


def find(txn: Txn, openings: Iterable[str]) -> list[int]:
    """The items with a key that begins with any of these."""
    sql = """SELECT DISTINCT item FROM json_each(?) j CROSS JOIN item_keys k
             ON k.kind = ? AND k.key >= j.value AND k.key <= j.value || ? ORDER BY item"""
    return txn.column(sql, (as_json(list(openings)), CONFUSED, LAST_CHARACTER))
