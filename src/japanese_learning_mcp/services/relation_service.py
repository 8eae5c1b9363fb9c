"""Links between two items."""

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.models.arguments import AddRelation
from japanese_learning_mcp.models.results import RelationResult
from japanese_learning_mcp.store import edits, relations
from japanese_learning_mcp.store.tables import RELATIONS
from japanese_learning_mcp.store.txn import Txn

from . import views
from .lookup import identity


def add_relation(txn: Txn, sent: AddRelation) -> RelationResult:
    """Link two items. Sent again, the link stays one, and a new explanation replaces the old."""
    start, end = relations.in_order(
        sent.relation_type,
        identity.resolve(txn, sent.from_item_id, "from_item_id"),
        identity.resolve(txn, sent.to_item_id, "to_item_id"),
    )
    if start.seq == end.seq:
        raise UserError(f"{start.expression} cannot relate to itself. Send two different items.")
    stored = relations.by_link(txn, start.seq).get(relations.Link(sent.relation_type, start.seq, end.seq))
    patch = {"explanation": sent.explanation}
    previous: dict[str, object] | None = None
    if stored is None:
        action = "created"
        fixed = {"from_item": start.seq, "to_item": end.seq, "relation_type": sent.relation_type}
        seq = edits.create(txn, "relations", fixed, patch)
    elif sent.explanation and sent.explanation != stored.explanation:
        action = "updated"
        seq = stored.seq
        edits.apply(txn, "relations", {seq: patch})
        if stored.explanation:
            previous = {"explanation": stored.explanation}
    else:
        action = "existing"
        seq = stored.seq
        edits.restate(txn, "relations", seq, patch if sent.explanation else {})
    return {
        "action": action,
        "relation": views.relation(txn, txn.get(RELATIONS, seq)),
        "previous": previous,
        "warning": views.archived_warning(start, end),
    }
