"""Keeping the derived tables equal to a replay of history."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from japanese_learning_mcp.db.migrate import latest_version
from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.models.terms import SKILLS
from japanese_learning_mcp.store import confused_texts, edits, items, keys, states, text_index
from japanese_learning_mcp.store.findings import CHECKS, EXCUSED_MISTAKES, Row
from japanese_learning_mcp.store.rows import Profile
from japanese_learning_mcp.store.tables import ANKI_EVENTS, ITEMS, MASTERY_SETTINGS, MISTAKES, REVIEWS
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

from . import corrections, replay, timeline
from .item_history import History

_LIVE_ITEMS = "SELECT seq FROM items WHERE withdrawn_by IS NULL AND merged_into IS NULL"
_SUMS = ", ".join(f"sum({column})" for column in ("items", "practised", *SKILLS))
# Each table that triggers keep, and the query that counts it afresh.
_TALLIES = {
    "due_tally": """SELECT coalesce(due_at / 86400, -1), count(*) FROM item_state
                    WHERE status = 'learning' AND NOT is_left_out GROUP BY 1""",
    "level_tally": f"SELECT status, jlpt_level, stage, is_word, results, {_SUMS} FROM level_shares GROUP BY 1, 2, 3, 4, 5",
    "curve_tally": """SELECT curve_origin, count(*), sum(curve_weight) FROM item_state
                      WHERE curve_origin IS NOT NULL GROUP BY 1""",
}
_BY_ITEM = ("item_state", "item_keys", CHECKS.table, EXCUSED_MISTAKES.table)


def history_of(txn: Txn, seq: int) -> History:
    """An item's history in its true order."""
    history = _as_stored(txn, seq)
    if corrections.wrong_answers(history):
        logs = {member: edits.log_of(txn, "items", member) for member in history.family}
        history = history._replace(excused=corrections.excused(history, logs))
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
        is_external=_is_external(txn, family),
    )


def _is_external(txn: Txn, family: Sequence[int]) -> bool:
    decks = txn.profile.external_sources
    if not decks:
        return False
    sources = keys.source_keys([txn.get(ITEMS, member) for member in family])
    return any((keys.SOURCE, fold(deck)) in sources for deck in decks)


def _excused_mistakes(history: History) -> set[Row]:
    return {(mistake.seq,) for mistake in history.mistakes if mistake.id in history.excused}


def refresh_state(txn: Txn, seq: int) -> None:
    """Call after adding or withdrawing an event."""
    history = history_of(txn, seq)
    states.remove(txn, seq)
    if not history.item.is_live:
        confused_texts.replace(txn, seq, ())
        CHECKS.replace(txn, seq, set())
        EXCUSED_MISTAKES.replace(txn, seq, set())
        return
    state, checks = replay.replayed(history, txn.profile)
    states.add(txn, history.item, state)
    confused_texts.replace(txn, seq, history.mistakes)
    CHECKS.replace(txn, seq, checks)
    EXCUSED_MISTAKES.replace(txn, seq, _excused_mistakes(history))


def refresh(txn: Txn, seq: int) -> None:
    """Call after changing the item itself."""
    refresh_state(txn, seq)
    members = items.members(txn, seq)
    keys.replace(txn, seq, keys.keys_of(members) if members[0].is_live else set())
    txn.stale_search_text.add(seq)


@contextmanager
def rescheduling(txn: Txn) -> Iterator[None]:
    """Afterwards, replay the items whose state depends on a setting that the block changed."""
    before = txn.profile
    yield
    after = txn.profile
    stale: set[int] = set()
    if after.skills != before.skills:
        stale.update(txn.column("SELECT item FROM item_state"))
    elif _schedule_settings(after) != _schedule_settings(before):
        stale.update(txn.column("SELECT item FROM item_state WHERE due_at IS NOT NULL"))
    decks = set(after.external_sources) ^ set(before.external_sources)
    stale.update(keys.find(txn, keys.SOURCE, map(fold, decks)))
    for seq in sorted(stale):
        refresh_state(txn, seq)


def _schedule_settings(profile: Profile) -> tuple[object, ...]:
    if profile.scheduler != "fsrs":
        return ()
    return profile.desired_retention, profile.timezone


def rebuild(txn: Txn) -> None:
    """Throw away all that is derived, and replay it from history."""
    for table in (*_BY_ITEM, *_TALLIES):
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
    for table in (*_BY_ITEM, "search_text"):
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
    history = history_of(txn, seq)
    state, checks = replay.replayed(history, txn.profile)
    if CHECKS.stored(txn, seq) != checks or EXCUSED_MISTAKES.stored(txn, seq) != _excused_mistakes(history):
        yield f"the checked passes or excused mistakes of {item.expression} differ from its history"
    if not states.is_stored(txn, item, state):
        yield f"the state of {item.expression} differs from its history"
    if text_index.stored(txn, seq) != text_index.text_of(members) or keys.stored(txn, seq) != keys.keys_of(members):
        yield f"the search keys of {item.expression} are stale"
    if confused_texts.stored(txn, seq) != confused_texts.keys_of(items.newest_rows(txn, MISTAKES, seq)):
        yield f"the keys of what {item.expression} was confused with are stale"
