"""Finding items by whatever a learner might type: `search_items`."""

from collections.abc import Iterator, Sequence

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.japanese import romaji
from japanese_learning_mcp.japanese.normalize import bare, spelling_key
from japanese_learning_mcp.models.arguments import SearchItems
from japanese_learning_mcp.models.results import FoundItem, SearchResult
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import items, keys, text_index
from japanese_learning_mcp.store.filters import Filter, filter_for, unknown_name_warning
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.tables import MISTAKES
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

from . import confusions, matching

_RELATIONS_SHOWN = 10
_MISTAKES_SHOWN = 3
_ROMAJI_DEINFLECTED = 4
# Shorter romaji is as likely an English word, whose meaning matches it would bury.
_SHORTEST_ROMAJI_PREFIX = 3


def search_items(txn: Txn, sent: SearchItems) -> SearchResult:
    """One page of items, the closest kind of match first."""
    end = sent.offset + sent.limit
    found: dict[int, str] = {}
    for match, seqs in _ranks(txn, sent, end + 1):
        for seq in seqs:
            found.setdefault(seq, match)
        if len(found) > end:
            break
    page = items.load_many(txn, list(found)[sent.offset : end])
    name_warning = None if found else unknown_name_warning(txn, sent)
    return {
        "items": [_found_item(txn, item, found[item.seq]) for item in page],
        "has_more": len(found) > end,
        "warning": views.joined([name_warning, views.dictionary_warning(sent.query)]),
    }


def _ranks(txn: Txn, sent: SearchItems, limit: int) -> Iterator[tuple[str, list[int]]]:
    """Each rank's items in order. Lazy, so a full page spares the ranks below it."""
    query = sent.query
    asked = filter_for(txn, sent, sent.status)
    # Only its exact spelling finds an archived item unasked.
    only = asked if sent.status else asked.also("s.status <> 'archived'")
    needle = text_index.searchable(query)
    if not needle:
        sql = f"SELECT s.item FROM item_state s WHERE {only.sql} ORDER BY s.item DESC LIMIT ?"
        yield "filter", txn.column(sql, (*only.parameters, limit))
        return
    word = text_index.searchable(bare(query))
    kana = romaji.kana_readings(query)
    yield "expression", _shortest_first(txn, matching.by_spelling(txn, query), asked)
    yield "reading", _shortest_first(txn, keys.find(txn, keys.READING, [spelling_key(query), *kana]), only)
    yield "form", _shortest_first(txn, _forms(txn, query, kana), only)
    prefixes = [word]
    if kana and len(kana[0]) >= _SHORTEST_ROMAJI_PREFIX:
        prefixes.append(kana[0])
    for prefix in filter(None, prefixes):
        yield "prefix", text_index.find(txn, "words", text_index.WORD_START + prefix, only, limit)
    yield "substring", text_index.find(txn, "words", word or needle, only, limit)
    yield "meaning", text_index.find(txn, "meanings", needle, only, limit)
    yield "notes", text_index.find(txn, "notes", needle, only, limit)


def _forms(txn: Txn, query: str, kana: Sequence[str]) -> list[int]:
    found = [*matching.by_form(txn, query), *matching.by_characters(txn, query)]
    found += keys.find(txn, keys.SOUND, map(romaji.short_sound, kana))
    for reading in kana[:_ROMAJI_DEINFLECTED]:
        found += matching.by_inflection(txn, reading)
    return found


def _shortest_first(txn: Txn, seqs: Sequence[int], only: Filter) -> list[int]:
    if not seqs:
        return []
    sql = f"""SELECT s.item FROM search_text t CROSS JOIN item_state s ON s.item = t.item
              WHERE t.item {IN_LIST} AND {only.sql} ORDER BY t.position"""
    return txn.column(sql, (as_json(seqs), *only.parameters))


def _found_item(txn: Txn, item: Item, match: str) -> FoundItem:
    """Only an exact match comes with its history, so that a page stays short."""
    found: FoundItem = {
        **views.fields(item),
        "match": match,
        "notes": None,
        "mastery": None,
        "next_due_at": None,
        "relations": None,
        "mistakes": None,
    }
    if match in ("expression", "notes"):
        found["notes"] = item.notes
    if match == "expression":
        mistakes = items.newest_rows(txn, MISTAKES, item.seq, _MISTAKES_SHOWN)
        found["mastery"] = views.mastery(item)
        found["next_due_at"] = iso(item.state.due_at)
        found["relations"] = views.relations_of(txn, item.seq, _RELATIONS_SHOWN)
        found["mistakes"] = [confusions.mistake_view(txn, mistake) for mistake in mistakes]
    return found
