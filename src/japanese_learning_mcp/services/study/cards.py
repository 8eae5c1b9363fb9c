"""Opening a round of flashcards: `show_cards`. The page then reads and grades with the ordinary tools."""

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.models.arguments import GetDueReviews
from japanese_learning_mcp.models.cards import CardsResult, Untranslated
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.filters import unknown_name_warning
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import Txn

from .due_reviews import lack_chinese, queue_asked_for

_HOW_IT_GOES = (
    "If this client shows the cards, say one line and wait: they save each grade and tell you the results, so do not ask "
    "or grade these words. If it shows only text, or the learner sees no cards, quiz by get_due_reviews instead."
)
_TRANSLATE = (
    " The learner reads Chinese, and needs_chinese have only English. Now send those rows to record_session as items, "
    "each with meaning_zh added and its status unchanged; the open cards pick them up."
)
_NO_CARDS = "No cards wait, so there is nothing to quiz by get_due_reviews."
_FOLLOW_UPS = " It does list follow_ups on recent slips: ask those."
_OTHER_OFFERS = " Offer plan_practice, or cards with include_not_due."


def show_cards(txn: Txn, sent: GetDueReviews) -> CardsResult:
    """How many wait, and which items the first round holds. It gives no answer away."""
    queue = queue_asked_for(txn, sent)
    page = items.load_many(txn, queue.page(sent.limit, early=bool(sent.include_not_due)))
    untranslated = [_untranslated(item) for item in page if lack_chinese(txn, [item])]
    result: CardsResult = {
        "due_count": queue.due_count(),
        "new_count": queue.new_count(),
        "advice": _NO_CARDS,
        "next_due_at": None,
        "needs_chinese": untranslated or None,
        "warning": None,
        "language": txn.profile.language,
        "opened_at": iso(txn.now),
        "item_ids": [item.id for item in page],
    }
    if not page:
        result["advice"] += _FOLLOW_UPS if queue.followed_up(1) else _OTHER_OFFERS
        result["next_due_at"] = iso(queue.next_due_at())
        result["warning"] = unknown_name_warning(txn, sent)
        return result
    counts = f"{result['due_count']:,} due and {result['new_count']:,} new wait; this round has {len(page)}."
    result["advice"] = f"{counts} {_HOW_IT_GOES}"
    if untranslated:
        result["advice"] += _TRANSLATE
    return result


def _untranslated(item: Item) -> Untranslated:
    return {
        "item_id": item.id,
        "item_type": item.item_type,
        "expression": item.expression,
        "meaning_en": item.meaning_en,
        # A save without it would take the item out of the backlog, and let another in on the same day.
        "status": item.state.status,
    }
