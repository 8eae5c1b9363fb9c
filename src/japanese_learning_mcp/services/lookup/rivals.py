"""Saved items that mean the same, so that asking for one by its meaning may rightly bring the other."""

from japanese_learning_mcp.japanese import meanings
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import items, text_index
from japanese_learning_mcp.store.filters import Filter
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import Txn

_MOST_COMPARED = 20


def rivals_of(txn: Txn, item: Item) -> list[Item]:
    glosses = meanings.glosses_of(views.meaning(txn, item))
    if not glosses:
        return []
    others = Filter("s.item <> ? AND s.status <> 'archived'", (item.seq,))
    found = text_index.find(txn, "meanings", text_index.searchable(glosses[0].text), others, _MOST_COMPARED)
    return [other for other in items.load_many(txn, found) if is_rival(txn, item, other)]


def is_rival(txn: Txn, asked: Item, other: Item) -> bool:
    """Whether `other` is a right answer to the meaning that this learner is shown for `asked`."""
    # The question says whether it wants a kanji, a kana or a word.
    if (asked.is_character or other.is_character) and asked.item_type != other.item_type:
        return False
    field = views.meaning_field(txn, asked)
    return meanings.also_fits(asked.value_of(field), other.value_of(field))
