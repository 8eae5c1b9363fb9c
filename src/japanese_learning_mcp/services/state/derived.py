"""Keeping the derived tables equal to a replay of history."""

from collections.abc import Iterator
from contextlib import contextmanager

from japanese_learning_mcp.db.migrate import latest_version
from japanese_learning_mcp.models.terms import SKILLS
from japanese_learning_mcp.store import confused_texts, edits, items, keys, states, text_index
from japanese_learning_mcp.store.tables import ANKI_EVENTS, ITEMS, MASTERY_SETTINGS, MISTAKES, REVIEWS
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

from . import replay, timeline
from .item_history import History

_LIVE_ITEMS = "SELECT seq FROM items WHERE withdrawn_by IS NULL AND merged_into IS NULL"
_SUMS = ", ".join(f"sum({column})" for column in ("items", "practised", "never_passed", *SKILLS))
# Each table that triggers keep, and the query that counts it afresh.
_TALLIES = {
    "due_tally": "SELECT coalesce(due_at / 86400, -1), count(*) FROM item_state WHERE status = 'learning' GROUP BY 1",
    "level_tally": f"SELECT status, jlpt_level, {_SUMS} FROM level_shares GROUP BY 1, 2",
}


def history_of(txn: Txn, seq: int) -> History:
    """An item's history in its true order."""
    history = _as_stored(txn, seq)
    moments = timeline.moments_of(history)
    if timeline.runs_forward(moments):
        return history
    changes = as_json(list({moment.change for moment in moments}))
    rows = txn.rows(f"SELECT seq, made_at, timezone FROM changes WHERE seq {IN_LIST}", (changes,))
    return timeline.corrected(history, {change: timeline.Entry(made_at, zone) for change, made_at, zone in rows})


def _as_stored(txn: Txn, seq: int) -> History:
    family = items.family(txn, seq)
    in_order = f"WHERE item {IN_LIST} AND withdrawn_by IS NULL ORDER BY at, seq"
    parameters = (as_json(family),)
    return History(
        item=txn.get(ITEMS, seq),
        reviews=txn.select(REVIEWS, in_order, parameters),
        settings=txn.select(MASTERY_SETTINGS, in_order, parameters),
        mistakes=txn.select(MISTAKES, in_order, parameters),
        anki_events=txn.select(ANKI_EVENTS, f"WHERE item {IN_LIST} AND withdrawn_by IS NULL ORDER BY seq", parameters),
        family=family,
    )


def refresh_state(txn: Txn, seq: int) -> None:
    """Call after adding or withdrawing an event."""
    history = history_of(txn, seq)
    confused_texts.replace(txn, seq, history.mistakes if history.item.is_live else ())
    states.remove(txn, seq)
    if history.item.is_live:
        states.add(txn, history.item, replay.item_state(history, txn.profile))


def refresh(txn: Txn, seq: int) -> None:
    """Call after changing the item itself."""
    refresh_state(txn, seq)
    members = items.members(txn, seq)
    keys.replace(txn, seq, keys.keys_of(members) if members[0].is_live else set())
    txn.stale_search_text.add(seq)


@contextmanager
def rescheduling(txn: Txn) -> Iterator[None]:
    """Recompute every due date afterwards if the block changed a setting that they depend on."""
    before = _schedule_settings(txn)
    yield
    if _schedule_settings(txn) != before:
        for seq in txn.column("SELECT item FROM item_state WHERE due_at IS NOT NULL"):
            refresh_state(txn, seq)


def _schedule_settings(txn: Txn) -> tuple[object, ...]:
    if txn.profile.scheduler != "fsrs":
        return ()
    return txn.profile.desired_retention, txn.profile.timezone


def rebuild(txn: Txn) -> None:
    """Throw away all that is derived, and replay it from history."""
    for table in ("item_state", "item_keys", *_TALLIES):
        txn.conn.execute(f"DELETE FROM {table}")
    text_index.clear(txn)
    for table, seq in list(edits.rows_unlike_their_edits(txn)):
        edits.replay(txn, table, seq)
    for seq in txn.column(_LIVE_ITEMS):
        refresh(txn, seq)
    txn.conn.execute(f"PRAGMA user_version = {latest_version()}")


def is_outdated(txn: Txn) -> bool:
    """Whether a migration has run since the last rebuild. A change to any derivation needs only an empty migration."""
    return txn.count("PRAGMA user_version") != latest_version()


def discrepancies(txn: Txn) -> Iterator[str]:
    """Every way in which the derived tables differ from a replay. It writes nothing."""
    for table, seq in edits.rows_unlike_their_edits(txn):
        yield f"row {seq} of {table} differs from its edits"
    for seq in txn.column(_LIVE_ITEMS):
        yield from _item_discrepancies(txn, seq)
    for table in ("item_state", "item_keys", "search_text"):
        if txn.exists(f"SELECT 1 FROM {table} WHERE item NOT IN ({_LIVE_ITEMS})"):
            yield f"{table} holds an item that is gone"
    if not text_index.lists_every_item_once(txn):
        yield "the search index does not list every item once"
    for table, recount in _TALLIES.items():
        if set(txn.rows(recount)) != set(txn.rows(f"SELECT * FROM {table}")):
            yield f"the counts in {table} are off"


def _item_discrepancies(txn: Txn, seq: int) -> Iterator[str]:
    members = items.members(txn, seq)
    item = members[0]
    if not states.is_stored(txn, item, replay.item_state(history_of(txn, seq), txn.profile)):
        yield f"the state of {item.expression} differs from its history"
    if text_index.stored(txn, seq) != text_index.text_of(members) or keys.stored(txn, seq) != keys.keys_of(members):
        yield f"the search keys of {item.expression} are stale"
    if confused_texts.stored(txn, seq) != confused_texts.keys_of(items.newest_rows(txn, MISTAKES, seq)):
        yield f"the keys of what {item.expression} was confused with are stale"
