"""One card and its log in this program's terms: reviews, resets and a date."""

from collections.abc import Sequence

from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.importers.parsed import AnkiDate, AnkiDue, AnkiReset, AnkiReview, Entry

from .collection import Collection
from .rows import CardRow, RevlogRow

_LONGEST_INTERVAL = 36_500 * DAY


class HistoryReader:
    def __init__(self, collection: Collection) -> None:
        self._calendar = collection.calendar()
        self._buttons = collection.buttons()
        self._exported_ms = collection.exported_ms()

    def add_to(self, entry: Entry, card: CardRow, skill: str, whole_log: Sequence[RevlogRow]) -> None:
        """Add what the card has been through. One that has never been studied, or given a date, adds nothing."""
        log = []
        for row in whole_log:
            if row.is_preview:
                entry.previews.append(row.id)
            else:
                log.append(row)
        entry.reviews += [self._review(card, row, skill) for row in log if row.is_answer]
        entry.resets += _resets(card, skill, log)
        if not card.is_new:
            due = self._calendar.due(card.home_due)
            entry.dates.append(self._date(card, skill, due, log))
        elif log and (log[-1].is_reset or _was_studied(card, log[-1])):
            entry.dates.append(self._date(card, skill, None, log))

    def date_of_unstudied(self, card: CardRow, skill: str) -> AnkiDate:
        return self._date(card, skill, None, [])

    def _review(self, card: CardRow, answer: RevlogRow, skill: str) -> AnkiReview:
        interval_seconds = min(answer.interval_seconds, _LONGEST_INTERVAL) or None
        response_time_ms = int(answer.taken_ms) or None
        score = self._buttons.score(answer)
        return AnkiReview(int(answer.id), card.id, skill, score, interval_seconds, response_time_ms)

    def _date(self, card: CardRow, skill: str, due: AnkiDue | None, log: Sequence[RevlogRow]) -> AnkiDate:
        last_id = int(log[-1].id) if log else 0
        set_at = last_id // 1000
        # A flag or a filtered deck changes a card too, so its own time is used only where the log will not do.
        if not log or not _accounts_for(log[-1], due):
            set_at = max(set_at, card.modified_at)
        return AnkiDate(
            anki_id=last_id,
            card=card.id,
            note=card.note_id,
            skill=skill,
            due=due,
            is_suspended=card.is_suspended,
            at=set_at,
            modified_at=card.modified_at,
            exported_ms=max(self._exported_ms, last_id, card.modified_at * 1000),
        )


def _resets(card: CardRow, skill: str, log: Sequence[RevlogRow]) -> list[AnkiReset]:
    """Those that follow an answer. Add-ons and old versions of Anki log none, and these are told by their effects."""
    resets = []
    last_answer = None
    for row in log:
        if last_answer and row.is_reset:
            resets.append(AnkiReset(row.id, card.id, skill, at=row.id // 1000))
            last_answer = None
        elif row.is_answer:
            if last_answer and row.starts_over_after(last_answer):
                resets.append(AnkiReset(last_answer.id + 1, card.id, skill, at=last_answer.id // 1000))
            last_answer = row
    if last_answer and card.is_new and _was_studied(card, last_answer):
        at = max(card.modified_at, last_answer.id // 1000)
        resets.append(AnkiReset(last_answer.id + 1, card.id, skill, at))
    return resets


def _was_studied(card: CardRow, last: RevlogRow) -> bool:
    """A log that is older than its unused card was copied in from elsewhere, so the card being new is no Reset."""
    return card.shows_use or last.id >= card.id


def _accounts_for(last: RevlogRow, due: AnkiDue | None) -> bool:
    """Whether the date is the one that this row of the log gave the card."""
    if due is None or last.is_reset:
        return due is None and last.is_reset
    # A date that was set is not in its row, which has only the interval.
    if not last.is_answer:
        return True
    # A day starts up to 24 hours before the answer's time of day; the rest allows for travel and an unknown rollover.
    lead = last.id // 1000 + last.interval_seconds - due.at
    return -DAY // 2 <= lead <= DAY + DAY // 2
