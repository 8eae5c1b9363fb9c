"""Confusions: which word the learner gave when another was wanted, how often, and whether it still happens."""

from typing import NamedTuple

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.japanese.normalize import normalize_expression
from japanese_learning_mcp.models.results import ConfusedWith, Confusion
from japanese_learning_mcp.models.terms import ITEM_TYPES
from japanese_learning_mcp.services.state import replay
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import Row, Txn

from . import identity, matching


class Other(NamedTuple):
    """What was given instead: a saved item, or else the text."""

    item: int | None = None
    text: str | None = None


def stated(txn: Txn, wanted: Item | None, reference: str) -> Other:
    other = identity.find(txn, reference, "confused_with")
    if wanted and other and other["seq"] == wanted["seq"]:
        raise UserError(
            f"confused_with is {wanted['expression']} itself. Send the word given instead, or leave it out."
        )
    if other:
        return Other(other["seq"])
    forms = [seq for seq in matching.by_form(txn, reference) if not wanted or seq != wanted["seq"]]
    return Other(forms[0]) if len(forms) == 1 else Other(text=reference)


def inferred(txn: Txn, wanted: Item, answer: str) -> Other:
    if wanted["seq"] in matching.by_reading(txn, answer):
        return Other()
    seqs = matching.named_by(txn, answer)
    named = items.load_many(txn, seqs) if wanted["seq"] not in seqs else []
    # 日 the kanji is no rival to 日 the word, unless a kanji was wanted.
    named = [item for item in named if (item["item_type"] == "kanji") == (wanted["item_type"] == "kanji")] or named
    if len(named) != 1 or matching.is_variant(named[0]["expression"], named[0]["reading"], wanted):
        return Other()
    # A kana answer can be one word's reading and another's inflection: きた is 北, and 来た.
    if not matching.by_spelling(txn, answer) and matching.is_form_of(txn, answer, wanted):
        return Other()
    return Other(named[0]["seq"])


def confused_with(txn: Txn, mistake: Row) -> ConfusedWith | None:
    """The confusion that this mistake belongs to, counted in its direction."""
    other = _other_word(txn, mistake)
    if other is None:
        return None
    counts = confusions_of(txn, items.load(txn, mistake["item"])) if mistake["item"] else []
    count = next((c["count"] for c in counts if (c["confused_with_id"], c["confused_with"]) == other), 1)
    return {"id": other[0], "expression": other[1], "count": count}


def confusions_of(txn: Txn, item: Item) -> list[Confusion]:
    """What this item was taken for, the latest first."""
    found: dict[tuple[str | None, str], Confusion] = {}
    for mistake in items.newest_rows(txn, "mistakes", item["seq"]):
        other = _other_word(txn, mistake)
        if other is None or other[0] == item["id"]:
            continue
        latest: Confusion = {
            "item_id": item["id"],
            "expression": item["expression"],
            "confused_with": other[1],
            "confused_with_id": other[0],
            "count": 0,
            "open": replay.confusion_is_open(mistake["study_day"], item["settled_day"]),
            "last_at": iso(mistake["at"]),
        }
        found.setdefault(other, latest)["count"] += 1
    return list(found.values())


def confusions_around(txn: Txn, item: Item) -> list[Confusion]:
    """Both directions: what the item was taken for, and what it was given for."""
    given = items.newest_rows(txn, "mistakes", item["seq"], column="confused_item")
    wanted = items.load_many(txn, dict.fromkeys(items.root_of(txn, row["item"]) for row in given if row["item"]))
    incoming = [
        each for other in wanted for each in confusions_of(txn, other) if each["confused_with_id"] == item["id"]
    ]
    return confusions_of(txn, item) + incoming


def open_confusions(txn: Txn, limit: int) -> list[Confusion]:
    """The most repeated among the latest."""
    sql = "SELECT item FROM item_state WHERE confused_at IS NOT NULL ORDER BY confused_at DESC LIMIT ?"
    latest = items.load_many(txn, txn.column(sql, (2 * limit,)))
    found = [each for item in latest for each in confusions_of(txn, item) if each["open"]]
    return sorted(found, key=lambda each: -each["count"])[:limit]


def _other_word(txn: Txn, mistake: Row) -> tuple[str | None, str] | None:
    """Its id and expression. Text that has since been saved as an item counts as that item."""
    if mistake["confused_item"]:
        saved = [items.load(txn, mistake["confused_item"])]
    elif mistake["confused_text"]:
        saved = identity.named(txn, mistake["confused_text"], ITEM_TYPES)
    else:
        return None
    if len(saved) == 1:
        return saved[0]["id"], saved[0]["expression"]
    return None, normalize_expression(mistake["confused_text"]) or mistake["confused_text"]
