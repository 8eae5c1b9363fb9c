"""The failures that a correction of an item has shown to be none."""

from collections.abc import Set

from japanese_learning_mcp.models.results import Affected
from japanese_learning_mcp.services.state import histories
from japanese_learning_mcp.store.txn import Txn

WARNING = (
    "The answers under affected fit the new value and not the old. They are no longer brought up as "
    "mistakes, but a review among them still counts for dates and mastery until it is undone. Tell the learner, "
    "and if you undo one, grade that answer again."
)


def ids_of(txn: Txn, seq: int) -> frozenset[str]:
    return histories.of_item(txn, seq).excused


def listed(txn: Txn, seq: int, known: Set[str]) -> list[Affected]:
    """Those that are not among `known`. Undoing a review takes its mistake along, so the two are one row."""
    history = histories.of_item(txn, seq)
    new = history.excused - known
    reviews = {review.seq: review for review in history.reviews if review.id in new}
    filed = {mistake.review: mistake.id for mistake in history.mistakes}
    rows: list[Affected] = []
    for review in reviews.values():
        rows.append(
            {"id": review.id, "kind": "review", "user_answer": review.user_answer, "mistake_id": filed.get(review.seq)}
        )
    for mistake in history.mistakes:
        if mistake.id in new and mistake.review not in reviews:
            rows.append({"id": mistake.id, "kind": "mistake", "user_answer": mistake.user_answer, "mistake_id": None})
    return rows
