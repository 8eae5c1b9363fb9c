"""Keeping the derived tables equal to a replay of history."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from japanese_learning_mcp.db.migrate import latest_version
from japanese_learning_mcp.models.terms import SKILLS
from japanese_learning_mcp.store import edits, items, keys, text_index
from japanese_learning_mcp.store.txn import IN_LIST, Row, Txn, as_json

from . import replay

_LIVE_ITEMS = "SELECT seq FROM items WHERE withdrawn_by IS NULL AND merged_into IS NULL"
_SUMS = ", ".join(f"sum({column})" for column in ("items", "practised", "never_passed", *SKILLS))
_TALLIES = {
    "due_tally": "SELECT coalesce(due_at / 86400, -1), count(*) FROM item_state WHERE status = 'learning' GROUP BY 1",
    "level_tally": f"SELECT status, jlpt_level, {_SUMS} FROM level_shares GROUP BY 1, 2",
}


def history_of(txn: Txn, seq: int) -> replay.History:
    members = items.family(txn, seq)
    family = (as_json(members),)
    where = f"WHERE item {IN_LIST} AND e.withdrawn_by IS NULL ORDER BY at, e.seq"
    reviews = f"""
        SELECT score, review_type, at, study_day, change, e.seq, anki_id, anki_interval_seconds, timezone
        FROM reviews e JOIN changes c ON c.seq = e.change {where}"""
    return replay.History(
        txn.row("items", seq),
        txn.rows(reviews, family),
        txn.rows(f"SELECT * FROM mastery_settings e {where}", family),
        txn.rows(f"SELECT * FROM mistakes e {where}", family),
        members,
    )


def refresh_state(txn: Txn, seq: int) -> None:
    """Call after adding or withdrawing an event."""
    history = history_of(txn, seq)
    txn.conn.execute("DELETE FROM item_state WHERE item = ?", (seq,))
    if _is_live(history.item):
        txn.insert("item_state", replay.item_state(history, txn.profile))


def refresh(txn: Txn, seq: int) -> None:
    """Call after changing the item itself."""
    refresh_state(txn, seq)
    members = items.members(txn, seq)
    stored, current = _stored_keys(txn, seq), keys.keys_of(members) if _is_live(members[0]) else set()
    remove = "DELETE FROM item_keys WHERE kind = ? AND key = ? AND item = ?"
    txn.conn.executemany(remove, [(*key, seq) for key in stored - current])
    txn.conn.executemany("INSERT INTO item_keys VALUES (?, ?, ?)", [(*key, seq) for key in current - stored])
    txn.stale_search_text.add(seq)


def reschedule(txn: Txn) -> None:
    for seq in txn.column("SELECT item FROM item_state WHERE due_at IS NOT NULL"):
        refresh_state(txn, seq)


@contextmanager
def rescheduling(txn: Txn) -> Iterator[None]:
    """Recompute every due date afterwards if the block changed a setting that they depend on."""
    before = _schedule_settings(txn)
    yield
    if _schedule_settings(txn) != before:
        reschedule(txn)


def _schedule_settings(txn: Txn) -> tuple[object, ...]:
    profile = txn.profile
    return (profile["desired_retention"], profile["timezone"]) if profile["scheduler"] == "fsrs" else ()


def rebuild(txn: Txn) -> None:
    for table in ("item_state", "item_keys", *_TALLIES):
        txn.conn.execute(f"DELETE FROM {table}")
    text_index.clear(txn)
    for table, seq in list(rows_unlike_their_edits(txn)):
        edits.replay(txn, table, seq)
    for seq in txn.column(_LIVE_ITEMS):
        refresh(txn, seq)
    txn.conn.execute(f"PRAGMA user_version = {latest_version()}")


def is_outdated(txn: Txn) -> bool:
    """Whether a migration has run since the last rebuild. A change to any derivation needs only an empty migration."""
    return bool(txn.value("PRAGMA user_version") != latest_version())


def discrepancies(txn: Txn) -> Iterator[str]:
    """Every way in which the derived tables differ from a replay. It writes nothing."""
    for table, seq in rows_unlike_their_edits(txn):
        yield f"row {seq} of {table} differs from its edits"
    for seq in txn.column(_LIVE_ITEMS):
        yield from _item_discrepancies(txn, items.members(txn, seq))
    for table in ("item_state", "item_keys", "search_text"):
        if txn.first(f"SELECT 1 FROM {table} WHERE item NOT IN ({_LIVE_ITEMS})"):
            yield f"{table} holds an item that is gone"
    if txn.column("SELECT rowid FROM search_grams WHERE search_grams MATCH ?", (text_index.EVERY_ITEM,)) != txn.column(
        "SELECT position FROM search_text ORDER BY 1"
    ):
        yield "the search index does not list every item once"
    for table, recount in _TALLIES.items():
        if set(map(tuple, txn.rows(recount))) != set(map(tuple, txn.rows(f"SELECT * FROM {table}"))):
            yield f"the counts in {table} are off"


def _item_discrepancies(txn: Txn, members: Sequence[Row]) -> Iterator[str]:
    seq, name = members[0]["seq"], members[0]["expression"]
    state = txn.first("SELECT * FROM item_state WHERE item = ?", (seq,))
    if state is None or dict(state) != replay.item_state(history_of(txn, seq), txn.profile):
        yield f"the state of {name} differs from its history"
    text = txn.first("SELECT * FROM search_text WHERE item = ?", (seq,))
    if text is None or tuple(text) != text_index.text_of(members) or _stored_keys(txn, seq) != keys.keys_of(members):
        yield f"the search keys of {name} are stale"


def rows_unlike_their_edits(txn: Txn) -> Iterator[tuple[str, int]]:
    for table in edits.PATCHED_COLUMNS:
        for row in txn.conn.execute(f"SELECT * FROM {table}" + " WHERE withdrawn_by IS NULL" * (table != "profile")):
            if any(row[column] != value for column, value in edits.replayed(txn, table, row["seq"]).items()):
                yield table, row["seq"]


def _is_live(item: Row) -> bool:
    return item["withdrawn_by"] is None and item["merged_into"] is None


def _stored_keys(txn: Txn, seq: int) -> set[tuple[str, str]]:
    return {(kind, key) for kind, key in txn.rows("SELECT kind, key FROM item_keys WHERE item = ?", (seq,))}
