"""Confusions: which word the learner gave when another was wanted, how often, and whether it still happens."""

from operator import itemgetter
from typing import NamedTuple

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.japanese.normalize import normalize_expression
from japanese_learning_mcp.models.results import ConfusedWith, Confusion
from japanese_learning_mcp.models.terms import ITEM_TYPES
from japanese_learning_mcp.services.state import replay
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.rows import Item, Mistake
from japanese_learning_mcp.store.tables import MISTAKES
from japanese_learning_mcp.store.txn import Txn

from . import identity, matching


class Other(NamedTuple):
    """What was given instead: a saved item, or else the text. With neither, there was no confusion."""

    item: int | None = None
    text: str | None = None


class _Word(NamedTuple):
    """The other word as it is shown today."""

    id: str | None
    expression: str


def stated(txn: Txn, wanted: Item | None, reference: str) -> Other:
    """The word that the tutor named in `confused_with`."""
    other = identity.find(txn, reference, "confused_with")
    if wanted and other and other.seq == wanted.seq:
        raise UserError(f"confused_with is {wanted.expression} itself. Send the word given instead, or leave it out.")
    if other:
        return Other(other.seq)
    forms = [seq for seq in matching.by_form(txn, reference) if not wanted or seq != wanted.seq]
    if len(forms) == 1:
        return Other(forms[0])
    return Other(text=reference)


def inferred(txn: Txn, wanted: Item, answer: str) -> Other:
    """The saved item that a wrong answer names, if it names exactly one and cannot be the wanted word."""
    if wanted.seq in matching.by_reading(txn, answer):
        return Other()
    seqs = matching.named_by(txn, answer)
    if wanted.seq in seqs:
        return Other()
    named = items.load_many(txn, seqs)
    # 日 the kanji is no rival to 日 the word, unless a kanji was wanted.
    named = [item for item in named if item.is_kanji == wanted.is_kanji] or named
    if len(named) != 1 or matching.is_variant(named[0].expression, named[0].reading, wanted):
        return Other()
    # A kana answer can be one word's reading and another's inflection: きた is 北, and 来た.
    if not matching.by_spelling(txn, answer) and matching.is_form_of(txn, answer, wanted):
        return Other()
    return Other(named[0].seq)


def confused_with(txn: Txn, mistake: Mistake) -> ConfusedWith | None:
    """The confusion that this mistake belongs to, counted in its direction."""
    other = _other_word(txn, mistake)
    if other is None:
        return None
    count = 1
    if mistake.item:
        confusion = _by_other_word(txn, items.load(txn, mistake.item)).get(other)
        if confusion:
            count = confusion["count"]
    return {"id": other.id, "expression": other.expression, "count": count}


def confusions_of(txn: Txn, item: Item) -> list[Confusion]:
    """What this item was taken for, the latest first."""
    return list(_by_other_word(txn, item).values())


def open_confusions_of(txn: Txn, item: Item) -> list[Confusion]:
    return [confusion for confusion in confusions_of(txn, item) if confusion["open"]]


def confusions_around(txn: Txn, item: Item) -> list[Confusion]:
    """Both directions: what the item was taken for, and what it was given for."""
    found = confusions_of(txn, item)
    given = items.newest_rows(txn, MISTAKES, item.seq, column="confused_item")
    wanted = dict.fromkeys(items.root_of(txn, mistake.item) for mistake in given if mistake.item)
    for other in items.load_many(txn, wanted):
        incoming = _by_other_word(txn, other).get(_Word(item.id, item.expression))
        if incoming:
            found.append(incoming)
    return found


def open_confusions(txn: Txn, limit: int) -> list[Confusion]:
    """The most repeated among the latest."""
    sql = "SELECT item FROM item_state WHERE confused_at IS NOT NULL ORDER BY confused_at DESC LIMIT ?"
    found: list[Confusion] = []
    for item in items.load_many(txn, txn.column(sql, (2 * limit,))):
        found += open_confusions_of(txn, item)
    return sorted(found, key=itemgetter("count"), reverse=True)[:limit]


def _by_other_word(txn: Txn, item: Item) -> dict[_Word, Confusion]:
    found: dict[_Word, Confusion] = {}
    for mistake in items.newest_rows(txn, MISTAKES, item.seq):
        other = _other_word(txn, mistake)
        if other is None or other.id == item.id:
            continue
        if other not in found:
            found[other] = {
                "item_id": item.id,
                "expression": item.expression,
                "confused_with": other.expression,
                "confused_with_id": other.id,
                "count": 0,
                "open": replay.confusion_is_open(mistake, item.state.settled_day),
                "last_at": iso(mistake.at),
            }
        found[other]["count"] += 1
    return found


def _other_word(txn: Txn, mistake: Mistake) -> _Word | None:
    """Text that has since been saved as an item counts as that item."""
    if mistake.confused_item:
        item = items.name_of(txn, mistake.confused_item)
        return _Word(item.id, item.expression)
    if not mistake.confused_text:
        return None
    saved = identity.named(txn, mistake.confused_text, ITEM_TYPES)
    if len(saved) == 1:
        return _Word(saved[0].id, saved[0].expression)
    return _Word(None, normalize_expression(mistake.confused_text) or mistake.confused_text)
