"""Links between two items."""

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.models.arguments import AddRelation
from japanese_learning_mcp.models.results import RelationResult
from japanese_learning_mcp.store import edits, relations
from japanese_learning_mcp.store.txn import Txn

from . import views
from .lookup import identity


def add_relation(txn: Txn, sent: AddRelation) -> RelationResult:
    start, end = relations.in_order(
        sent.relation_type,
        identity.resolve(txn, sent.from_item_id, "from_item_id"),
        identity.resolve(txn, sent.to_item_id, "to_item_id"),
    )
    if start["seq"] == end["seq"]:
        raise UserError(f"{start['expression']} cannot relate to itself. Send two different items.")
    stored = relations.by_identity(txn, start["seq"]).get((sent.relation_type, start["seq"], end["seq"]))
    action, previous = "existing", None
    if stored is None:
        fixed = {"from_item": start["seq"], "to_item": end["seq"], "relation_type": sent.relation_type}
        action, seq = "created", edits.create(txn, "relations", fixed, {"explanation": sent.explanation})
    else:
        seq = stored["seq"]
        if sent.explanation and sent.explanation != stored["explanation"]:
            edits.apply(txn, "relations", seq, {"explanation": sent.explanation})
            action, previous = "updated", stored["explanation"]
        else:
            edits.restate(txn, "relations", seq, {"explanation": sent.explanation} if sent.explanation else {})
    return {
        "action": action,
        "relation": views.relation(txn, txn.row("relations", seq)),
        "previous": {"explanation": previous} if previous else None,
        "warning": views.archived_warning(start, end),
    }
