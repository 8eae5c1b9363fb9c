"""Finding the links between items, as they stand after merges."""

from typing import NamedTuple, TypeVar

from japanese_learning_mcp.models.terms import SYMMETRIC_RELATIONS

from . import items
from .rows import Item, Name, Relation
from .tables import RELATIONS
from .txn import Txn

End = TypeVar("End", Item, Name)


class Link(NamedTuple):
    """What makes two relations the same."""

    relation_type: str
    start: int
    end: int


def twins_of(txn: Txn, relation: Relation) -> list[int]:
    """This relation, and those that a merge has made the same."""
    wanted = _link(txn, relation)
    candidates = _touching(txn, items.root_of(txn, relation.from_item))
    return [other.seq for other in candidates if _link(txn, other) == wanted]


def by_link(txn: Txn, seq: int) -> dict[Link, Relation]:
    """An item's relations by type and ends. A merge can leave twins and loops, which are hidden but kept for undo."""
    found: dict[Link, Relation] = {}
    for relation in sorted(_touching(txn, seq), key=_explained_and_newest_first):
        link = _link(txn, relation)
        if link.start != link.end:
            found.setdefault(link, relation)
    return found


def in_order(relation_type: str, start: End, end: End) -> tuple[End, End]:
    """The ends as they are stored and shown. Those of a symmetric relation go by id."""
    if relation_type in SYMMETRIC_RELATIONS and end.id < start.id:
        return end, start
    return start, end


def ends(txn: Txn, relation: Relation) -> tuple[Name, Name]:
    """The two items that a relation joins today."""
    start = items.name_of(txn, relation.from_item)
    end = items.name_of(txn, relation.to_item)
    return in_order(relation.relation_type, start, end)


def _link(txn: Txn, relation: Relation) -> Link:
    start, end = ends(txn, relation)
    return Link(relation.relation_type, start.seq, end.seq)


def _touching(txn: Txn, seq: int) -> list[Relation]:
    outgoing = items.newest_rows(txn, RELATIONS, seq, column="from_item")
    incoming = items.newest_rows(txn, RELATIONS, seq, column="to_item")
    return outgoing + incoming


def _explained_and_newest_first(relation: Relation) -> tuple[bool, int]:
    return relation.explanation is None, -relation.seq
