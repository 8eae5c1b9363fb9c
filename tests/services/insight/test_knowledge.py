import random
from datetime import UTC, datetime

import fsrs
import pytest

from support import batches, vocabulary


def save(tutor, count, **fields):
    names = [f"語{number}" for number in range(count)]
    for rows in batches([vocabulary(name, **fields) for name in names]):
        tutor.record_session(items=rows)
    return names


def grade(tutor, names, score, context=None, skill="recognition"):
    for rows in batches([{"item_id": name, "review_type": skill, "score": score} for name in names]):
        tutor.record_session(reviews=rows, context=context)


@pytest.mark.parametrize("scheduler", ["fixed", "fsrs"])
def test_five_hundred_passes_are_a_hundred_remembered_and_fewer_after_a_break(tutor, clock, scheduler):
    tutor.update_profile(scheduler=scheduler)
    names = save(tutor, 100)
    for _ in range(5):
        clock.advance(days=1)
        grade(tutor, names, 4)
    progress = tutor.get_progress()
    assert next(iter(progress)) == next(iter(tutor.get_briefing())) == "remembered"
    assert progress["remembered"] == 100
    assert progress["skills"]["recognition"] == {"tested": 100, "passing": 100}
    assert progress["skills"]["speaking"] == {"tested": 0, "passing": 0}
    clock.advance(days=45)
    assert 75 < tutor.get_progress()["remembered"] == tutor.get_briefing()["remembered"] < 90
    clock.advance(days=-400)
    assert tutor.get_progress()["remembered"] == 100


def test_remembered_is_the_sum_that_the_fsrs_library_gives(tutor, clock):
    chance = random.Random(1)
    scheduler = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    cards = {name: fsrs.Card(card_id=1) for name in save(tutor, 400)}
    passing = set()
    for _ in range(12):
        clock.advance(days=chance.randint(1, 40))
        scores = {name: chance.choice([1, 3, 4, 4, 5]) for name in chance.sample(sorted(cards), 150)}
        tutor.record_session(
            reviews=[{"item_id": name, "review_type": "recall", "score": scores[name]} for name in scores]
        )
        for name, score in scores.items():
            moment = datetime.fromtimestamp(clock.now, UTC)
            cards[name], _ = scheduler.review_card(cards[name], fsrs.Rating(max(1, score - 1)), moment)
            passing = passing - {name} if score == 1 else passing | {name}
    for days in (0, 1, 30, 1000):
        clock.advance(days=days)
        moment = datetime.fromtimestamp(clock.now, UTC)
        expected = sum(scheduler.get_card_retrievability(cards[name], moment) for name in passing)
        assert tutor.get_progress()["remembered"] == pytest.approx(expected, abs=0.7)


def test_each_item_has_one_stage_and_only_what_holds_is_remembered(tutor, clock):
    for word in ("未", "落", "新", "忘", "育", "固", "捨"):
        tutor.save(word)
    tutor.save("待", status="backlog")
    tutor.save("知", status="mastered")
    tutor.save("あ", item_type="kana", status="mastered")
    grade(tutor, ["固", "忘", "捨"], 5)
    clock.advance(days=30)
    grade(tutor, ["固", "育"], 5)
    grade(tutor, ["新"], 4)
    grade(tutor, ["落", "忘"], 1, skill="recall")
    tutor.save("捨", status="archived")
    progress = tutor.get_progress()
    assert progress["stages"] == {"waiting": 3, "fresh": 2, "growing": 1, "solid": 1, "mastered": 2}
    assert progress["remembered"] == 4
    assert progress["skills"]["recognition"] == {"tested": 4, "passing": 4}
    assert progress["skills"]["recall"] == {"tested": 2, "passing": 0}


@pytest.mark.parametrize(
    ("cases", "failing", "held", "warns"), [(19, 19, None, False), (20, 10, 0.5, True), (40, 4, 0.9, False)]
)
def test_held_is_the_share_of_passes_that_stood_their_next_quiz(tutor, clock, cases, failing, held, warns):
    names = save(tutor, cases)
    grade(tutor, names, 4, "conversation")
    # On the same day, this checks nothing.
    grade(tutor, names, 1, "quiz")
    clock.advance(days=14)
    grade(tutor, names[:failing], 1, "cards")
    grade(tutor, names[failing:], 4, "quiz")
    progress = tutor.get_progress()
    assert progress["contexts"]["conversation"].get("held") == held
    assert [progress["contexts"][name]["reviews"] for name in ("quiz", "conversation", "cards")] == [
        cases - failing,
        0,
        failing,
    ]
    assert ("too kindly" in progress.get("advice", "")) is warns
    assert ("too kindly" in tutor.plan_practice().get("warning", "")) is warns


def test_a_learner_who_fails_as_often_in_conversation_is_not_graded_too_kindly(tutor, clock):
    names = save(tutor, 100)
    grade(tutor, names[:70], 4, "conversation")
    grade(tutor, names[70:], 1, "conversation")
    clock.advance(days=14)
    grade(tutor, names[:49], 4)
    grade(tutor, names[49:], 1)
    progress = tutor.get_progress()
    assert progress["contexts"]["conversation"]["held"] == 0.7
    assert "advice" not in progress


@pytest.mark.parametrize("scheduler", ["fixed", "fsrs"])
@pytest.mark.parametrize(("studies_today", "opening"), [(False, "Back after a break"), (True, "A large backlog")])
def test_the_briefing_gives_a_way_back(tutor, clock, scheduler, studies_today, opening):
    tutor.update_profile(scheduler=scheduler)
    grade(tutor, save(tutor, 700), 3)
    clock.advance(days=45)
    if studies_today:
        tutor.record_session(summary="s")
    advice = tutor.get_briefing()["advice"]
    assert advice.startswith(opening)
    assert "about 50 a day" in advice
    assert "700 in 14 days" in advice
    assert ("Heavy load" in advice) is (scheduler == "fixed")


def test_forgetting_that_the_fixed_tables_long_wait_explains_is_no_kind_grading(tutor, clock):
    names = save(tutor, 220)
    grade(tutor, names[:200], 4, "conversation")
    grade(tutor, names[200:], 1, "conversation")
    clock.advance(days=14)
    grade(tutor, names[:148], 4)
    grade(tutor, names[148:], 1)
    progress = tutor.get_progress()
    assert progress["contexts"]["conversation"]["held"] == 0.74
    assert "advice" not in progress


def test_failing_some_words_does_not_hide_passes_that_mostly_do_not_hold(tutor, clock):
    names = save(tutor, 50)
    grade(tutor, names[:40], 4, "conversation")
    grade(tutor, names[40:], 1, "conversation")
    clock.advance(days=14)
    grade(tutor, names[:16], 4)
    grade(tutor, names[16:], 1)
    assert "only 40% of its passes" in tutor.get_progress()["advice"]
