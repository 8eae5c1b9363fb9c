"""Answers that were marked wrong only because the item's reading or meaning was wrong at the time.

This follows from the edits, so undoing a correction, or correcting it back, makes such an answer a mistake again.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import product

from japanese_learning_mcp.japanese import meanings
from japanese_learning_mcp.japanese.normalize import (
    KANA,
    has_japanese,
    reading_alternatives,
    share_a_reading,
    spelling_key,
)
from japanese_learning_mcp.models.terms import ANSWER_FIELDS, PRODUCTIVE_SKILLS
from japanese_learning_mcp.store.rows import Edit, ItemRow, Mistake, Review

from .item_history import History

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
    corrected = [field for field in ANSWER_FIELDS if _had_another_value(history.item, field, edits)]
    if not corrected:
        return frozenset()
    productive = {review.seq for review in history.reviews if review.review_type in PRODUCTIVE_SKILLS}
    found = []
    for event in wrong_answers(history):
        if isinstance(event, Review):
            wanted_japanese = event.seq in productive
        else:
            wanted_japanese = event.review in productive or event.activity_type in ("speaking", "writing")
        # There the answer is another word, even if a Japanese or Chinese meaning happens to hold it.
        fields = ["reading"] if wanted_japanese and has_japanese(event.user_answer or "") else corrected
        if any(_is_excused(event, field, history.item, edits[event.item or 0]) for field in fields):
            found.append(event)
    # Only the mistake has the expected answer that excuses a sentence, and its review goes with it.
    filing = {event.review for event in found if isinstance(event, Mistake)}
    found += [review for review in history.reviews if review.seq in filing]
    return frozenset(event.id for event in found)


def _had_another_value(item: ItemRow, field: str, edits: Mapping[int, Sequence[Edit]]) -> bool:
    values = {edit.patch.get(field) for log in edits.values() for edit in log}
    return bool(values - {None, item.value_of(field)})


def _is_excused(event: Review | Mistake, field: str, item: ItemRow, edits: Sequence[Edit]) -> bool:
    answer = event.user_answer or ""
    now = item.value_of(field)
    then = _value_at(event.change, field, edits)
    if not now or not then or now == then:
        return False
    if field == "reading" and isinstance(event, Mistake) and _differs_only_in_reading(event, then, now):
        return True
    fits = _fits_reading if field == "reading" else meanings.answer_fits
    return fits(answer, now) and not fits(answer, then)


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


def _differs_only_in_reading(mistake: Mistake, then: str, now: str) -> bool:
    """Whether the learner's sentence is the expected one, with the new reading in place of the old."""
    answer = spelling_key(mistake.user_answer or "")
    expected = spelling_key(mistake.expected_answer or "")
    for old, new in product(reading_alternatives(then), reading_alternatives(now)):
        # An inflection changes the last kana.
        if old[-1] == new[-1] and min(len(old), len(new)) > 1:
            old, new = old[:-1], new[:-1]
        if answer != expected and answer == expected.replace(old, new, 1):
            return True
    return False
