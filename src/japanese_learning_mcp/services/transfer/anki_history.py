"""Saving an entry's Anki history, and putting right what an earlier import made of it."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time
from operator import attrgetter

from japanese_learning_mcp import clock
from japanese_learning_mcp.importers.parsed import AnkiDate, AnkiDue, AnkiReview, Entry
from japanese_learning_mcp.services.review_service import TOP_SCORE
from japanese_learning_mcp.services.state import anki_cards, derived
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.rows import AnkiEvent, Review
from japanese_learning_mcp.store.tables import ANKI_EVENTS, REVIEWS
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json, new_id

_EARLIEST_REVIEW = 366 * clock.DAY
_INSERT_REVIEW = """
    INSERT INTO reviews (anki_id, anki_card, review_type, score, anki_interval_seconds, response_time_ms,
                         id, item, at, study_day, change) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
_LIVE = f"item {IN_LIST} AND withdrawn_by IS NULL"
_KEPT_COLUMNS = (
    "item",
    "review_type",
    "response_time_ms",
    "anki_id",
    "anki_card",
    "anki_interval_seconds",
    "at",
    "study_day",
)

# In the order of the first six columns above.
_anki_columns = attrgetter("anki_id", "card", "review_type", "score", "interval_seconds", "response_time_ms")


class HistorySaver:
    """Whenever `counts` has risen, the caller refreshes what is derived."""

    def __init__(self, txn: Txn) -> None:
        self.txn = txn
        # What has been written: reviews, resets, dates, and the previews and scores that were mended.
        self.counts: Counter[str] = Counter()
        self.undatable_reviews = 0
        self._latest = txn.now + clock.ALLOWED_LEAD

    def save_new(self, seq: int, entry: Entry) -> None:
        """For an item that has no history yet."""
        self._add_reviews(seq, entry.reviews)
        self._add_resets(seq, entry, [])
        for card in entry.dates:
            self._add_date(seq, card, card.at)

    def save_unseen(self, seq: int, entry: Entry) -> Counter[str]:
        """Return what that added to `counts`."""
        if not (entry.reviews or entry.dates or entry.previews):
            return Counter()
        family = (as_json(items.family(self.txn, seq)),)
        scores = dict(self.txn.rows(f"SELECT anki_id, score FROM reviews WHERE {_LIVE}", family))
        events = self.txn.select(ANKI_EVENTS, f"WHERE {_LIVE} ORDER BY seq", family)
        before = self.counts.copy()
        previews = [anki_id for anki_id in entry.previews if anki_id in scores]
        # Three buttons taken for four give too low a score. A smaller export may lack the signs, so none is lowered.
        misread = [review for review in entry.reviews if scores.get(review.anki_id, TOP_SCORE) < review.score]
        if previews or misread:
            self._mend(self.txn.select(REVIEWS, f"WHERE {_LIVE} ORDER BY at, seq", family), previews, misread)
        if unseen := [review for review in entry.reviews if review.anki_id not in scores]:
            self._add_reviews(seq, unseen)
        self._add_resets(seq, entry, events)
        self._update_dates(seq, entry, anki_cards.latest_dates(events))
        return self.counts - before

    def _add_reviews(self, seq: int, reviews: Sequence[AnkiReview]) -> None:
        txn = self.txn
        zone = txn.zone
        rows = []
        for review in reviews:
            # An id in Anki's log is its time in milliseconds.
            at = review.anki_id // 1000
            if _EARLIEST_REVIEW < at <= self._latest:
                rows.append((*_anki_columns(review), new_id(), seq, at, clock.study_day(at, zone), txn.change()))
            else:
                self.undatable_reviews += 1
        if rows:
            txn.conn.executemany(_INSERT_REVIEW, rows)
        self.counts["reviews"] += len(rows)

    def _mend(self, stored: Sequence[Review], previews: Sequence[int], misread: Sequence[AnkiReview]) -> None:
        scores = {review.anki_id: review.score for review in misread}
        seconds_mended = set()
        for review in stored:
            if review.anki_id in previews:
                self._withdraw(review)
                self.counts["previews"] += 1
            elif review.anki_id in scores:
                self._replace(review, scores[review.anki_id])
                self.counts["scores"] += 1
                seconds_mended.add(review.at)
            elif review.anki_id and review.at in seconds_mended:
                # Reviews of one second are in order of entry, so this one has to be entered again too.
                self._replace(review, review.score)

    def _withdraw(self, review: Review) -> None:
        self.txn.conn.execute("UPDATE reviews SET withdrawn_by = ? WHERE seq = ?", (self.txn.change(), review.seq))

    def _replace(self, review: Review, score: int) -> None:
        self._withdraw(review)
        values = {name: getattr(review, name) for name in _KEPT_COLUMNS}
        self.txn.append("reviews", values | {"score": score, "first_change": review.change})

    def _add_resets(self, seq: int, entry: Entry, stored: Sequence[AnkiEvent]) -> None:
        for reset in entry.resets:
            if any(event.kind == "reset" and event.anki_id == reset.anki_id for event in stored):
                continue
            values = {"item": seq, "kind": "reset", "skill": reset.skill, "anki_card": reset.card}
            values["anki_id"] = reset.anki_id
            self.txn.append("anki_events", values, at=self._possible(reset.at))
            self.counts["resets"] += 1

    def _update_dates(self, seq: int, entry: Entry, stored: anki_cards.Cards) -> None:
        for card in entry.dates:
            self._update_date(seq, card, stored.get(card.card))
        for event in stored.values():
            if event.anki_card not in entry.cards_in_file and event.due_at is not None and entry.dates:
                self._drop_if_deleted(seq, event, max(entry.dates, key=attrgetter("at")))

    def _drop_if_deleted(self, seq: int, missing: AnkiEvent, other: AnkiDate) -> None:
        """The date of a deleted card would keep its item due for good.

        A file has all the cards of a note. Another note may only be in another deck, so it must have been left for this.
        """
        is_left = missing.anki_note == other.note or other.at > missing.at
        if is_left and not self._is_older(other, missing):
            gone = other._replace(card=missing.anki_card, skill=missing.skill, due=None, is_suspended=True)
            self._add_date(seq, gone, missing.at)

    def _update_date(self, seq: int, card: AnkiDate, stored: AnkiEvent | None) -> None:
        if stored is None:
            self._add_date(seq, card, card.at)
        elif self._is_older(card, stored):
            return
        elif card.anki_id != stored.anki_id:
            self._add_date(seq, card, card.at)
        elif not _is_same_date(card.due, stored):
            # The log does not show the move, which came after the last export whatever the card says.
            self._add_date(seq, card, max(card.modified_at, stored.exported_ms // 1000))
        elif card.is_suspended != stored.suspended:
            self._add_date(seq, card, stored.at)
        elif card.modified_at * 1000 > stored.exported_ms:
            # It may have had another date in between, which an export of that time must not bring back.
            self._append_date(seq, card, stored.at)
            derived.refresh_state(self.txn, seq)

    def _is_older(self, card: AnkiDate, stored: AnkiEvent) -> bool:
        """One export from a clock that ran ahead must not shut out all the later ones."""
        only_stored_is_ahead = stored.exported_ms // 1000 > self._latest >= card.exported_ms // 1000
        return card.exported_ms < stored.exported_ms and not only_stored_is_ahead

    def _add_date(self, seq: int, card: AnkiDate, at: int) -> None:
        self._append_date(seq, card, at)
        self.counts["dates"] += 1

    def _append_date(self, seq: int, card: AnkiDate, at: int) -> None:
        values = {
            "item": seq,
            "kind": "date",
            "skill": card.skill,
            "anki_card": card.card,
            "anki_id": card.anki_id,
            "anki_note": card.note,
            "exported_ms": card.exported_ms,
            "due_at": self._due_at(card.due) if card.due else None,
            "due_day": card.due.day if card.due else None,
            "suspended": card.is_suspended,
        }
        self.txn.append("anki_events", values, at=self._possible(at))

    def _due_at(self, due: AnkiDue) -> int:
        """Anki starts a day by the clock of the place where the learner is."""
        if due.day is None:
            return due.at
        return int(datetime.combine(date.fromisoformat(due.day), time(due.hour), self.txn.zone).timestamp())

    def _possible(self, at: int) -> int:
        """An event from a clock that ran ahead would win over the reviews to come."""
        return min(max(at, _EARLIEST_REVIEW), self.txn.now)


def _is_same_date(due: AnkiDue | None, stored: AnkiEvent) -> bool:
    if due is None:
        return stored.due_at is None
    if due.day:
        return due.day == stored.due_day
    return due.at == stored.due_at
