import csv
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from typing import NamedTuple

import fsrs

from support import REAL_DATA, batches, instant, needs_real_data

SCORE_BY_RATING = {1: 1, 2: 3, 3: 4, 4: 5}


class Rated(NamedTuple):
    moment: datetime
    rating: int


def library_due_dates(reviews, retention=0.9):
    """The library called directly, on each study day's first pass and first failure."""
    scheduler = fsrs.Scheduler(
        desired_retention=retention, learning_steps=(), relearning_steps=(), enable_fuzzing=False
    )
    card = fsrs.Card(card_id=1)
    seen = set()
    for moment, rating in reviews:
        day = (moment - timedelta(hours=4)).replace(hour=4, minute=0, second=0, microsecond=0)
        if (day, rating > 1) not in seen:
            seen.add((day, rating > 1))
            card, _ = scheduler.review_card(card, fsrs.Rating(rating), day)
        yield card.due.strftime("%Y-%m-%dT%H:%M:%SZ")


def test_good_answers_on_time_give_growing_intervals_from_a_days_start(tutor, clock):
    tutor.update_profile(scheduler="fsrs")
    tutor.save("橋")
    moments = []
    dues = []
    for _ in range(4):
        moments.append(Rated(datetime.fromtimestamp(clock.now, UTC), 3))
        dues.append(tutor.review("橋", 4)["next_due_at"])
        clock.now = instant(dues[-1]) + 3600
    assert dues == list(library_due_dates(moments))
    assert dues == ["2026-03-04T04:00:00Z", "2026-03-15T04:00:00Z", "2026-04-30T04:00:00Z", "2026-10-10T04:00:00Z"]


def test_a_zero_returns_in_ten_minutes_and_repeats_within_a_day_add_nothing(tutor, clock):
    tutor.update_profile(scheduler="fsrs")
    tutor.save("橋")
    assert tutor.review("橋", 0)["next_due_at"] == clock.after(minutes=10)
    for score in (2, 4, 5, 5, 1):
        assert tutor.review("橋", score)["next_due_at"] == "2026-03-03T04:00:00Z"


def test_switching_recomputes_dates_and_switching_back_or_undoing_restores_them(tutor):
    tutor.save("橋")
    fixed = tutor.review("橋", 5)["next_due_at"]
    dates = []
    for change in (
        {"scheduler": "fsrs"},
        {"timezone": "America/New_York"},
        {"desired_retention": 0.97},
        {"scheduler": "fixed"},
    ):
        result = tutor.update_profile(**change)
        dates.append(tutor.item("橋")["next_due_at"])
    # New York has moved to summer time by the second of these.
    assert dates == ["2026-03-10T04:00:00Z", "2026-03-10T08:00:00Z", "2026-03-04T09:00:00Z", fixed]
    tutor.undo_change(id=result["change_id"])
    assert tutor.item("橋")["next_due_at"] == dates[2]


def test_a_skills_date_comes_from_its_own_reviews_and_the_items_from_all(tutor, clock):
    tutor.update_profile(scheduler="fsrs")
    tutor.save("橋")
    moments = []
    for _ in range(4):
        moments.append(Rated(datetime.fromtimestamp(clock.now, UTC), 3))
        recognition_due = tutor.review("橋", 4)["next_due_at"]
        clock.now = instant(recognition_due) + 3600
    hesitant = Rated(datetime.fromtimestamp(clock.now, UTC), 2)
    item_due = tutor.review("橋", 3, "speaking")["next_due_at"]
    skills = tutor.get_item(item_id="橋")["skills"]
    assert [skills["speaking"]["next_due_at"]] == list(library_due_dates([hesitant]))
    assert skills["recognition"]["next_due_at"] == recognition_due
    assert item_due == list(library_due_dates([*moments, hesitant]))[-1]
    assert tutor.queue(review_type="speaking", as_of=clock.after(days=3)) == [("橋", "due")]


def test_a_mixed_review_counts_in_the_memory_of_every_skill(tutor, clock):
    tutor.update_profile(scheduler="fsrs")
    tutor.save("橋")
    first = tutor.review("橋", 4, "mixed")["next_due_at"]
    clock.now = instant(first)
    second = tutor.review("橋", 4, "speaking")["next_due_at"]
    skills = tutor.get_item(item_id="橋")["skills"]
    assert skills["speaking"]["next_due_at"] == second
    assert skills["usage"]["next_due_at"] == first


def real_log():
    """Each card's reviews in order."""
    with (REAL_DATA / "review_log.csv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=itemgetter("card_id", "review_time"))
    cards = defaultdict(list)
    for row in rows:
        cards[row["card_id"]].append(Rated(datetime.fromisoformat(row["review_time"]), int(row["review_rating"])))
    return cards


@needs_real_data
def test_a_real_review_log_gives_the_librarys_dates(tutor):
    tutor.update_profile(scheduler="fsrs")
    cards = real_log()
    for batch in batches(list(cards)):
        tutor.record_session(items=[{"item_type": "phrase", "expression": card} for card in batch])
    rows = []
    expected = []
    for card, reviews in cards.items():
        expected += library_due_dates(reviews)
        for moment, rating in reviews:
            score = SCORE_BY_RATING[rating]
            rows.append({"item_id": card, "review_type": "recall", "score": score, "reviewed_at": moment.isoformat()})
    dates = []
    for batch in batches(rows):
        saved = tutor.record_session(reviews=batch)
        dates += [row["next_due_at"] for row in saved["reviews"]]
    assert len(dates) == 12_580
    assert dates == expected
