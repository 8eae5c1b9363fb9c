"""Keeping the derived tables equal to a replay of history."""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from typing import NamedTuple

from japanese_learning_mcp.db.migrate import latest_version
from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.store import confused_texts, edits, items, keys, states, text_index
from japanese_learning_mcp.store.findings import CHECKS, EXCUSED_MISTAKES, Findings, Row
from japanese_learning_mcp.store.items import Family
from japanese_learning_mcp.store.rows import Profile
from japanese_learning_mcp.store.txn import Txn, batches

from . import histories, replay

LIVE_ITEMS = "SELECT seq FROM items WHERE withdrawn_by IS NULL AND merged_into IS NULL"
BY_ITEM = ("item_state", "item_keys", CHECKS.table, EXCUSED_MISTAKES.table)
_TALLIES = ("due_tally", "level_tally", "curve_tally")
# The columns of an item that its state does not depend on, and those that its words do not.
_NOT_IN_STATE = {"tags", "updated_at"}
_NOT_IN_WORDS = {*_NOT_IN_STATE, "jlpt_level", "chosen_status", "status_at", "status_change", "backlog_change"}


class Replay(NamedTuple):
    """The rows that some items' histories give."""

    states: list[Row]
    findings: dict[Findings, set[Row]]


def replay_of(txn: Txn, families: Sequence[Family]) -> Replay:
    """An item that is withdrawn or merged gives none."""
    state_rows = []
    checks: set[Row] = set()
    excused: set[Row] = set()
    confused: set[Row] = set()
    for history in histories.of_families(txn, [family for family in families if family[0].is_live]):
        seq = history.item.seq
        replayed = replay.replayed(history, txn.profile)
        state_rows.append(states.row_of(history.item, replayed.state))
        for check in replayed.checks:
            checks.add((seq, *check))
        for mistake in history.mistakes:
            if mistake.id in history.excused:
                excused.add((seq, mistake.seq))
            if mistake.confused_text:
                confused.add(confused_texts.row_of(seq, mistake.confused_text))
    return Replay(state_rows, {CHECKS: checks, EXCUSED_MISTAKES: excused, confused_texts.CONFUSED_KEYS: confused})


def refresh_state(txn: Txn, seqs: Iterable[int]) -> None:
    """Call after adding or withdrawing events."""
    for batch in batches(sorted(seqs)):
        _store_replay(txn, batch, items.families(txn, batch))


def refresh(txn: Txn, seqs: Iterable[int], only: Set[str] | None = None) -> None:
    """Call after changing the items themselves. If `only` names the columns that changed, needless work is left out."""
    changes_state = only is None or not only <= _NOT_IN_STATE
    changes_words = only is None or not only <= _NOT_IN_WORDS
    changes_tags = changes_words or "tags" in (only or ())
    for batch in batches(sorted(seqs)):
        families = items.families(txn, batch)
        if changes_state:
            _store_replay(txn, batch, families)
        if changes_words:
            keys.WORD_KEYS.replace(txn, batch, keys.word_rows(families))
            txn.stale_search_text.update(batch)
        if changes_tags:
            keys.TAG_KEYS.replace(txn, batch, keys.tag_rows(families))


def _store_replay(txn: Txn, seqs: Sequence[int], families: Sequence[Family]) -> None:
    replayed = replay_of(txn, families)
    states.replace(txn, seqs, replayed.states)
    for findings, rows in replayed.findings.items():
        findings.replace(txn, seqs, rows)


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
    for batch in batches(sorted(stale)):
        # A setting moves no finding, and no date that came from Anki. Comparing a row is cheaper than writing it.
        moved = sorted(set(replay_of(txn, items.families(txn, batch)).states) - states.stored(txn, batch))
        states.replace(txn, [row[0] for row in moved], moved)


def _schedule_settings(profile: Profile) -> tuple[object, ...]:
    if profile.scheduler != "fsrs":
        return ()
    return profile.desired_retention, profile.timezone


def rebuild(txn: Txn) -> None:
    """Throw away all that is derived, and replay it from history."""
    for table in (*BY_ITEM, *_TALLIES):
        txn.conn.execute(f"DELETE FROM {table}")
    text_index.clear(txn)
    for table, seq in list(edits.rows_unlike_their_edits(txn)):
        edits.replay(txn, table, [seq])
    refresh(txn, txn.column(LIVE_ITEMS))
    txn.conn.execute(f"PRAGMA user_version = {latest_version()}")


def is_outdated(txn: Txn) -> bool:
    """Whether a migration has run since the last rebuild. A change to any derivation needs only an empty migration."""
    return txn.count("PRAGMA user_version") != latest_version()
