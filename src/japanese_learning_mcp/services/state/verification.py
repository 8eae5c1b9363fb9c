"""Finding where the derived tables differ from a replay of history. It writes nothing."""

from collections.abc import Iterator, Sequence, Set

from japanese_learning_mcp.models.terms import SKILLS
from japanese_learning_mcp.store import confused_texts, edits, items, keys, states, text_index
from japanese_learning_mcp.store.findings import CHECKS, EXCUSED_MISTAKES, Row
from japanese_learning_mcp.store.txn import Txn, batches

from .derived import BY_ITEM, LIVE_ITEMS, replay_of

_SUMS = ", ".join(f"sum({column})" for column in ("items", "practised", *SKILLS))
# Each table that triggers keep, and the query that counts it afresh.
_RECOUNTS = {
    "due_tally": """SELECT coalesce(due_at / 86400, -1), count(*) FROM item_state
                    WHERE status = 'learning' AND NOT is_left_out GROUP BY 1""",
    "level_tally": f"SELECT status, jlpt_level, stage, is_word, results, {_SUMS} FROM level_shares GROUP BY 1, 2, 3, 4, 5",
    "curve_tally": """SELECT curve_origin, count(*), sum(curve_weight) FROM item_state
                      WHERE curve_origin IS NOT NULL GROUP BY 1""",
}
_STALE_KEYS = "the search keys of {} are stale"
_FAULT_OF = {
    CHECKS: "the checked passes of {} differ from its history",
    EXCUSED_MISTAKES: "the excused mistakes of {} differ from its history",
    confused_texts.CONFUSED_KEYS: "the keys of what {} was confused with are stale",
}


def discrepancies(txn: Txn) -> Iterator[str]:
    """Each in a few words."""
    for table, seq in edits.rows_unlike_their_edits(txn):
        yield f"row {seq} of {table} differs from its edits"
    for batch in batches(txn.column(LIVE_ITEMS)):
        yield from _of_items(txn, batch)
    for table in (*BY_ITEM, "search_text"):
        if txn.exists(f"SELECT 1 FROM {table} WHERE item NOT IN ({LIVE_ITEMS})"):
            yield f"{table} holds an item that is gone"
    if not text_index.lists_every_item_once(txn):
        yield "the search index does not list every item once"
    for table, recount in _RECOUNTS.items():
        if set(txn.rows(recount)) != set(txn.rows(f"SELECT * FROM {table}")):
            yield f"the counts in {table} are off"


def _of_items(txn: Txn, seqs: Sequence[int]) -> Iterator[str]:
    families = items.families(txn, seqs)
    expressions = {family[0].seq: family[0].expression for family in families}
    replayed = replay_of(txn, families)
    differences: dict[str, Set[Row]] = {
        "the state of {} differs from its history": states.stored(txn, seqs) ^ set(replayed.states),
        _STALE_KEYS: (
            (keys.WORD_KEYS.stored(txn, seqs) ^ keys.word_rows(families))
            | (keys.TAG_KEYS.stored(txn, seqs) ^ keys.tag_rows(families))
            | (text_index.stored(txn, seqs) ^ set(map(text_index.text_of, families)))
        ),
    }
    for findings, rows in replayed.findings.items():
        differences[_FAULT_OF[findings]] = findings.stored(txn, seqs) ^ rows
    for fault, differing in differences.items():
        for seq in sorted({row[0] for row in differing}):
            yield fault.format(expressions[seq])
