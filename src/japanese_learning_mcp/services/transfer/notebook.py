"""The memory as the readable exports show it."""

from japanese_learning_mcp.models.records import ItemRecord, Notebook
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.examples import examples_of
from japanese_learning_mcp.store.tables import MISTAKES, SESSIONS
from japanese_learning_mcp.store.txn import Txn

_OLDEST_FIRST = "WHERE withdrawn_by IS NULL ORDER BY study_day, at, seq"


def read_notebook(txn: Txn) -> Notebook:
    return Notebook(
        profile=views.profile(txn),
        items=[_item_record(txn, seq) for seq in txn.column("SELECT item FROM item_state ORDER BY item")],
        mistakes=[(row.study_day, confusions.mistake_view(txn, row)) for row in txn.select(MISTAKES, _OLDEST_FIRST)],
        sessions=[(row.study_day, views.session(row)) for row in txn.select(SESSIONS, _OLDEST_FIRST)],
    )


def _item_record(txn: Txn, seq: int) -> ItemRecord:
    examples = list(map(views.example, examples_of(txn, seq)))
    return ItemRecord(views.full(txn, items.load(txn, seq)), examples, views.relations_of(txn, seq))
