"""The memory as the readable exports show it."""

from japanese_learning_mcp.models.records import ItemRecord, Notebook
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.examples import examples_of
from japanese_learning_mcp.store.txn import Txn


def read_notebook(txn: Txn) -> Notebook:
    dated = "SELECT * FROM {} WHERE withdrawn_by IS NULL ORDER BY study_day, at, seq"
    return Notebook(
        views.profile(txn),
        [_item_record(txn, seq) for seq in txn.column("SELECT item FROM item_state ORDER BY item")],
        [(row["study_day"], views.mistake(txn, row)) for row in txn.rows(dated.format("mistakes"))],
        [(row["study_day"], views.session(row)) for row in txn.rows(dated.format("sessions"))],
    )


def _item_record(txn: Txn, seq: int) -> ItemRecord:
    examples = [views.example(row) for row in examples_of(txn, seq)]
    return ItemRecord(views.full(txn, items.load(txn, seq)), examples, views.relations_of(txn, seq))
