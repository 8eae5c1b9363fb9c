"""Reading the histories of items. A table is asked once for all of them, which is what keeps large jobs quick."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import TypeVar

from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.store import edits, items, keys
from japanese_learning_mcp.store.items import Family
from japanese_learning_mcp.store.rows import AnkiEvent, MasterySetting, Mistake, Review
from japanese_learning_mcp.store.tables import ANKI_EVENTS, MASTERY_SETTINGS, MISTAKES, REVIEWS, Table
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

from . import corrections, timeline
from .item_history import History

E = TypeVar("E", Review, MasterySetting, Mistake, AnkiEvent)

_BY_TIME = attrgetter("at", "seq")
_BY_ENTRY = attrgetter("seq")


def of_item(txn: Txn, seq: int) -> History:
    [history] = of_families(txn, items.families(txn, [seq]))
    return history


def of_families(txn: Txn, families: Sequence[Family]) -> list[History]:
    """Each in its true order, and with its excused failures."""
    roots = {member.seq: family[0].seq for family in families for member in family}
    reviews = _events_by_root(txn, REVIEWS, roots)
    settings = _events_by_root(txn, MASTERY_SETTINGS, roots)
    mistakes = _events_by_root(txn, MISTAKES, roots)
    anki_events = _events_by_root(txn, ANKI_EVENTS, roots)
    external = {(keys.SOURCE, fold(deck)) for deck in txn.profile.external_sources}
    histories = []
    for family in families:
        seq = family[0].seq
        history = History(
            item=family[0],
            reviews=sorted(reviews[seq], key=_BY_TIME),
            settings=sorted(settings[seq], key=_BY_TIME),
            mistakes=sorted(mistakes[seq], key=_BY_TIME),
            anki_events=sorted(anki_events[seq], key=_BY_ENTRY),
            family=[member.seq for member in family],
            is_external=bool(external and external & keys.source_keys(family)),
        )
        histories.append(_in_true_order(txn, _with_excused(txn, history)))
    return histories


def _events_by_root(txn: Txn, table: Table[E], roots: Mapping[int, int]) -> Mapping[int, list[E]]:
    events = defaultdict(list)
    for event in txn.scan(table, f"WHERE item {IN_LIST} AND withdrawn_by IS NULL", (as_json(list(roots)),)):
        events[roots[event.item or 0]].append(event)
    return events


def _with_excused(txn: Txn, history: History) -> History:
    if not corrections.wrong_answers(history):
        return history
    logs = {member: edits.log_of(txn, "items", member) for member in history.family}
    return history._replace(excused=corrections.excused(history, logs))


def _in_true_order(txn: Txn, history: History) -> History:
    moments = timeline.moments_of(history)
    if timeline.runs_forward(moments):
        return history
    changes = as_json(list({change for change, _ in moments}))
    rows = txn.rows(f"SELECT seq, made_at, timezone FROM changes WHERE seq {IN_LIST}", (changes,))
    return timeline.corrected(history, {change: timeline.Entry(made_at, zone) for change, made_at, zone in rows})
