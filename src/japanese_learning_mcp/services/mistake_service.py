"""Mistakes that the learner really made. They move neither mastery nor dates."""

from collections.abc import Mapping

from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.models.arguments import RecordMistake
from japanese_learning_mcp.models.results import MistakeResult
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.rows import Item, Mistake
from japanese_learning_mcp.store.tables import MISTAKES
from japanese_learning_mcp.store.txn import Txn

from . import views
from .lookup import confusions, identity, rivals
from .state import derived

# Here the answer is a sound, a meaning or a particle, and only looks like a word: は is not 歯.
_RECEPTIVE = ("recognition", "reading", "listening")
_EITHER_WAY = ("mixed", "review", "other")
# With only a meaning to go by, a word that means the same is no confusion. In a sentence it can be one.
_ASKED_BY_MEANING = ("recall", "mixed", "review")
_NOT_ABOUT_WORD_CHOICE = ("particle", "reading")
_TEXT_FIELDS = {"prompt", "user_answer", "expected_answer", "explanation", "source"}


def record_mistake(txn: Txn, sent: RecordMistake, at: int | None = None) -> MistakeResult:
    """Save one mistake. `at` is its time unless the call gives one."""
    at = txn.event_time("occurred_at", sent.occurred_at, at)
    item = identity.resolve(txn, sent.item_id, optional=True) if sent.item_id else None
    asked_for_meaning = (sent.activity_type, sent.problem_type) == ("review", "meaning")
    task = "recognition" if asked_for_meaning else sent.activity_type
    other = other_word(txn, item, sent.confused_with, sent.user_answer, sent.expected_answer, task, sent.problem_type)
    values = sent.model_dump(include={"activity_type", "problem_type", *_TEXT_FIELDS})
    mistake = file_mistake(txn, item, other, values, at)
    if item:
        derived.refresh_state(txn, [item.seq])
    return {
        "action": "recorded",
        "mistake": confusions.mistake_view(txn, mistake),
        "confused_with": confusions.confused_with(txn, mistake),
        "warning": views.joined([views.archived_warning(item), itself_warning(item, sent.confused_with, other)]),
    }


def other_word(
    txn: Txn,
    wanted: Item | None,
    stated: str | None,
    answer: str | None,
    expected: str | None,
    task: str,
    problem: str | None,
) -> confusions.Other:
    """The word given instead of the wanted one, if there was one. `task` is an activity or a review type."""
    if stated:
        return confusions.stated(txn, wanted, stated)
    if not wanted or not answer or task in _RECEPTIVE or problem in _NOT_ABOUT_WORD_CHOICE:
        return confusions.Other()
    # A Chinese meaning can be spelled like another Japanese word.
    if task in _EITHER_WAY and fold(answer) == fold(wanted.meaning_zh or ""):
        return confusions.Other()
    other = confusions.inferred(txn, wanted, answer)
    if other.item is None:
        return other
    if task in _ASKED_BY_MEANING and rivals.is_rival(txn, wanted, items.load(txn, other.item)):
        return confusions.Other()
    # 忙しいなんです for 忙しいんです names 忙しい, but so does the right answer.
    if expected and confusions.inferred(txn, wanted, expected) == other:
        return confusions.Other()
    return other


def itself_warning(wanted: Item | None, stated: str | None, other: confusions.Other) -> str | None:
    """A warning if `confused_with` named the wanted word in another form."""
    if not wanted or not stated or other.exists:
        return None
    return f"confused_with is {wanted.expression} itself in another form or spelling, so no confusion was stored."


def file_mistake(
    txn: Txn, item: Item | None, other: confusions.Other, values: Mapping[str, object], at: int
) -> Mistake:
    """Store a mistake. The caller refreshes the item's state."""
    links = {"item": item.seq if item else None, "confused_item": other.item, "confused_text": other.text}
    return txn.get(MISTAKES, txn.append("mistakes", {**values, **links}, at=at))
