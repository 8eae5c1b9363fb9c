"""Substring search from one character up, shortest expression first.

FTS5's own tokenizers miss one- and two-character Japanese, so each field is indexed as its 1-, 2- and 3-grams. The index
only proposes; `instr` on the folded text decides. Its row id leads with the expression's length, so it needs no sort.
"""

from collections.abc import Iterable, Sequence

from japanese_learning_mcp.japanese.characters import fold_characters
from japanese_learning_mcp.japanese.normalize import fold, normalize_expression, reading_alternatives
from japanese_learning_mcp.models.terms import MEANING_FIELDS

from . import items, keys
from .filters import Filter
from .txn import Row, Txn

WORD_START = "\n"
_FIELDS = ("words", "meanings", "notes")
_ITEM_BITS = 40
_MOST_QUERY_GRAMS = 8
_BATCH = 2_000
# Moved to the private-use area, punctuation is a token character and no text can be read as FTS syntax.
_AS_TOKEN_CHARACTERS = {code: 0xE000 + code for code in range(128) if not chr(code).isalnum()}
EVERY_ITEM = f'"w{WORD_START.translate(_AS_TOKEN_CHARACTERS)}"'

_Text = tuple[int, int, str, str, str]


def searchable(text: str) -> str:
    return fold_characters(fold(text))


def text_of(members: Sequence[Row]) -> _Text:
    """The row of `search_text` for the first item, which the others were merged into."""
    item = members[0]
    words = [
        word
        for member in members
        for word in (
            *keys.spellings_of(member),
            *map(normalize_expression, keys.names_of(member)),
            *sorted(reading_alternatives(member["reading"])),
            member["reading"] or "",
        )
    ]
    return (
        item["seq"],
        len(normalize_expression(item["expression"])) << _ITEM_BITS | item["seq"],
        _lines(words),
        _lines(item[field] or "" for field in MEANING_FIELDS),
        _lines([item["notes"] or ""]),
    )


def find(txn: Txn, field: str, needle: str, only: Filter, limit: int) -> list[int]:
    marked = needle.translate(_AS_TOKEN_CHARACTERS)
    starts = [*range(0, len(marked) - 3, 3)[: _MOST_QUERY_GRAMS - 1], max(0, len(marked) - 3)]
    query = " ".join(f'"{field[0]}{marked[start : start + 3]}"' for start in starts)
    sql = f"""
        SELECT t.item FROM search_grams g
        CROSS JOIN search_text t ON t.item = g.rowid & {(1 << _ITEM_BITS) - 1}
        CROSS JOIN item_state s ON s.item = t.item
        WHERE search_grams MATCH ? AND instr(t.{field}, ?) AND {only.sql} ORDER BY g.rowid LIMIT ?"""
    return txn.column(sql, (query, needle, *only.parameters, limit))


def catch_up(txn: Txn) -> None:
    """Index what this transaction touched. FTS5 is quick only when given many rows at once, in order."""
    stale = sorted(txn.stale_search_text)
    txn.stale_search_text.clear()
    for start in range(0, len(stale), _BATCH):
        versions = [_stored_and_current(txn, seq) for seq in stale[start : start + _BATCH]]
        old = sorted((before for before, after in versions if before and before != after), key=lambda row: row[1])
        new = sorted((after for before, after in versions if after and before != after), key=lambda row: row[1])
        txn.conn.executemany("DELETE FROM search_text WHERE item = ?", [row[:1] for row in old])
        txn.conn.executemany("INSERT INTO search_text VALUES (?, ?, ?, ?, ?)", new)
        remove = "INSERT INTO search_grams (search_grams, rowid, grams) VALUES ('delete', ?, ?)"
        txn.conn.executemany(remove, map(_grams, old))
        txn.conn.executemany("INSERT INTO search_grams (rowid, grams) VALUES (?, ?)", map(_grams, new))
    if len(stale) > _BATCH:
        compact(txn)


def compact(txn: Txn) -> None:
    txn.conn.execute("INSERT INTO search_grams (search_grams) VALUES ('optimize')")


def clear(txn: Txn) -> None:
    txn.conn.execute("DELETE FROM search_text")
    txn.conn.execute("INSERT INTO search_grams (search_grams) VALUES ('delete-all')")


def _stored_and_current(txn: Txn, seq: int) -> tuple[_Text | None, _Text | None]:
    stored = txn.first("SELECT * FROM search_text WHERE item = ?", (seq,))
    is_live = txn.value("SELECT 1 FROM item_state WHERE item = ?", (seq,))
    return tuple(stored) if stored else None, text_of(items.members(txn, seq)) if is_live else None


def _lines(texts: Iterable[str]) -> str:
    return "".join(dict.fromkeys(WORD_START + searchable(text) for text in dict.fromkeys(texts) if text))


def _grams(row: _Text) -> tuple[int, str]:
    grams: set[str] = set()
    for field, text in zip(_FIELDS, row[2:], strict=True):
        marked, tag = text.translate(_AS_TOKEN_CHARACTERS), field[0]
        grams |= {tag + marked[start : start + size] for size in (1, 2, 3) for start in range(len(marked))}
    return row[1], " ".join(grams)
