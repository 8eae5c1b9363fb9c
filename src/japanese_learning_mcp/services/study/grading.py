"""Recording a graded answer: `submit_review`. What a score means is in `review_service`."""

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.japanese.normalize import spelling_key
from japanese_learning_mcp.models.arguments import SubmitReview
from japanese_learning_mcp.models.results import ReviewResult
from japanese_learning_mcp.models.terms import PASS_SCORE, PROBLEMS_OF_USE
from japanese_learning_mcp.services import mistake_service, views
from japanese_learning_mcp.services.lookup import confusions, identity, matching, rivals
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.rows import Item, Mistake
from japanese_learning_mcp.store.tables import REVIEWS
from japanese_learning_mcp.store.txn import Txn

_STORED_FIELDS = {"review_type", "score", "response_time_ms", "error_type", "notes", "user_answer"}
_PROBLEMS_OF_FORM = ("conjugation", "register", "spelling")


def submit_review(txn: Txn, sent: SubmitReview, at: int | None = None) -> ReviewResult:
    """Save a review, and the mistake that a failure shows. `at` is its time unless the call gives one."""
    at = txn.event_time("reviewed_at", sent.reviewed_at, at)
    item = identity.resolve(txn, sent.item_id)
    values = {"item": item.seq, "context": sent.context or "quiz", **sent.model_dump(include=_STORED_FIELDS)}
    review = txn.append("reviews", values, at=at)
    mistake = None
    dropped_warning = None
    if sent.score >= PASS_SCORE:
        dropped_warning = _dropped_warning(sent)
    elif sent.confused_with or _has_wrong_answer(txn, item, sent):
        other = mistake_service.other_word(
            txn, item, sent.confused_with, sent.user_answer, sent.expected_answer, sent.review_type, sent.error_type
        )
        dropped_warning = mistake_service.itself_warning(item, sent.confused_with, other)
        if not dropped_warning or _has_wrong_answer(txn, item, sent):
            mistake = _file_mistake(txn, item, sent, other, review, at)
    derived.refresh_state(txn, [item.seq])
    item = items.load(txn, item.seq)
    return {
        "action": "recorded",
        "item": {**views.name(item), "status": item.state.status},
        "review": views.review(txn.get(REVIEWS, review)),
        "mastery": views.mastery(item),
        "next_due_at": iso(item.state.due_at),
        "mistake_id": mistake.id if mistake else None,
        "confused_with": confusions.confused_with(txn, mistake) if mistake else None,
        "warning": views.joined([views.archived_warning(item), dropped_warning, _rival_warning(txn, item, sent)]),
    }


def _dropped_warning(sent: SubmitReview) -> str | None:
    if sent.confused_with:
        dropped = "confused_with"
    elif _is_corrected(sent):
        dropped = "expected_answer"
    else:
        return None
    return f"The score is a pass, so {dropped} was not stored. Use record_mistake to keep it."


def _rival_warning(txn: Txn, item: Item, sent: SubmitReview) -> str | None:
    if sent.score >= PASS_SCORE or sent.review_type != "recall" or not sent.user_answer or sent.confused_with:
        return None
    other = confusions.inferred(txn, item, sent.user_answer).item
    if not other or not rivals.is_rival(txn, item, items.load(txn, other)):
        return None
    return (
        f"{items.name_of(txn, other).expression} is saved with the same meaning as {item.expression}, so this is no "
        "confusion. Do not grade such an answer: ask again with a narrower cue."
    )


def _is_corrected(sent: SubmitReview) -> bool:
    answer, expected = sent.user_answer, sent.expected_answer
    return bool(answer and expected and spelling_key(answer) != spelling_key(expected))


def _has_wrong_answer(txn: Txn, item: Item, sent: SubmitReview) -> bool:
    if _is_corrected(sent):
        return True
    if not sent.user_answer:
        return False
    if sent.error_type in _PROBLEMS_OF_FORM:
        return not sent.expected_answer and spelling_key(sent.user_answer) != spelling_key(item.expression)
    return not matching.is_form_of(txn, sent.user_answer, item)


def _file_mistake(txn: Txn, item: Item, sent: SubmitReview, other: confusions.Other, review: int, at: int) -> Mistake:
    values = {
        "activity_type": "review",
        "problem_type": sent.error_type or ("confusion" if other.exists else "forgot"),
        "user_answer": sent.user_answer,
        "expected_answer": sent.expected_answer or _obvious_answer(txn, item, sent),
        "explanation": sent.notes,
        "review": review,
    }
    return mistake_service.file_mistake(txn, item, other, values, at)


def _obvious_answer(txn: Txn, item: Item, sent: SubmitReview) -> str | None:
    # The bare word corrects neither パンに食べる nor きって.
    if sent.error_type in PROBLEMS_OF_USE:
        return None
    if sent.error_type == "reading" and item.reading:
        return item.reading
    meaning = views.meaning(txn, item) if sent.review_type == "recognition" else None
    return meaning or item.expression
