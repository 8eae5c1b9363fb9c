"""Saved items that mean the same, so that asking for one by its meaning may rightly bring the other."""

from itertools import islice

from japanese_learning_mcp.japanese import meanings
from japanese_learning_mcp.japanese.normalize import bare
from japanese_learning_mcp.models.terms import MEANING_FIELDS
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import text_index
from japanese_learning_mcp.store.filters import Filter
from japanese_learning_mcp.store.rows import ItemRow
from japanese_learning_mcp.store.tables import ITEMS
from japanese_learning_mcp.store.txn import Txn

_MOST_COMPARED = 30
_VERB_ENDINGS = tuple("うくぐすつぬぶむる")


def rivals_of(txn: Txn, item: ItemRow, limit: int) -> list[ItemRow]:
    """Those found by the meaning that is shown come first, and the shortest of them first."""
    others = Filter("s.item <> ? AND s.status <> 'archived'", (item.seq,))
    found: list[int] = []
    for field in _fields_of(txn, item):
        glosses = meanings.glosses_of(item.value_of(field))
        if glosses:
            found += text_index.find_gloss(txn, text_index.searchable(glosses[0].text), others, _MOST_COMPARED)
    candidates = (txn.get(ITEMS, seq) for seq in dict.fromkeys(found))
    return list(islice((other for other in candidates if is_rival(txn, item, other)), limit))


def is_rival(txn: Txn, asked: ItemRow, other: ItemRow) -> bool:
    """Whether `other` is a right answer to the meaning that this learner is shown for `asked`."""
    # The question says whether it wants a word, a pattern, a kanji or a kana.
    if asked.item_type != other.item_type and not {asked.item_type, other.item_type} <= {"vocabulary", "phrase"}:
        return False
    # Listed words get their Chinese one by one, so the other may have only its English yet.
    shared = [field for field in _fields_of(txn, asked) if other.has(field)]
    if not shared:
        return False
    ours = asked.value_of(shared[0])
    theirs = other.value_of(shared[0])
    if are_verb_and_noun(ours, asked.expression, theirs, other.expression):
        return False
    return meanings.also_fits(ours, theirs)


def _fields_of(txn: Txn, item: ItemRow) -> list[str]:
    """Its meanings, the one that is shown first."""
    fields = dict.fromkeys([views.meaning_field(txn, item), *MEANING_FIELDS])
    return [field for field in fields if item.has(field)]


def are_verb_and_noun(meaning: str, expression: str, other_meaning: str, other_expression: str) -> bool:
    """合う is "to match", and 試合 a "match". Either may come first."""
    if _is_verb_and_noun(meaning, other_meaning, other_expression):
        return True
    return _is_verb_and_noun(other_meaning, meaning, expression)


def _is_verb_and_noun(first: str, second: str, second_expression: str) -> bool:
    may_be_verb = second.lower().startswith("to ") or bare(second_expression).endswith(_VERB_ENDINGS)
    return first.lower().startswith("to ") and not may_be_verb
