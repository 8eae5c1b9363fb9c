"""Making an import's new items before the memory is locked, so that other servers wait only while they are copied in.

The result is that of saving the rows one by one. Each row keeps a place in the order of entry, whichever way it is saved.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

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
    # Their places are counted from 1.
    rows: dict[int, Row]
    # The numbers of those that the annex holds.
    made: Sequence[int]


def stage(memory: Memory, parsed: Parsed, overrides: Overrides, path: Path, tick: Callable[[], object]) -> Staged:
    """Fill an annex at `path`. `tick` is called for each row that it takes."""
    for entry in parsed.entries:
        overrides.apply_to(entry)
    blueprint = memory.read(annex.blueprint_of)
    rows = {}
    for number, entry in enumerate(parsed.entries, start=1):
        rows[number] = Row(entry, Place(number, new_id(), blueprint.now))
    made = memory.read(partial(_certainly_new, parsed))
    with annex.filling(path, blueprint) as txn:
        history = HistorySaver(txn)
        for batch in batches(made):
            for number in batch:
                new_items.create(history, rows[number].entry, overrides.status, rows[number].place)
                tick()
            derived.refresh(txn, batch)
            text_index.reindex(txn, batch)
    return Staged(path, blueprint, rows, made)


def _certainly_new(parsed: Parsed, txn: Txn) -> list[int]:
    """The numbers of the rows that are about no saved item, and share no name with a row before them."""
    txn.let_go()
    is_empty = not txn.exists("SELECT 1 FROM item_state")
    finder = finder_for(txn, parsed)
    seen: set[str] = set()
    numbers = []
    for number, entry in enumerate(parsed.entries, start=1):
        names = [normalize_expression(name).partition(_LABEL)[0] for name in (entry.expression, *entry.spellings)]
        if seen.isdisjoint(names) and (is_empty or finder.is_unknown(entry)):
            numbers.append(number)
        seen.update(names)
    return numbers


class TakenIn(NamedTuple):
    created: list[Entry]
    # Those that are still to be saved, in order.
    rest: list[Row]


def take_in(txn: Txn, staged: Staged) -> TakenIn:
    """Copy the new items into the memory, apart from any that another server has saved meanwhile."""
    last_item = txn.count("SELECT max(seq) FROM items")
    filled = annex.Annex(txn, staged.path)
    taken = filled.names_taken()
    copied = set(staged.made).difference(taken)
    if copied:
        filled.copy(last_item, left_out=taken)
    if txn.profile != staged.blueprint.profile:
        derived.refresh_state(txn, [last_item + number for number in copied])
    taken_in = TakenIn([], [])
    for number, (entry, place) in staged.rows.items():
        if number in copied:
            taken_in.created.append(entry)
        elif place:
            taken_in.rest.append(Row(entry, place._replace(seq=last_item + number)))
    return taken_in
