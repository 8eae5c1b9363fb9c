"""Finding items by whatever a learner might type: `search_items`."""

from collections.abc import Iterator, Sequence

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.japanese import dictionary, romaji
from japanese_learning_mcp.japanese.normalize import bare, has_japanese, spelling_key
from japanese_learning_mcp.models.arguments import SearchItems
from japanese_learning_mcp.models.results import FoundItem, SearchResult
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import items, keys, text_index
from japanese_learning_mcp.store.filters import Filter, filter_for, unknown_name_warning
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json, joined

from . import matching

_RELATIONS_SHOWN = 10
_MISTAKES_SHOWN = 3
_ROMAJI_DEINFLECTED = 4
# Shorter romaji is as likely an English word, whose meaning matches it would bury.
_SHORTEST_ROMAJI_PREFIX = 3


def search_items(txn: Txn, sent: SearchItems) -> SearchResult:
    end = sent.offset + sent.limit
    found: dict[int, str] = {}
    for match, seqs in _ranks(txn, sent, end + 1):
        for seq in seqs:
            found.setdefault(seq, match)
        if len(found) > end:
            break
    page = items.load_many(txn, list(found)[sent.offset : end])
    lacks_dictionary = has_japanese(sent.query) and not dictionary.available()
    return {
        "items": [_found_item(txn, item, found[item["seq"]]) for item in page],
        "has_more": len(found) > end,
        "warning": joined([None if found else unknown_name_warning(txn, sent), dictionary.MISSING * lacks_dictionary]),
    }


def _ranks(txn: Txn, sent: SearchItems, limit: int) -> Iterator[tuple[str, list[int]]]:
    """Each rank's items in order. Lazy, so a full page spares the ranks below it."""
    query, asked = sent.query, filter_for(txn, sent, sent.status)
    only = asked if sent.status else asked.also("s.status <> 'archived'")
    needle = text_index.searchable(query)
    if not needle:
        sql = f"SELECT s.item FROM item_state s WHERE {only.sql} ORDER BY s.item DESC LIMIT ?"
        yield "filter", txn.column(sql, (*only.parameters, limit))
        return
    word, kana = text_index.searchable(bare(query)), romaji.kana_readings(query)
    yield "expression", _shortest_first(txn, matching.by_spelling(txn, query), asked)
    yield "reading", _shortest_first(txn, keys.find(txn, keys.READING, [spelling_key(query), *kana]), only)
    yield "form", _shortest_first(txn, _forms(txn, query, kana), only)
    prefixes = [word, *(each for each in kana[:1] if len(each) >= _SHORTEST_ROMAJI_PREFIX)]
    for prefix in filter(None, prefixes):
        yield "prefix", text_index.find(txn, "words", text_index.WORD_START + prefix, only, limit)
    yield "substring", text_index.find(txn, "words", word or needle, only, limit)
    yield "meaning", text_index.find(txn, "meanings", needle, only, limit)
    yield "notes", text_index.find(txn, "notes", needle, only, limit)


def _forms(txn: Txn, query: str, kana: Sequence[str]) -> list[int]:
    found = [*matching.by_form(txn, query), *matching.by_characters(txn, query)]
    found += keys.find(txn, keys.SOUND, map(romaji.short_sound, kana))
    return found + [seq for each in kana[:_ROMAJI_DEINFLECTED] for seq in matching.by_inflection(txn, each)]


def _shortest_first(txn: Txn, seqs: Sequence[int], only: Filter) -> list[int]:
    sql = f"""SELECT s.item FROM search_text t CROSS JOIN item_state s ON s.item = t.item
              WHERE t.item {IN_LIST} AND {only.sql} ORDER BY t.position"""
    return txn.column(sql, (as_json(seqs), *only.parameters)) if seqs else []


def _found_item(txn: Txn, item: Item, match: str) -> FoundItem:
    exact, seq = match == "expression", item["seq"]
    mistakes = items.newest_rows(txn, "mistakes", seq, _MISTAKES_SHOWN) if exact else []
    return {
        **views.fields(item),
        "match": match,
        "notes": item["notes"] if exact or match == "notes" else None,
        "mastery": views.mastery(item) if exact else None,
        "next_due_at": iso(item["due_at"]) if exact else None,
        "relations": views.relations_of(txn, seq, _RELATIONS_SHOWN) if exact else None,
        "mistakes": [views.mistake(txn, mistake) for mistake in mistakes] if exact else None,
    }
