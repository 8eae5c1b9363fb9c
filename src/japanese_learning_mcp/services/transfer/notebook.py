"""The memory as the readable exports show it."""

import sys

from japanese_learning_mcp.models.records import ItemRecord, Notebook
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.examples import examples_of
from japanese_learning_mcp.store.filters import EVERYTHING, Filter
from japanese_learning_mcp.store.tables import MISTAKES, SESSIONS
from japanese_learning_mcp.store.txn import Txn

_OLDEST_FIRST = "WHERE withdrawn_by IS NULL AND at >= ? ORDER BY study_day, at, seq"


def read_notebook(txn: Txn, only: Filter = EVERYTHING, since: int | None = None) -> Notebook:
    """With `only`: those items, their mistakes and no journal. With `since`: what was saved or happened from then on."""
    start = -sys.maxsize if since is None else since
    created = dict(
        txn.rows(f"SELECT item, created_at FROM item_state s WHERE {only.sql} ORDER BY item", only.parameters)
    )
    mistakes = [row for row in txn.select(MISTAKES, _OLDEST_FIRST, (start,)) if not row.is_excused]
    sessions = txn.select(SESSIONS, _OLDEST_FIRST, (start,))
    if only != EVERYTHING:
        mistakes = [row for row in mistakes if row.item and items.name_of(txn, row.item).seq in created]
        sessions = []
    return Notebook(
        profile=views.profile(txn),
        items=[_item_record(txn, seq) for seq, created_at in created.items() if created_at >= start],
        mistakes=[(row.study_day, confusions.mistake_view(txn, row)) for row in mistakes],
        sessions=[(row.study_day, views.session(row)) for row in sessions],
    )


def _item_record(txn: Txn, seq: int) -> ItemRecord:
    examples = list(map(views.example, examples_of(txn, seq)))
    return ItemRecord(views.full(txn, items.load(txn, seq)), examples, views.relations_of(txn, seq))
