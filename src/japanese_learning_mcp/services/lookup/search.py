"""Finding items by whatever a learner might type: `search_items`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.japanese import romaji
from japanese_learning_mcp.japanese.normalize import bare, spelling_key
from japanese_learning_mcp.models.arguments import SearchItems
from japanese_learning_mcp.models.results import FoundItem, SearchResult
from japanese_learning_mcp.models.terms import JlptLevel, Status
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import items, keys, text_index
from japanese_learning_mcp.store.filters import Filter, filter_for, unknown_name_warning
from japanese_learning_mcp.store.findings import REAL_MISTAKE
from japanese_learning_mcp.store.tables import MISTAKES, Table
from japanese_learning_mcp.store.text_index import Needle
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

from . import confusions, matching, terms

_RELATIONS_SHOWN = 10
_MISTAKES_SHOWN = 3
_ROMAJI_DEINFLECTED = 4
# Shorter romaji is as likely an English word, whose meaning matches it would bury.
_SHORTEST_ROMAJI_PREFIX = 3
_SHORTEST_LOOSE_ROMAJI = 5


class _Rank(NamedTuple):
    """A kind of match, and how to fetch its items in order. A full page spares the ranks below it."""

    match: str
    fetch: Callable[[], Iterable[int]]


class _Scope(NamedTuple):
    """Which items a search may return, and how many of a rank it needs."""

    asked: Filter
    # Only its exact spelling finds an archived item unasked.
    only: Filter
    limit: int


@dataclass(slots=True)
class _Row(views.Wording):
    """What a page shows of most items. Loading them whole would take longer than the search."""

    jlpt_level: JlptLevel
    notes: str | None
    status: Status


_ROWS = Table("items", _Row, {"status": "(SELECT status FROM item_state WHERE item = items.seq)"})


def search_items(txn: Txn, sent: SearchItems) -> SearchResult:
    """One page of items, the closest kind of match first."""
    end = sent.offset + sent.limit
    asked = filter_for(txn, sent, sent.status)
    scope = _Scope(asked, asked if sent.status else asked.also("s.status <> 'archived'"), end + 1)
    query = terms.trimmed(sent.query)
    found = _collect(_ranks_of_whole(txn, query, scope), scope.limit)
    listed = [] if found else terms.terms_of(query)
    if listed:
        found = _collect(_ranks_of_terms(txn, listed[: terms.MOST_TERMS], scope), scope.limit)
    page = _rows(txn, list(found)[sent.offset : end])
    warnings = [
        None if found else unknown_name_warning(txn, sent),
        terms.TOO_MANY if len(listed) > terms.MOST_TERMS else None,
        views.dictionary_warning(sent.query),
    ]
    return {
        "items": [_found_item(txn, row, found[row.seq]) for row in page],
        "has_more": len(found) > end,
        "warning": views.joined(warnings),
    }


def _collect(ranks: Iterable[_Rank], limit: int) -> dict[int, str]:
    """Each item with its closest match, in order."""
    found: dict[int, str] = {}
    for rank in ranks:
        for seq in rank.fetch():
            found.setdefault(seq, rank.match)
        if len(found) >= limit:
            break
    return found


def _ranks_of_whole(txn: Txn, query: str, scope: _Scope) -> list[_Rank]:
    if not text_index.searchable(query):
        sql = f"SELECT s.item FROM item_state s WHERE {scope.only.sql} ORDER BY s.item DESC LIMIT ?"
        return [_Rank("filter", partial(txn.column, sql, (*scope.only.parameters, scope.limit)))]
    search = _Search(txn, query, scope)
    return [*search.ranks_by_name(), *search.ranks_by_text()]


def _ranks_of_terms(txn: Txn, listed: Sequence[str], scope: _Scope) -> Iterator[_Rank]:
    """The items that match several terms, and then those that match one, rank by rank."""
    searches = [_Search(txn, term, scope) for term in listed]
    matched = [search.as_term() for search in searches]
    named = [seq for term in matched for seq in term.named]
    only = Filter(f"({scope.only.sql} OR s.item {IN_LIST})", (*scope.only.parameters, as_json(named)))
    yield _Rank("terms", partial(text_index.find_several, txn, matched, only, scope.limit))
    yield _Rank("terms", partial(terms.in_turn, [term.named for term in matched]))
    for ranks in zip(*(search.ranks_by_text() for search in searches), strict=True):
        yield _Rank("terms", partial(terms.in_turn, [list(rank.fetch()) for rank in ranks]))


class _Search:
    """The ways in which one text, a whole query or one of its terms, finds items."""

    def __init__(self, txn: Txn, query: str, scope: _Scope) -> None:
        self._txn = txn
        self._query = query
        self._scope = scope
        self._needle = text_index.searchable(query)
        self._word = text_index.searchable(bare(query)) or self._needle
        self._kana = romaji.kana_readings(query)

    def ranks_by_name(self) -> list[_Rank]:
        """The items that the text is a name of. These are few, and are fetched whole."""
        return [
            _Rank("expression", self._spelled),
            _Rank("reading", self._sounded),
            _Rank("form", self._in_another_form),
        ]

    def ranks_by_text(self) -> list[_Rank]:
        """The items that hold the text."""
        only, limit = self._scope.only, self._scope.limit
        return [
            _Rank("prefix", self._begun),
            _Rank("substring", partial(self._holding, Needle("words", self._word))),
            _Rank("meaning", partial(text_index.find_gloss, self._txn, self._needle, only, limit)),
            _Rank("meaning", partial(text_index.find_whole_words, self._txn, self._needle, only, limit)),
            _Rank("meaning", partial(self._holding, Needle("meanings", self._needle))),
            _Rank("notes", partial(self._holding, Needle("notes", self._needle))),
        ]

    def as_term(self) -> text_index.Term:
        named = [seq for rank in self.ranks_by_name() for seq in rank.fetch()]
        needles = []
        if not terms.is_one_letter(self._query):
            needles = [Needle("words", self._word), Needle("meanings", self._needle), Needle("notes", self._needle)]
        return text_index.Term(self._needle, list(dict.fromkeys(named)), needles + self._romaji_prefixes())

    def _spelled(self) -> list[int]:
        return _shortest_first(self._txn, matching.by_spelling(self._txn, self._query), self._scope.asked)

    def _sounded(self) -> list[int]:
        seqs = keys.find(self._txn, keys.READING, [spelling_key(self._query), *self._kana])
        return _shortest_first(self._txn, seqs, self._scope.only)

    def _in_another_form(self) -> list[int]:
        """Standard forms, and after them those of rough, dialect and literary speech, the likeliest first."""
        txn = self._txn
        standard = [*matching.by_form(txn, self._query), *matching.by_characters(txn, self._query)]
        standard += keys.find(txn, keys.SOUND, map(romaji.short_sound, self._kana))
        for reading in self._kana[:_ROMAJI_DEINFLECTED]:
            standard += matching.by_inflection(txn, reading)
        loose = self._in_a_loose_form()
        allowed = set(_shortest_first(txn, loose, self._scope.only))
        return _shortest_first(txn, standard, self._scope.only) + [seq for seq in loose if seq in allowed]

    def _in_a_loose_form(self) -> list[int]:
        # Run together, a second term could pass for the ending of the first.
        if terms.has_several(self._query):
            return []
        if not self._kana:
            return matching.by_loose_form(self._txn, self._query)
        if len(self._kana[0]) < _SHORTEST_LOOSE_ROMAJI:
            return []
        return matching.by_loose_form(self._txn, self._kana[0])

    def _begun(self) -> list[int]:
        needles = [Needle("words", text_index.WORD_START + self._word), *self._romaji_prefixes()]
        return [seq for needle in needles for seq in self._holding(needle)]

    def _romaji_prefixes(self) -> list[Needle]:
        if not self._kana or len(self._kana[0]) < _SHORTEST_ROMAJI_PREFIX:
            return []
        return [Needle("words", text_index.WORD_START + self._kana[0])]

    def _holding(self, needle: Needle) -> list[int]:
        return text_index.find(self._txn, needle.field, needle.text, self._scope.only, self._scope.limit)


def _shortest_first(txn: Txn, seqs: Sequence[int], only: Filter) -> list[int]:
    if not seqs:
        return []
    sql = f"""SELECT s.item FROM search_text t CROSS JOIN item_state s ON s.item = t.item
              WHERE t.item {IN_LIST} AND {only.sql} ORDER BY t.position"""
    return txn.column(sql, (as_json(seqs), *only.parameters))


def _rows(txn: Txn, seqs: Sequence[int]) -> list[_Row]:
    if not seqs:
        return []
    by_seq = {row.seq: row for row in txn.scan(_ROWS, f"WHERE seq {IN_LIST}", (as_json(seqs),))}
    return [by_seq[seq] for seq in seqs]


def _found_item(txn: Txn, row: _Row, match: str) -> FoundItem:
    """Only an exact match comes with its history, so that a page stays short."""
    found: FoundItem = {
        **views.fields(row, row.jlpt_level, row.status),
        "match": match,
        "notes": None,
        "version": None,
        "mastery": None,
        "next_due_at": None,
        "relations": None,
        "mistakes": None,
    }
    if match in ("expression", "notes"):
        found["notes"] = row.notes
    if match == "expression":
        item = items.load(txn, row.seq)
        clauses = f"WHERE item {IN_LIST} AND {REAL_MISTAKE} ORDER BY at DESC, seq DESC LIMIT {_MISTAKES_SHOWN}"
        mistakes = txn.select(MISTAKES, clauses, (as_json(items.family(txn, item.seq)),))
        found["version"] = items.version_of(txn, item.seq)
        found["mastery"] = views.mastery(item)
        found["next_due_at"] = iso(item.state.due_at)
        found["relations"] = views.relations_of(txn, item.seq, _RELATIONS_SHOWN)
        found["mistakes"] = [confusions.mistake_view(txn, mistake) for mistake in mistakes]
    return found
