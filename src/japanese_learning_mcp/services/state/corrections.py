"""Answers that were marked wrong only because the item's reading or meaning was wrong at the time.

This follows from the edits, so undoing a correction, or correcting it back, makes such an answer a mistake again.
"""

import re
from collections.abc import Mapping, Sequence

from japanese_learning_mcp.japanese import meanings
from japanese_learning_mcp.japanese.normalize import KANA, share_a_reading
from japanese_learning_mcp.models.terms import MEANING_FIELDS
from japanese_learning_mcp.store.rows import Edit, ItemRow, Mistake, Review

from .item_history import History

_FIELDS = ("reading", *MEANING_FIELDS)
# A learner who is asked for the reading and the meaning gives both in one answer.
_KANA_OR_ROMAJI = re.compile(f"[{KANA}]+|[A-Za-zāīūēō']+")
_COPULA = re.compile("(?:です|だ)(?:か|よ|ね)?$")


def wrong_answers(history: History) -> list[Review | Mistake]:
    """The failed reviews and the mistakes that hold the learner's words."""
    failures = [review for review in history.reviews if not review.passed]
    events: list[Review | Mistake] = [*failures, *history.mistakes]
    return [event for event in events if event.user_answer]


def excused(history: History, edits: Mapping[int, Sequence[Edit]]) -> frozenset[str]:
    """The ids of those that fit a value which the item has now, and not the one that it had then.

    `edits` has those of each item of the family, the withdrawn ones too, in order.
    """
    return frozenset(
        event.id for event in wrong_answers(history) if _is_excused(event, history.item, edits[event.item or 0])
    )


def _is_excused(event: Review | Mistake, item: ItemRow, edits: Sequence[Edit]) -> bool:
    answer = event.user_answer or ""
    for field in _FIELDS:
        now = item.value_of(field)
        then = _value_at(event.change, field, edits)
        fits = _fits_reading if field == "reading" else meanings.answer_fits
        if now and then and now != then and fits(answer, now) and not fits(answer, then):
            return True
    return False


def _value_at(change: int, field: str, edits: Sequence[Edit]) -> str | None:
    """If the field was empty then, it is the first value that it was given afterwards."""
    value = None
    for edit in edits:
        was_undone_by_then = edit.withdrawn_by is not None and edit.withdrawn_by <= change
        if field in edit.patch and not was_undone_by_then and (edit.change <= change or not value):
            value = edit.patch[field]
    return value


def _fits_reading(answer: str, reading: str) -> bool:
    parts = [answer, *_KANA_OR_ROMAJI.findall(answer)[:1]]
    parts += [_COPULA.sub("", part) for part in parts]
    return any(share_a_reading(part, reading) for part in parts)
