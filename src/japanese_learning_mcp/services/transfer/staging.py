"""Making an import's new items before the memory is locked, so that other servers wait only while they are copied in.

They are the items that saving the rows one by one would make, and each keeps its row's place in the order of entry.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.db import lineage
from japanese_learning_mcp.importers.parsed import Entry, Parsed
from japanese_learning_mcp.japanese.normalize import normalize_expression
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.store import annex, text_index
from japanese_learning_mcp.store.item_edits import Place
from japanese_learning_mcp.store.txn import Txn, batches, new_id

from . import new_items
from .anki_history import HistorySaver
from .entry_identity import AFFIX_LABEL
from .listed_identity import finder_for
from .new_items import Overrides

_LABEL = normalize_expression(AFFIX_LABEL)


class Row(NamedTuple):
    """An entry, and the place that it takes if it makes a new item."""

    entry: Entry
    place: Place | None = None


class Staged(NamedTuple):
    path: Path
    blueprint: annex.Blueprint
    # Where the memory's log ended before anything was looked up in it.
    last_change: lineage.Logged | None
    # One for each entry, numbered from 1.
    places: Sequence[Place]
    # The numbers of those that the annex holds.
    made: Sequence[int]


def stage(memory: Memory, parsed: Parsed, overrides: Overrides, path: Path, tick: Callable[[], object]) -> Staged:
    """Fill an annex at `path`. `tick` is called for each row that it takes."""
    overrides.apply_to(parsed)
    with memory.transaction() as txn:
        blueprint = annex.blueprint_of(txn)
        last_change = lineage.last_change(txn.conn)
    places = [Place(index + 1, new_id(), blueprint.now) for index in range(len(parsed.entries))]
    made = memory.read(partial(_unknown_among, parsed, _first_of_their_names(parsed)))
    with annex.filling(path, blueprint) as txn:
        history = HistorySaver(txn)
        for batch in batches(made):
            for number in batch:
                new_items.create(history, parsed.entries[number - 1], overrides.status, places[number - 1])
                tick()
            derived.refresh(txn, batch)
            text_index.reindex(txn, batch)
    return Staged(path, blueprint, last_change, places, made)


def _first_of_their_names(parsed: Parsed) -> list[int]:
    """The numbers of the rows that share no name with a row before them."""
    seen: set[str] = set()
    numbers = []
    for number, entry in enumerate(parsed.entries, start=1):
        names = [normalize_expression(name).partition(_LABEL)[0] for name in (entry.expression, *entry.spellings)]
        if seen.isdisjoint(names):
            numbers.append(number)
        seen.update(names)
    return numbers


def _unknown_among(parsed: Parsed, numbers: Sequence[int], txn: Txn) -> Sequence[int]:
    """Those of these rows that are about no saved item."""
    txn.let_go()
    if not txn.exists("SELECT 1 FROM item_state"):
        return numbers
    finder = finder_for(txn, parsed)
    return [number for number in numbers if finder.is_unknown(parsed.entries[number - 1])]


class TakenIn(NamedTuple):
    created: list[Entry]
    # Those that are still to be saved, in order.
    rest: list[Row]


def take_in(txn: Txn, parsed: Parsed, staged: Staged) -> TakenIn:
    """Copy the new items into the memory, apart from any that another server has saved meanwhile."""
    last_item = txn.count("SELECT max(seq) FROM items")
    copied = set(_still_right(txn, parsed, staged))
    if copied:
        annex.copy(txn, staged.path, last_item, left_out=[number for number in staged.made if number not in copied])
    if txn.profile != staged.blueprint.profile:
        derived.refresh_state(txn, [last_item + number for number in copied])
    taken_in = TakenIn([], [])
    for entry, place in zip(parsed.entries, staged.places, strict=True):
        if place.seq in copied:
            taken_in.created.append(entry)
        else:
            taken_in.rest.append(Row(entry, place._replace(seq=last_item + place.seq)))
    return taken_in


def _still_right(txn: Txn, parsed: Parsed, staged: Staged) -> Sequence[int]:
    # Study days and Anki's dates are stored as the zone has them.
    if txn.zone_name != staged.blueprint.zone_name:
        return []
    if lineage.last_change(txn.conn) == staged.last_change:
        return staged.made
    return _unknown_among(parsed, staged.made, txn)
