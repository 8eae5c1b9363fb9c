"""The queue and its follow-ups as the tutor sees them: `get_due_reviews`."""

from collections.abc import Collection, Iterable

from japanese_learning_mcp import clock
from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.japanese.normalize import bare, kanji_in
from japanese_learning_mcp.models.arguments import GetDueReviews
from japanese_learning_mcp.models.results import FollowUpView, ItemBrief, QueueResult, QueueRow, Slip
from japanese_learning_mcp.models.terms import PASS_SCORE
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import rivals
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.filters import unknown_name_warning
from japanese_learning_mcp.store.findings import REAL_MISTAKE
from japanese_learning_mcp.store.rows import Item, ItemState, Mistake
from japanese_learning_mcp.store.tables import MISTAKES
from japanese_learning_mcp.store.text_index import searchable
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

from .queue import Queue, queue_at
from .queue_entries import QueueEntry

FOLLOW_UPS_SHOWN = 5
_RIVALS_SHOWN = 5
# Saved before its review, a backlog item would be begun, and another would take its place in the day's share.
_NO_CHINESE = (
    "Some meanings here are English, and the learner's language is Chinese. Give them in Chinese. After their reviews, "
    "save each item's meaning_zh, with its id as item_id, in as few calls as your tools allow."
)
# The failure is found by its score too, since a wrong clock may have dated an earlier review after it.
_FILED_BY_LAST_FAILURE = f"""
    SELECT mistakes.seq FROM (
        SELECT seq, item FROM reviews WHERE item {IN_LIST} AND withdrawn_by IS NULL AND score = ?
        ORDER BY at DESC, seq DESC LIMIT 1
    ) failure CROSS JOIN mistakes ON mistakes.item = failure.item AND mistakes.review = failure.seq
    WHERE {REAL_MISTAKE} LIMIT 1"""


def get_due_reviews(txn: Txn, sent: GetDueReviews) -> QueueResult:
    """One page of the queue. An empty one says when the next review is due."""
    queue = queue_asked_for(txn, sent)
    reasons = queue.page(sent.limit + 1, early=bool(sent.include_not_due))
    listed = list(reasons)[: sent.limit]
    page = queue.entries(listed)
    result: QueueResult = {
        "items": [queue_row(queue, item, reasons[item.seq], sent.review_type) for item in page],
        "follow_ups": follow_ups(queue, listed),
        "due_count": queue.due_count(),
        "new_count": queue.new_count(),
        "has_more": len(reasons) > sent.limit,
        "next_due_at": None,
        "warning": chinese_warning(txn, page),
    }
    result["warning"] = views.joined([result["warning"], give_away_warning(result["items"])])
    if not listed:
        result["next_due_at"] = iso(queue.next_due_at())
        result["warning"] = unknown_name_warning(txn, sent)
    return result


def queue_asked_for(txn: Txn, sent: GetDueReviews) -> Queue:
    as_of = clock.parse_bound("as_of", sent.as_of, txn.zone) if sent.as_of else txn.now
    skill = None if sent.review_type == "mixed" else sent.review_type
    return queue_at(txn, as_of, sent, skill)


def chinese_warning(txn: Txn, page: Iterable[views.Worded]) -> str | None:
    return _NO_CHINESE if lack_chinese(txn, page) else None


def give_away_warning(rows: Iterable[QueueRow]) -> str | None:
    """A Chinese meaning is often the word itself."""
    words = []
    for row in rows:
        if row["review_type"] == "recall" and row["reading"] and _shows(row["meaning"] or "", row["expression"]):
            words.append(row["expression"])
    if not words:
        return None
    return f"The meaning shows how to write {'、'.join(words)}, so ask for the word in kana."


def _shows(meaning: str, expression: str) -> bool:
    word = bare(expression)
    # This spares a learner who reads English the table that folds characters, which is slow to load.
    if meaning.isascii() and kanji_in(word):
        return False
    return searchable(word) in searchable(meaning)


def lack_chinese(txn: Txn, page: Iterable[views.Worded]) -> bool:
    """Whether the learner reads Chinese, and would be shown English for any of these."""
    return txn.profile.language == "zh" and any(item.meaning_en and not item.meaning_zh for item in page)


def follow_ups(queue: Queue, listed: Collection[int] = ()) -> list[FollowUpView]:
    """The newest few, without the items that are listed already."""
    txn = queue.txn
    shown = [seq for seq in queue.followed_up(FOLLOW_UPS_SHOWN + len(listed)) if seq not in listed]
    rows: list[FollowUpView] = []
    for item in queue.entries(shown[:FOLLOW_UPS_SHOWN]):
        cause = item.follow_up
        assert cause, "followed_up lists only items that have one"
        slip: Slip = {"user_answer": None, "expected_answer": None}
        if cause.mistake:
            slip = _slip(txn, cause.mistake)
        rows.append(
            {
                **views.brief(txn, item),
                "review_type": cause.skill,
                "reason": cause.reason,
                **slip,
                "also_fits": _also_fits(txn, item, cause.skill),
            }
        )
    return rows


def queue_row(queue: Queue, item: QueueEntry, reason: str, review_type: str | None) -> QueueRow:
    skill = review_type or item.next_skill
    mistake = _seq_of_mistake_behind(queue, item.seq, item)
    return {
        **views.brief(queue.txn, item),
        "item_type": item.item_type,
        "review_type": skill,
        "reason": reason,
        "due_at": iso(item.due_at),
        "last_mistake": _slip(queue.txn, mistake) if mistake else None,
        "also_fits": _also_fits(queue.txn, item, skill),
    }


def _also_fits(txn: Txn, item: QueueEntry, skill: str) -> list[ItemBrief] | None:
    if skill != "recall":
        return None
    return rivals.also_fitting(txn, item, _RIVALS_SHOWN) or None


def last_slip(queue: Queue, item: Item) -> Slip | None:
    seq = _seq_of_mistake_behind(queue, item.seq, item.state)
    return _slip(queue.txn, seq) if seq else None


def mistake_behind(queue: Queue, item: Item) -> Mistake | None:
    seq = _seq_of_mistake_behind(queue, item.seq, item.state)
    return queue.txn.get(MISTAKES, seq) if seq else None


def _seq_of_mistake_behind(queue: Queue, item: int, state: ItemState | QueueEntry) -> int | None:
    """A listed item is left out of the follow-ups, so its row carries that slip, or else the last failure's."""
    cause = state.follow_up
    if cause and cause.mistake and cause.is_current(queue.as_of):
        return cause.mistake
    if state.last_score is None or state.last_score >= PASS_SCORE:
        return None
    family = as_json(items.family(queue.txn, item))
    seq: int | None = queue.txn.value(_FILED_BY_LAST_FAILURE, (family, state.last_score))
    return seq


def _slip(txn: Txn, mistake: int) -> Slip:
    [(given, expected)] = txn.rows("SELECT user_answer, expected_answer FROM mistakes WHERE seq = ?", (mistake,))
    return {"user_answer": given, "expected_answer": expected}
