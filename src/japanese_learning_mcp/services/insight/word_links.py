"""The words that belong together on the dashboard: those that were mixed up, and those that the tutor linked."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from japanese_learning_mcp.models.dashboard import ItemLink, MixUp, Pair, Word
from japanese_learning_mcp.models.terms import SYMMETRIC_RELATIONS
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.store import items, relations
from japanese_learning_mcp.store.rows import Item, Name
from japanese_learning_mcp.store.tables import ITEMS, MISTAKES, RELATIONS
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

# Two words in either order, each as its seq or, if it is not saved, as its text.
_Ends = frozenset[int | str]


class WordLinks(NamedTuple):
    open_pairs: list[Pair]
    # By seq. It has the confusions that are over too.
    by_item: Mapping[int, list[ItemLink]]


class _Relation(NamedTuple):
    relation_type: str
    start: Name
    end: Name
    explanation: str | None


def words_with_ids(txn: Txn, ids: Iterable[str]) -> dict[str, Word]:
    """Each as the page names it, by its id."""
    words = {}
    for item in txn.select(ITEMS, f"WHERE id {IN_LIST}", (as_json(list(ids)),)):
        words[item.id] = Word(item.expression, item.seq, item.reading, views.meaning(txn, item), item.item_type)
    return words


def word_links(txn: Txn) -> WordLinks:
    related = _relations(txn)
    pairs = _pairs(txn, related)
    by_item: dict[int, list[ItemLink]] = defaultdict(list)
    for pair in pairs.values():
        _add_confusion(by_item, pair)
    for ends, its_relations in related.items():
        for relation in its_relations:
            # The pair has said it already.
            if ends not in pairs or relation.explanation not in (None, pairs[ends].explanation):
                _add_relation(by_item, relation)
    open_pairs = [pair for pair in pairs.values() if any(mix_up.is_open for mix_up in pair.mix_ups)]
    return WordLinks(sorted(open_pairs, key=_weight, reverse=True), dict(by_item))


def _weight(pair: Pair) -> tuple[int, int, str]:
    times = sum(mix_up.times for mix_up in pair.mix_ups if mix_up.is_open)
    return times, len(pair.mix_ups), max(mix_up.last_at for mix_up in pair.mix_ups)


def _relations(txn: Txn) -> dict[_Ends, list[_Relation]]:
    """One of each type for two words, as after merges. One that tells them apart, and is explained, comes first."""
    order = "relation_type <> 'confusable_with', explanation IS NULL, seq DESC"
    found: dict[_Ends, list[_Relation]] = defaultdict(list)
    for row in txn.select(RELATIONS, f"WHERE withdrawn_by IS NULL ORDER BY {order}"):
        start, end = relations.ends(txn, row)
        if start.seq == end.seq:
            continue
        known = found[frozenset((start.seq, end.seq))]
        if not any(each.relation_type == row.relation_type and each.start == start for each in known):
            known.append(_Relation(row.relation_type, start, end, row.explanation))
    return dict(found)


def _pairs(txn: Txn, related: Mapping[_Ends, Sequence[_Relation]]) -> dict[_Ends, Pair]:
    sql = """SELECT DISTINCT item FROM mistakes
             WHERE withdrawn_by IS NULL AND item IS NOT NULL AND coalesce(confused_item, confused_text) IS NOT NULL"""
    seqs = dict.fromkeys(items.root_of(txn, seq) for seq in txn.column(sql))
    mix_ups: dict[_Ends, list[MixUp]] = defaultdict(list)
    explained: dict[_Ends, str] = {}
    for item in items.load_many(txn, seqs):
        for mix_up, explanation in _mix_ups_of(txn, item):
            ends = frozenset((item.seq, mix_up.given.seq or mix_up.given.expression))
            mix_ups[ends].append(mix_up)
            if explanation:
                explained.setdefault(ends, explanation)
    pairs = {}
    for ends, directions in mix_ups.items():
        explanations = [relation.explanation for relation in related.get(ends, ())]
        explanation = next(filter(None, explanations), explained.get(ends))
        pairs[ends] = Pair(sorted(directions, key=attrgetter("times"), reverse=True), explanation)
    return pairs


def _mix_ups_of(txn: Txn, item: Item) -> list[tuple[MixUp, str | None]]:
    """What the item was taken for, each with what the tutor last said about it."""
    found = confusions.confusions_of(txn, item)
    words = words_with_ids(txn, [item.id, *filter(None, (each["confused_with_id"] for each in found))])
    explanations = _explanations(txn, item)
    mix_ups = []
    for confusion in found:
        other_id = confusion["confused_with_id"]
        given = words[other_id] if other_id else Word(confusion["confused_with"])
        is_open = confusion["open"] and item.state.status != "archived"
        mix_up = MixUp(words[item.id], given, confusion["count"], is_open, confusion["last_at"])
        mix_ups.append((mix_up, explanations.get(other_id or given.expression)))
    return mix_ups


def _explanations(txn: Txn, item: Item) -> dict[str, str]:
    """By the other word's id, or by its text if it is not saved."""
    found: dict[str, str] = {}
    asked: set[confusions.Other] = set()
    for mistake in items.newest_rows(txn, MISTAKES, item.seq):
        slip = confusions.Other(mistake.confused_item, mistake.confused_text)
        if not mistake.explanation or mistake.is_excused or slip in asked:
            continue
        asked.add(slip)
        other = confusions.confused_with(txn, mistake)
        if other:
            found.setdefault(other["id"] or other["expression"], mistake.explanation)
    return found


def _add_confusion(by_item: dict[int, list[ItemLink]], pair: Pair) -> None:
    first, *opposite = pair.mix_ups
    times_back = opposite[0].times if opposite else 0
    sides = ((first.wanted, first.given, first.times, times_back), (first.given, first.wanted, times_back, first.times))
    for word, other, taken, given in sides:
        if word.seq:
            by_item[word.seq].append(ItemLink("mixed_up", other.expression, other.seq, pair.explanation, taken, given))


def _add_relation(by_item: dict[int, list[ItemLink]], relation: _Relation) -> None:
    kind, start, end, explanation = relation
    kind_from_the_end = kind if kind in SYMMETRIC_RELATIONS else f"{kind}_reversed"
    by_item[start.seq].append(ItemLink(kind, end.expression, end.seq, explanation))
    by_item[end.seq].append(ItemLink(kind_from_the_end, start.expression, start.seq, explanation))
