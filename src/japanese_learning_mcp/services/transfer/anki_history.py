"""Saving an entry's Anki history, and putting right what an earlier import made of it."""

from collections import Counter
from collections.abc import Container, Sequence
from datetime import date, datetime, time
from functools import cached_property
from operator import attrgetter

from japanese_learning_mcp import clock
from japanese_learning_mcp.importers.parsed import AnkiDate, AnkiDue, AnkiReset, AnkiReview, Entry
from japanese_learning_mcp.services.review_service import TOP_SCORE
from japanese_learning_mcp.services.state import anki_cards
from japanese_learning_mcp.store.rows import AnkiEvent, Review
from japanese_learning_mcp.store.tables import ANKI_EVENTS, REVIEWS
from japanese_learning_mcp.store.txn import IN_LIST, Txn, new_id

_EARLIEST_REVIEW = 366 * clock.DAY
# The first six are the fields of an `AnkiReview`.
_REVIEW_COLUMNS = (
    *("anki_id", "anki_card", "review_type", "score", "anki_interval_seconds", "response_time_ms"),
    *("id", "item", "at", "study_day", "change"),
)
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


class StoredHistory:
    """What a saved item has from Anki. It is read when first needed, and kept up to date by `HistorySaver`."""

    def __init__(self, txn: Txn, seq: int, family: str) -> None:
        """`family` is the list of its family's seqs, as JSON."""
        self._txn = txn
        self._family = (family,)
        self.seq = seq
        self.is_changed = False
        self._cards_in_file: Container[int] | None = None
        self._missing: list[int] = []

    @cached_property
    def _events(self) -> list[AnkiEvent]:
        return self._txn.select(ANKI_EVENTS, f"WHERE {_LIVE} ORDER BY seq", self._family)

    @cached_property
    def scores(self) -> dict[int, int]:
        """By the review's id in Anki."""
        return dict(self._txn.rows(f"SELECT anki_id, score FROM reviews WHERE {_LIVE}", self._family))

    @cached_property
    def resets(self) -> set[int]:
        return {event.anki_id for event in self._events if event.kind == "reset"}

    @cached_property
    def cards(self) -> dict[int | None, AnkiEvent]:
        return dict(anki_cards.latest_dates(self._events))

    def reviews(self) -> list[Review]:
        return self._txn.select(REVIEWS, f"WHERE {_LIVE} ORDER BY at, seq", self._family)

    def cards_missing_from(self, cards_in_file: Container[int]) -> list[AnkiEvent]:
        if cards_in_file is not self._cards_in_file:
            self._cards_in_file = cards_in_file
            self._missing = [card.anki_card for card in self.cards.values() if card.anki_card not in cards_in_file]
        return [self.cards[card] for card in self._missing]


class HistorySaver:
    """The caller refreshes what is derived."""

    def __init__(self, txn: Txn) -> None:
        self.txn = txn
        # What has been written: reviews, resets, dates, and the previews and scores that were mended.
        self.counts: Counter[str] = Counter()
        self.undatable_reviews = 0
        self._latest = txn.now + clock.ALLOWED_LEAD

    def save_new(self, seq: int, entry: Entry) -> None:
        """For an item that has no history yet."""
        self._add_reviews(seq, entry.reviews)
        for reset in entry.resets:
            self._add_reset(seq, reset)
        for card in entry.dates:
            self._append_date(seq, card, card.at)

    def count_staged(self, entry: Entry, staged_at: int) -> None:
        """Count the reviews that `save_new` saved at that time."""
        self._count(entry.reviews, _datable(entry.reviews, staged_at))

    def save_unseen(self, stored: StoredHistory, entry: Entry) -> Counter[str]:
        """Return what that added to `counts`."""
        if not (entry.reviews or entry.dates or entry.previews):
            return Counter()
        before = self.counts.copy()
        scores = stored.scores
        previews = [anki_id for anki_id in entry.previews if anki_id in scores]
        # Three buttons taken for four give too low a score. A smaller export may lack the signs, so none is lowered.
        misread = [review for review in entry.reviews if scores.get(review.anki_id, TOP_SCORE) < review.score]
        if previews or misread:
            self._mend(stored.reviews(), previews, misread)
        for anki_id in previews:
            del scores[anki_id]
        added = self._add_reviews(stored.seq, [review for review in entry.reviews if review.anki_id not in scores])
        for review in (*misread, *added):
            scores[review.anki_id] = review.score
        for reset in entry.resets:
            if reset.anki_id not in stored.resets:
                stored.resets.add(reset.anki_id)
                self._add_reset(stored.seq, reset)
        self._update_dates(stored, entry)
        written = self.counts - before
        if written:
            stored.is_changed = True
        return written

    def _add_reviews(self, seq: int, reviews: Sequence[AnkiReview]) -> list[AnkiReview]:
        """Return those that could be saved."""
        txn = self.txn
        datable = _datable(reviews, txn.now)
        self._count(reviews, datable)
        if not datable:
            return []
        zone = txn.zone
        change = txn.change()
        rows = []
        for review in datable:
            at = review.anki_id // 1000
            rows.append((*review, new_id(), seq, at, clock.study_day(at, zone), change))
        txn.insert_many("reviews", _REVIEW_COLUMNS, rows)
        return datable

    def _count(self, reviews: Sequence[AnkiReview], datable: Sequence[AnkiReview]) -> None:
        self.counts["reviews"] += len(datable)
        self.undatable_reviews += len(reviews) - len(datable)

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

    def _add_reset(self, seq: int, reset: AnkiReset) -> None:
        values = {"item": seq, "kind": "reset", "skill": reset.skill, "anki_card": reset.card, "anki_id": reset.anki_id}
        self.txn.append("anki_events", values, at=self._possible(reset.at))
        self.counts["resets"] += 1

    def _update_dates(self, stored: StoredHistory, entry: Entry) -> None:
        missing_cards = stored.cards_missing_from(entry.cards_in_file)
        for card in entry.dates:
            self._update_date(stored, card)
        for missing in missing_cards:
            if missing.due_at is not None and entry.dates:
                self._drop_if_deleted(stored, missing, max(entry.dates, key=attrgetter("at")))

    def _drop_if_deleted(self, stored: StoredHistory, missing: AnkiEvent, other: AnkiDate) -> None:
        """The date of a deleted card would keep its item due for good.

        A file has all the cards of a note. Another note may only be in another deck, so it must have been left for this.
        """
        is_left = missing.anki_note == other.note or other.at > missing.at
        if is_left and not self._is_older(other, missing):
            gone = other._replace(card=missing.anki_card, skill=missing.skill, due=None, is_suspended=True)
            self._add_date(stored, gone, missing.at)

    def _update_date(self, stored: StoredHistory, card: AnkiDate) -> None:
        known = stored.cards.get(card.card)
        if known is None:
            self._add_date(stored, card, card.at)
        elif self._is_older(card, known):
            return
        elif card.anki_id != known.anki_id:
            self._add_date(stored, card, card.at)
        elif not _is_same_date(card.due, known):
            # The log does not show the move, which came after the last export whatever the card says.
            self._add_date(stored, card, max(card.modified_at, known.exported_ms // 1000))
        elif card.is_suspended != known.suspended:
            self._add_date(stored, card, known.at)
        elif card.modified_at * 1000 > known.exported_ms:
            # It may have had another date in between, which an export of that time must not bring back.
            self._keep_date(stored, card, known.at)

    def _is_older(self, card: AnkiDate, stored: AnkiEvent) -> bool:
        """One export from a clock that ran ahead must not shut out all the later ones."""
        only_stored_is_ahead = stored.exported_ms // 1000 > self._latest >= card.exported_ms // 1000
        return card.exported_ms < stored.exported_ms and not only_stored_is_ahead

    def _add_date(self, stored: StoredHistory, card: AnkiDate, at: int) -> None:
        self._keep_date(stored, card, at)
        self.counts["dates"] += 1

    def _keep_date(self, stored: StoredHistory, card: AnkiDate, at: int) -> None:
        stored.cards[card.card] = self.txn.get(ANKI_EVENTS, self._append_date(stored.seq, card, at))
        stored.is_changed = True

    def _append_date(self, seq: int, card: AnkiDate, at: int) -> int:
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
        return self.txn.append("anki_events", values, at=self._possible(at))

    def _due_at(self, due: AnkiDue) -> int:
        """Anki starts a day by the clock of the place where the learner is."""
        if due.day is None:
            return due.at
        return int(datetime.combine(date.fromisoformat(due.day), time(due.hour), self.txn.zone).timestamp())

    def _possible(self, at: int) -> int:
        """An event from a clock that ran ahead would win over the reviews to come."""
        return min(max(at, _EARLIEST_REVIEW), self.txn.now)


def _datable(reviews: Sequence[AnkiReview], now: int) -> list[AnkiReview]:
    latest = now + clock.ALLOWED_LEAD
    # An id in Anki's log is its time in milliseconds.
    return [review for review in reviews if _EARLIEST_REVIEW < review.anki_id // 1000 <= latest]


def _is_same_date(due: AnkiDue | None, stored: AnkiEvent) -> bool:
    if due is None:
        return stored.due_at is None
    if due.day:
        return due.day == stored.due_day
    return due.at == stored.due_at
