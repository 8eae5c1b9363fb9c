"""Confusions: which word the learner gave when another was wanted, how often, and whether it still happens."""

from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.japanese.normalize import normalize_expression
from japanese_learning_mcp.models.results import ConfusedWith, Confusion, MistakeView
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.state import replay
from japanese_learning_mcp.store import confused_texts, items
from japanese_learning_mcp.store.rows import Item, Mistake, Name
from japanese_learning_mcp.store.tables import MISTAKES
from japanese_learning_mcp.store.txn import Txn

from . import confused_word, identity, matching


class Other(NamedTuple):
    """What was given instead: a saved item, or else the text. With neither, there was no confusion."""

    item: int | None = None
    text: str | None = None

    @property
    def exists(self) -> bool:
        return bool(self.item or self.text)


class _Word(NamedTuple):
    """The other word as it is shown today."""

    id: str | None
    expression: str


def stated(txn: Txn, wanted: Item | None, reference: str) -> Other:
    """The word that the tutor named in `confused_with`. A form of the wanted word is none."""
    other = identity.find(txn, reference, "confused_with", wanted.item_type if wanted else None)
    if other and not confused_word.may_be_meant(other, reference, wanted):
        other = None
    if wanted and other and other.seq == wanted.seq:
        raise UserError(f"confused_with is {wanted.expression} itself. Send the word given instead, or leave it out.")
    other = other or confused_word.item_named(txn, wanted.seq if wanted else None, reference)
    if other is None:
        return Other(text=reference)
    return Other() if wanted and other.seq == wanted.seq else Other(other.seq)


def inferred(txn: Txn, wanted: Item, answer: str) -> Other:
    """The saved item that a wrong answer names, if it names exactly one and cannot be the wanted word."""
    if wanted.is_kana or wanted.seq in matching.by_reading(txn, answer):
        return Other()
    seqs = matching.rivals_named_by(txn, answer, wanted)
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
    if not mistake.confused_item and not mistake.confused_text:
        return None
    wanted = items.load(txn, mistake.item) if mistake.item else None
    other = _other_word(txn, mistake, wanted.id if wanted else None)
    if other is None:
        return None
    count = 1
    if wanted:
        confusion = _by_other_word(txn, wanted).get(other)
        if confusion:
            count = confusion["count"]
    return {"id": other.id, "expression": other.expression, "count": count}


def mistake_view(txn: Txn, mistake: Mistake) -> MistakeView:
    """The mistake as results show it, with the other word as it stands today."""
    view = views.mistake(txn, mistake)
    other = _other_word(txn, mistake, view["item_id"])
    if other:
        view["confused_with"] = other.expression if other.id else mistake.confused_text
    return view


def is_still_confused(txn: Txn, seq: int) -> bool:
    """For an item whose state has `confused_at`. Replay cannot tell that a text names the item itself."""
    return not confused_texts.may_name_itself(txn, seq) or bool(open_confusions_of(txn, items.load(txn, seq)))


def still_confused(txn: Txn, seqs: Iterable[int]) -> list[int]:
    return [seq for seq in seqs if is_still_confused(txn, seq)]


def naming_by_text(txn: Txn, item: Item) -> list[Mistake]:
    """The mistakes that named this item as the other word before it was saved."""
    itemless = txn.select(MISTAKES, "WHERE item IS NULL AND confused_text IS NOT NULL AND withdrawn_by IS NULL")
    if not itemless and not confused_texts.exist(txn):
        return []
    openings = confused_word.openings_of(txn, item)
    candidates = []
    for mistake in itemless:
        if confused_texts.key_of(mistake.confused_text or "").startswith(tuple(openings)):
            candidates.append(mistake)
    for seq in confused_texts.find(txn, openings):
        candidates += [mistake for mistake in items.newest_rows(txn, MISTAKES, seq) if mistake.confused_text]
    word = _Word(item.id, item.expression)
    return [mistake for mistake in candidates if _other_word(txn, mistake, None) == word]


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
    if confused_texts.exist(txn):
        wanted |= dict.fromkeys(confused_texts.find(txn, confused_word.openings_of(txn, item)))
    for other in items.load_many(txn, wanted):
        incoming = _by_other_word(txn, other).get(_Word(item.id, item.expression))
        if incoming:
            found.append(incoming)
    return found


def open_confusions(txn: Txn, limit: int) -> list[Confusion]:
    """The most repeated among the latest."""
    sql = "SELECT item FROM item_state WHERE confused_at IS NOT NULL ORDER BY confused_at DESC LIMIT ? OFFSET ?"
    found: list[Confusion] = []
    room = 2 * limit
    seen = 0
    while room and (seqs := txn.column(sql, (room, seen))):
        seen += len(seqs)
        for item in items.load_many(txn, seqs):
            its_own = open_confusions_of(txn, item)
            found += its_own
            # One that was confused only with itself takes no other's place.
            if its_own:
                room -= 1
    return sorted(found, key=itemgetter("count"), reverse=True)[:limit]


def _by_other_word(txn: Txn, item: Item) -> dict[_Word, Confusion]:
    found: dict[_Word, Confusion] = {}
    # The same slip is often made again, and is looked up once.
    known: dict[Other, _Word | None] = {}
    for mistake in items.newest_rows(txn, MISTAKES, item.seq):
        if mistake.is_excused or not (mistake.confused_item or mistake.confused_text):
            continue
        slip = Other(mistake.confused_item, mistake.confused_text)
        if slip not in known:
            known[slip] = _other_word(txn, mistake, item.id)
        other = known[slip]
        if other is None:
            continue
        if other not in found:
            found[other] = {
                "item_id": item.id,
                "expression": item.expression,
                "confused_with": other.expression,
                "confused_with_id": other.id,
                "count": 0,
                "open": _is_open(mistake, item),
                "last_at": iso(mistake.at),
            }
        found[other]["count"] += 1
    return found


def _is_open(mistake: Mistake, item: Item) -> bool:
    """Replay has the last word on a mistake that a wrong clock dated in the future."""
    is_settled = item.state.confused_at is None and item.state.status != "archived"
    return not is_settled and replay.confusion_is_open(mistake, item.state.settled_day)


def _other_word(txn: Txn, mistake: Mistake, wanted_id: str | None) -> _Word | None:
    """Text that has since been saved counts as that item. Two items that were merged are one word, and no confusion."""
    other: Name | Item | None
    if mistake.confused_item:
        other = items.name_of(txn, mistake.confused_item)
    elif mistake.confused_text:
        other = confused_word.item_named(txn, mistake.item, mistake.confused_text)
        if other is None:
            return _Word(None, normalize_expression(mistake.confused_text) or mistake.confused_text)
    else:
        return None
    return None if other.id == wanted_id else _Word(other.id, other.expression)
