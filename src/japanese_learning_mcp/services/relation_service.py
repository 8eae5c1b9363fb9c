"""Links between two items."""

from ..errors import UserError
from ..models.arguments import AddRelation
from ..models.results import RelationResult
from . import edits, references, relations, views
from .txn import Txn


def add_relation(txn: Txn, sent: AddRelation) -> RelationResult:
    start, end = relations.in_order(
        sent.relation_type,
        references.resolve(txn, sent.from_item_id, "from_item_id"),
        references.resolve(txn, sent.to_item_id, "to_item_id"),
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
