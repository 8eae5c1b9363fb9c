"""Opening a round of flashcards: `show_cards`. The page then reads and grades with the ordinary tools."""

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.models.arguments import GetDueReviews
from japanese_learning_mcp.models.cards import CardsResult, Untranslated
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.filters import unknown_name_warning
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import Txn

from .due_reviews import lack_chinese, queue_asked_for
from .queue import Queue

_HOW_IT_GOES = (
    "If this client shows the cards, they save each grade and tell you the results, so do not ask or grade these words. "
    "Say one line, asking the learner to tell you if no cards appear, and wait. Without cards, quiz by get_due_reviews."
)
_TRANSLATE = (
    " The learner reads Chinese, and needs_chinese have only English. Cards cannot wait for the closing call: send those "
    "rows to record_session as items now, each with meaning_zh added and its status unchanged."
)
_NO_CARDS = "No cards wait, so there is nothing to quiz by get_due_reviews."
_FOLLOW_UPS = " It does list follow_ups on recent slips: ask those."
_NOT_YET_DUE = " Offer plan_practice, or cards with include_not_due."
_NOTHING_TO_COME = " Offer to save some words, or a list from import_items."
# Without a limit the learner may go on to further rounds, and the tutor has no turn between them.
_TRANSLATED_AHEAD = 60


def show_cards(txn: Txn, sent: GetDueReviews) -> CardsResult:
    """How many wait, and which items the first round holds."""
    queue = queue_asked_for(txn, sent)
    looks_ahead = txn.profile.language == "zh" and "limit" not in sent.model_fields_set
    reach = _TRANSLATED_AHEAD if looks_ahead else sent.limit
    coming = items.load_many(txn, queue.page(reach, early=bool(sent.include_not_due)))
    page = coming[: sent.limit]
    untranslated = [_untranslated(item) for item in coming if lack_chinese(txn, [item])]
    return {
        "due_count": queue.due_count(),
        "new_count": queue.new_count(),
        "advice": _advice(queue, sent, len(page), bool(untranslated)) if page else _advice_without_cards(queue),
        "next_due_at": None if page else iso(queue.next_due_at()),
        "needs_chinese": untranslated or None,
        "warning": None if page else unknown_name_warning(txn, sent),
        "language": txn.profile.language,
        "opened_at": iso(txn.now),
        "item_ids": [item.id for item in page],
    }


def _advice(queue: Queue, sent: GetDueReviews, round_size: int, needs_chinese: bool) -> str:
    new = "new" if sent.review_type in (None, "mixed") else f"untested in {sent.review_type}"
    advice = (
        f"{queue.due_count():,} due and {queue.new_count():,} {new} wait; this round has {round_size}. {_HOW_IT_GOES}"
    )
    return advice + _TRANSLATE if needs_chinese else advice


def _advice_without_cards(queue: Queue) -> str:
    if queue.followed_up(1):
        return _NO_CARDS + _FOLLOW_UPS
    return _NO_CARDS + (_NOT_YET_DUE if queue.next_due_at() else _NOTHING_TO_COME)


def _untranslated(item: Item) -> Untranslated:
    return {
        "item_id": item.id,
        "item_type": item.item_type,
        "expression": item.expression,
        "meaning_en": item.meaning_en,
        # A save without it would take the item out of the backlog, and let another in on the same day.
        "status": item.state.status,
    }
