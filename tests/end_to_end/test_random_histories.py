"""Every kind of write, wrong clocks and replaced files in seeded random order, against a model simple enough to trust."""

import os
import shutil
import tempfile
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import rules
from japanese_learning_mcp.clock import DAY, iso
from japanese_learning_mcp.db.restore import restore
from japanese_learning_mcp.models.terms import SKILLS
from support import Refused, discrepancies_of, items_of, sql, tutor_on, vocabulary

WORDS = st.sampled_from("甲乙丙丁")
REVIEW_TYPES = st.sampled_from([*SKILLS, "mixed"])
SCORES = st.integers(0, 5)
CLOCK_STEPS = st.sampled_from([-2, -1500, -365 * 1440, 365 * 1440])
NO_ITEMS_ID = "00000000-0000-4000-8000-000000000000"


@dataclass
class Fact:
    """Something that a change did. The plain kind only uses its items, which keeps them from being undone."""

    change: str
    item: str | None = None
    other: str | None = None


@dataclass(kw_only=True)
class Created(Fact):
    word: str


class Merged(Fact):
    """`item` was merged into `other`."""


@dataclass(kw_only=True)
class Event(Fact):
    at: int
    entered_at: int


@dataclass(kw_only=True)
class Reviewed(Event):
    id: str
    review_type: str
    score: int


@dataclass(kw_only=True)
class MasterySet(Event):
    skill: str
    value: float


@dataclass(kw_only=True)
class Switched(Fact):
    scheduler: str


class Model:
    """A log of facts. Undo filters the log, and everything else is read off it."""

    def __init__(self):
        self.facts = []
        self.undoable = []

    def note(self, result, kind=Fact, **values):
        """Log a fact, unless the call changed nothing."""
        change = result.get("change_id")
        if change is None:
            return
        self.facts.append(kind(change, **values))
        if change not in self.undoable:
            self.undoable.append(change)

    def note_upsert(self, result, word, item):
        if self.item_named(word) is None:
            self.note(result, Created, item=item, word=word)
        else:
            assert item == self.item_named(word)
            self.note(result, item=item)

    def undo(self, change):
        self.undoable.remove(change)
        used = set()
        for fact in self.facts:
            if fact.change != change:
                used.update((fact.item, fact.other))
        kept = [fact for fact in self.facts_of(Created) if fact.item in used]
        self.facts = [fact for fact in self.facts if fact.change != change or fact in kept]

    def facts_of(self, *kinds):
        return [fact for fact in self.facts if isinstance(fact, kinds)]

    def root(self, item):
        merged_into = {fact.item: fact.other for fact in self.facts_of(Merged)}
        while item in merged_into:
            item = merged_into[item]
        return item

    def items(self):
        return {self.root(fact.item) for fact in self.facts_of(Created)}

    def item_named(self, word):
        for fact in self.facts_of(Created):
            if fact.word == word:
                return self.root(fact.item)
        return None

    def scheduler(self):
        switches = self.facts_of(Switched)
        return switches[-1].scheduler if switches else "fixed"

    def entered(self, item, *kinds):
        return [fact for fact in self.facts_of(*kinds) if self.root(fact.item) == item]

    def in_true_order(self, item, *kinds):
        """By time while the clock ran forward, and by entry if nothing was entered late. With both it is unknown."""
        events = self.entered(item, *kinds)
        if events == sorted(events, key=attrgetter("entered_at")):
            return sorted(events, key=attrgetter("at"))
        if all(event.at == event.entered_at for event in events):
            return events
        return None

    def mastery(self, item):
        events = self.in_true_order(item, Reviewed, MasterySet)
        if events is None:
            return None
        mastery = dict.fromkeys(SKILLS, 0.0)
        for event in events:
            if isinstance(event, MasterySet):
                mastery[event.skill] = event.value
                continue
            for skill in SKILLS:
                if event.review_type in (skill, "mixed"):
                    mastery[skill] = rules.mastery_after(mastery[skill], event.score)
        return mastery

    def deciding_review(self, item):
        """A review of the moment is the latest, whatever the clock said before it."""
        reviews = self.entered(item, Reviewed)
        if reviews[-1].at == reviews[-1].entered_at:
            return reviews[-1]
        in_order = self.in_true_order(item, Reviewed)
        return in_order[-1] if in_order else None


class MemoryMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.database = self.folder / "m.db"
        self.tutor = self.stack.enter_context(tutor_on(self.database))
        self.model = Model()
        self.copies = []

    @property
    def now(self):
        return self.tutor.clock.now

    def teardown(self):
        with self.stack:
            assert sql(self.database, "PRAGMA integrity_check") == [("ok",)]

    @rule(
        word=WORDS,
        status=st.sampled_from([None, "backlog", "mastered", "archived"]),
        meaning=st.sampled_from([None, "x", "y"]),
    )
    def upsert(self, word, status, meaning):
        result = self.tutor.upsert_item(
            **vocabulary(word, status=status, meaning_en=meaning, source=meaning, focus=not status)
        )
        self.model.note_upsert(result, word, result["item"]["id"])

    @rule(word=WORDS, skill=st.sampled_from(SKILLS), value=st.sampled_from([0.3, 0.9]))
    def set_mastery(self, word, skill, value):
        item = self.model.item_named(word)
        if item is None:
            return
        arguments = vocabulary(word, item_id=word)
        arguments[f"{skill}_mastery"] = value
        before = self.tutor.item(word)["mastery"][skill]
        result = self.tutor.upsert_item(**arguments)
        if before != value:
            self.model.note(result, MasterySet, item=item, skill=skill, value=value, at=self.now, entered_at=self.now)
        self.model.note(result, item=item)

    @rule(word=WORDS, review_type=REVIEW_TYPES, score=SCORES, days_ago=st.sampled_from([0, 0, 1, 9]))
    def review_in_a_session(self, word, review_type, score, days_ago):
        at = self.now - days_ago * DAY
        grade = {"review_type": review_type, "score": score}
        result = self.tutor.record_session(
            items=[vocabulary(word, tags=[review_type])],
            reviews=[{"item_id": word, **grade}],
            occurred_at=iso(at),
            context="conversation",
        )
        item = result["items"][0]["id"]
        self.model.note_upsert(result, word, item)
        self.model.note(result, Reviewed, item=item, id=result["reviews"][0]["id"], at=at, entered_at=self.now, **grade)

    @rule(word=WORDS, review_type=REVIEW_TYPES, score=SCORES, days_ago=st.sampled_from([0, 3]))
    def review(self, word, review_type, score, days_ago):
        item = self.model.item_named(word)
        if item is None:
            return
        at = self.now - days_ago * DAY
        grade = {"review_type": review_type, "score": score}
        result = self.tutor.submit_review(item_id=word, reviewed_at=iso(at), user_answer="x", **grade)
        self.model.note(result, Reviewed, item=item, id=result["review"]["id"], at=at, entered_at=self.now, **grade)

    @rule(first=WORDS, second=WORDS)
    def merge(self, first, second):
        self.join(first, second, Merged, "merge_items", merge_item_id=first, keep_item_id=second)

    @rule(first=WORDS, second=WORDS)
    def relate(self, first, second):
        self.join(
            first, second, Fact, "add_relation", from_item_id=first, to_item_id=second, relation_type="similar_to"
        )

    @rule(first=WORDS, second=WORDS)
    def confuse(self, first, second):
        other = self.model.item_named(second) or NO_ITEMS_ID
        slip = {"activity_type": "speaking", "problem_type": "confusion"}
        self.join(first, second, Fact, "record_mistake", item_id=first, confused_with=other, **slip)

    def join(self, first, second, kind, tool, **arguments):
        """Make a call that has to be refused unless the words name two different items."""
        item = self.model.item_named(first)
        other = self.model.item_named(second)
        if item and other and item != other:
            self.model.note(self.tutor.call(tool, arguments), kind, item=item, other=other)
        else:
            with pytest.raises(Refused):
                self.tutor.call(tool, arguments)

    @rule(word=WORDS, level=st.sampled_from(["N1", "N5"]))
    def update_many(self, word, level):
        item = self.model.item_named(word)
        if item is not None:
            self.model.note(self.tutor.update_items(item_ids=[word], set_jlpt_level=level), item=item)

    @rule(scheduler=st.sampled_from(["fixed", "fsrs"]))
    def switch(self, scheduler):
        self.model.note(self.tutor.update_profile(scheduler=scheduler), Switched, scheduler=scheduler)

    @rule(skills=st.lists(st.sampled_from(SKILLS), max_size=2), deck=st.sampled_from("xy"))
    def choose_skills_and_a_deck(self, skills, deck):
        self.model.note(self.tutor.update_profile(skills=skills, external_sources=[deck]))

    @rule(minutes=st.sampled_from([1, 700, 5000]))
    def wait(self, minutes):
        self.tutor.clock.advance(minutes=minutes)

    @rule(minutes=CLOCK_STEPS)
    def set_the_clock(self, minutes):
        self.tutor.clock.advance(minutes=minutes)

    @rule(word=WORDS, review_type=REVIEW_TYPES, before=SCORES, minutes=CLOCK_STEPS, after=SCORES)
    def set_the_clock_between_two_reviews(self, word, review_type, before, minutes, after):
        """Separate rules would seldom fall in this order on one word."""
        self.review_in_a_session(word, review_type, before, days_ago=0)
        self.set_the_clock(minutes)
        self.review(word, review_type, after, days_ago=0)

    @initialize(word=WORDS)
    def begin_with_two_backups(self, word):
        self.copy_the_file(by_hand=False)
        self.upsert(word, status=None, meaning=None)
        self.copy_the_file(by_hand=False)

    @rule(by_hand=st.booleans())
    def copy_the_file(self, by_hand):
        path = self.folder / f"copy{len(self.copies)}.db"
        if by_hand:
            shutil.copyfile(self.database, path)
        else:
            self.tutor.memory.back_up_before("manual").rename(path)
        self.copies.append((path, deepcopy(self.model)))

    @rule(data=st.data(), way=st.sampled_from(["copied over", "moved over", "restored"]))
    def try_out_copies(self, data, way):
        for number in data.draw(st.lists(st.integers(0, len(self.copies) - 1), min_size=1, max_size=3, unique=True)):
            self.replace_the_file(*self.copies[number], way)
            self.agrees_with_the_model()

    def replace_the_file(self, path, model, way):
        if way == "restored":
            restore(path, self.database, self.now)
        elif way == "moved over" and os.name == "posix":
            Path(shutil.copyfile(path, self.folder / "moved.db")).replace(self.database)
        else:
            shutil.copyfile(path, self.database)
        self.model = deepcopy(model)

    @precondition(lambda self: self.model.undoable)
    @rule(data=st.data())
    def undo_change(self, data):
        change = data.draw(st.sampled_from(self.model.undoable))
        self.tutor.undo_change(id=change)
        self.model.undo(change)

    @precondition(lambda self: self.model.facts_of(Reviewed))
    @rule(data=st.data())
    def undo_review(self, data):
        review = data.draw(st.sampled_from(self.model.facts_of(Reviewed)))
        self.tutor.undo_change(id=review.id)
        self.model.facts.remove(review)

    @invariant()
    def agrees_with_the_model(self):
        items = items_of(self.tutor.memory)
        assert {item["id"] for item in items} == self.model.items()
        for item in items:
            mastery = self.model.mastery(item["id"])
            if mastery:
                assert item["mastery"] == pytest.approx(mastery, abs=1e-6)
            self.check_date(item)

    def check_date(self, item):
        if not self.model.entered(item["id"], Reviewed):
            assert item["next_due_at"] is None
            return
        assert item["next_due_at"] is not None
        review = self.model.deciding_review(item["id"])
        if review and (self.model.scheduler() == "fixed" or review.score == 0):
            assert item["next_due_at"] == iso(review.at + rules.WAIT_SECONDS[review.score])

    @invariant()
    def equals_a_replay(self):
        assert discrepancies_of(self.tutor.memory) == []


TestMemoryMachine = MemoryMachine.TestCase
TestMemoryMachine.settings = settings(max_examples=50, stateful_step_count=50)
