"""Substring search from one character up, shortest expression first, and kanji and kana last.

FTS5's own tokenizers miss one- and two-character Japanese, so each field is indexed as its 1-, 2- and 3-grams. The index
only proposes; `instr` on the folded text decides. Its row id leads with the expression's length, so it needs no sort.
Each gloss and each word of a meaning is a token too, so that whole ones are found without reading the partial ones.
"""

from collections.abc import Iterable, Sequence
from operator import add, attrgetter
from typing import Literal, NamedTuple

from japanese_learning_mcp.japanese.characters import fold_characters
from japanese_learning_mcp.japanese.glosses import glosses_in, words_in
from japanese_learning_mcp.japanese.normalize import fold, normalize_expression, reading_alternatives
from japanese_learning_mcp.japanese.radicals import plain_radicals

from . import items, keys
from .filters import Filter
from .items import Family
from .rows import ItemRow
from .txn import IN_LIST, Txn, as_json, batches

Field = Literal["words", "meanings", "notes"]

WORD_START = "\n"
_ITEM_BITS = 40
ITEM_MASK = (1 << _ITEM_BITS) - 1
_AFTER_ALL_WORDS = 1 << 16
_GRAM = 3
_MOST_QUERY_GRAMS = 8
_BATCH = 2_000
# What the token of a whole gloss, and of a whole word of a meaning, leads with. A gram leads with its field's initial.
_GLOSS = "g"
_WHOLE_WORD = "e"
_LONGEST_GLOSS = 80
_NOTHING = '""'
# More than the closeness of all terms can add up to, so that one more term always wins.
_PER_TERM = 1_000
# Moved to the private-use area, punctuation is a token character and no text can be read as FTS syntax.
_AS_TOKEN_CHARACTERS = {code: 0xE000 + code for code in range(128) if not chr(code).isalnum()}


class SearchText(NamedTuple):
    """A row of `search_text`. In its three fields each entry follows a `WORD_START`."""

    item: int
    # Its row id in the index.
    position: int
    words: str
    meanings: str
    notes: str


class Needle(NamedTuple):
    """`searchable` text, and the field to look for it in."""

    field: Field
    text: str


class Term(NamedTuple):
    """One of a query's terms: its `searchable` text, the items that it names, and what else matches it, if anything."""

    text: str
    named: Sequence[int]
    needles: Sequence[Needle]


def searchable(text: str) -> str:
    """Text folded as the index holds it."""
    return fold_characters(fold(text))


def text_of(members: Family) -> SearchText:
    """What is indexed for the first item, which the others were merged into."""
    item = members[0]
    words: list[str | None] = []
    for member in members:
        words += keys.spellings_of(member)
        words += (normalize_expression(plain_radicals(name)) for name in member.names)
        words += sorted(reading_alternatives(member.reading))
        words.append(member.reading)
    meanings: list[str] = []
    for meaning in filter(None, (item.meaning_zh, item.meaning_en, item.meaning_ja)):
        # Folding joins the lines, each of which may be a gloss.
        meanings += [meaning, *meaning.splitlines()]
    return SearchText(
        item=item.seq,
        position=_rank(item) << _ITEM_BITS | item.seq,
        words=_lines(words),
        meanings=_lines(meanings),
        notes=_lines([item.notes]),
    )


def _rank(item: ItemRow) -> int:
    """Kanji and kana are the shortest of all, and dozens share a reading, so they would bury the words."""
    if item.is_character:
        return _AFTER_ALL_WORDS
    return len(normalize_expression(item.expression))


def stored(txn: Txn, seqs: Sequence[int]) -> set[SearchText]:
    sql = f"SELECT {', '.join(SearchText._fields)} FROM search_text WHERE item {IN_LIST}"
    return set(map(SearchText._make, txn.rows(sql, (as_json(seqs),))))


def find(txn: Txn, field: Field, needle: str, only: Filter, limit: int) -> list[int]:
    """The items whose field holds `needle`, which must be `searchable`."""
    return _matching(txn, _query(field, needle), only.also(f"instr(t.{field}, ?)", needle), limit)


def find_gloss(txn: Txn, needle: str, only: Filter, limit: int) -> list[int]:
    """The items with a meaning of which `needle` is a whole gloss."""
    return _matching(txn, _gloss_query(needle), only, limit)


def find_whole_words(txn: Txn, needle: str, only: Filter, limit: int) -> list[int]:
    """The items with a meaning that holds `needle`, and each of its words whole."""
    return _matching(txn, _whole_words_query(needle), only.also("instr(t.meanings, ?)", needle), limit)


def _matching(txn: Txn, query: str, only: Filter, limit: int) -> list[int]:
    sql = f"""
        SELECT t.item FROM search_grams g
        CROSS JOIN search_text t ON t.item = g.rowid & {ITEM_MASK}
        CROSS JOIN item_state s ON s.item = t.item
        WHERE search_grams MATCH ? AND {only.sql} ORDER BY g.rowid LIMIT ?"""
    return txn.column(sql, (query, *only.parameters, limit))


def find_several(txn: Txn, terms: Sequence[Term], only: Filter, limit: int) -> list[int]:
    """The items that match two terms or more: the most terms first, then the closest matches."""
    if len(terms) < 2:
        return []
    scores = []
    parameters: list[object] = []
    for term in terms:
        score, values = _score(term)
        scores.append(score)
        parameters += values
    named = [seq for term in terms for seq in term.named]
    sql = f"""
        SELECT t.item, {" + ".join(scores)} AS score FROM search_text t CROSS JOIN item_state s ON s.item = t.item
        WHERE t.item IN (
            SELECT rowid & {ITEM_MASK} FROM search_grams WHERE search_grams MATCH ?
            UNION ALL SELECT value FROM json_each(?)
        ) AND {only.sql} ORDER BY score DESC, t.position LIMIT ?"""
    sought = [term for term in terms if term.needles]
    candidates = _any_two(sought) if len(sought) > 1 else _NOTHING
    rows = txn.rows(sql, (*parameters, candidates, as_json(named), *only.parameters, limit))
    return [seq for seq, score in rows if score >= 2 * _PER_TERM]


def _score(term: Term) -> tuple[str, list[object]]:
    """SQL for what a term adds to the score of `search_text t`, and its parameters."""
    has_token = "t.position IN (SELECT rowid FROM search_grams WHERE search_grams MATCH ?)"
    holds_a_needle = " OR ".join(f"instr(t.{needle.field}, ?)" for needle in term.needles) or "0"
    sql = f"""CASE WHEN t.item {IN_LIST} THEN {_PER_TERM + 3}
                   WHEN NOT ({holds_a_needle}) THEN 0
                   WHEN {has_token} THEN {_PER_TERM + 2}
                   WHEN instr(t.words, ?) OR {has_token} THEN {_PER_TERM + 1}
                   ELSE {_PER_TERM} END"""
    texts = [needle.text for needle in term.needles]
    return sql, [as_json(term.named), *texts, _gloss_query(term.text), term.text, _whole_words_query(term.text)]


def _any_two(terms: Sequence[Term]) -> str:
    """Two terms are in different halves or in the same one, which takes far fewer clauses than every pair."""
    middle = len(terms) // 2
    halves = (terms[:middle], terms[middle:])
    clauses = [" AND ".join(map(_any_one, halves))]
    clauses += [_any_two(half) for half in halves if len(half) > 1]
    return _either(clauses)


def _any_one(terms: Sequence[Term]) -> str:
    return _either(_query(*needle) for term in terms for needle in term.needles)


def _either(queries: Iterable[str]) -> str:
    return "(" + " OR ".join(f"({query})" for query in queries) + ")"


def lists_every_item_once(txn: Txn) -> bool:
    sql = "SELECT rowid FROM search_grams WHERE search_grams MATCH ?"
    indexed = txn.column(sql, (_query("words", WORD_START),))
    return indexed == txn.column("SELECT position FROM search_text ORDER BY 1")


def catch_up(txn: Txn) -> None:
    """Index what this transaction touched. FTS5 is quick only when given many rows at once, in order."""
    stale = sorted(txn.stale_search_text)
    txn.stale_search_text.clear()
    if len(stale) > _BATCH and len(stale) > 2 * txn.count("SELECT count(*) FROM item_state"):
        # Taking a row out costs as much as putting one in, and after the undo of a large import few are left.
        clear(txn)
        stale = txn.column("SELECT item FROM item_state ORDER BY item")
    for batch in batches(stale, _BATCH):
        reindex(txn, batch)
    compact_after(txn, len(stale))


def compact_after(txn: Txn, items_indexed: int) -> None:
    if items_indexed > _BATCH:
        compact(txn)


def compact(txn: Txn) -> None:
    """Merge the index into one segment, which also drops what was deleted from it."""
    txn.conn.execute("INSERT INTO search_grams (search_grams) VALUES ('optimize')")


def clear(txn: Txn) -> None:
    txn.conn.execute("DELETE FROM search_text")
    txn.conn.execute("INSERT INTO search_grams (search_grams) VALUES ('delete-all')")


def reindex(txn: Txn, seqs: Sequence[int]) -> None:
    before = stored(txn, seqs)
    current = {text_of(family) for family in items.families(txn, seqs) if family[0].is_live}
    old = sorted(before - current, key=attrgetter("position"))
    new = sorted(current - before, key=attrgetter("position"))
    txn.conn.executemany("DELETE FROM search_text WHERE item = ?", [(text.item,) for text in old])
    txn.insert_many("search_text", SearchText._fields, new)
    remove = "INSERT INTO search_grams (search_grams, rowid, grams) VALUES ('delete', ?, ?)"
    txn.conn.executemany(remove, map(_index_row, old))
    txn.conn.executemany("INSERT INTO search_grams (rowid, grams) VALUES (?, ?)", map(_index_row, new))


def _lines(texts: Iterable[str | None]) -> str:
    lines = [WORD_START + searchable(text) for text in dict.fromkeys(texts) if text]
    return "".join(dict.fromkeys(lines))


def _index_row(text: SearchText) -> tuple[int, str]:
    tokens = [_grams("words", text.words), _grams("meanings", text.meanings), _grams("notes", text.notes)]
    tokens += [_token(_GLOSS, gloss) for gloss in glosses_in(text.meanings) if len(gloss) <= _LONGEST_GLOSS]
    # A word holds no punctuation.
    tokens += [_WHOLE_WORD + word for word in set(words_in(text.meanings))]
    return text.position, " ".join(tokens)


def _token(kind: str, text: str) -> str:
    return kind + text.translate(_AS_TOKEN_CHARACTERS)


def _gloss_query(needle: str) -> str:
    return f'"{_token(_GLOSS, needle)}"'


def _whole_words_query(needle: str) -> str:
    words = words_in(needle)[:_MOST_QUERY_GRAMS] or [needle]
    return " ".join(f'"{_token(_WHOLE_WORD, word)}"' for word in words)


def _grams(field: Field, text: str) -> str:
    """Each follows a space and its field's initial."""
    marked = text.translate(_AS_TOKEN_CHARACTERS)
    pairs = list(map(add, marked, marked[1:]))
    triples = map(add, pairs, marked[2:])
    return f" {field[0]}".join(["", *{*marked, *pairs, *triples}])


def _query(field: Field, needle: str) -> str:
    """A few grams from the needle's start, and its last."""
    marked = needle.translate(_AS_TOKEN_CHARACTERS)
    last = max(0, len(marked) - _GRAM)
    starts = [*range(0, last, _GRAM)[: _MOST_QUERY_GRAMS - 1], last]
    return " ".join(f'"{field[0]}{marked[start : start + _GRAM]}"' for start in starts)
