"""Every kind of write in seeded random order, against a model that is simple enough to trust."""

import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import rules
from japanese_learning_mcp.clock import DAY, iso
from japanese_learning_mcp.models.terms import SKILLS
from support import Refused, discrepancies_of, items_of, tutor_on, vocabulary

WORDS = st.sampled_from("甲乙丙丁")
REVIEW_TYPES = st.sampled_from([*SKILLS, "mixed"])
SCORES = st.integers(0, 5)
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
class Reviewed(Fact):
    id: str
    review_type: str
    score: int
    at: int


@dataclass(kw_only=True)
class MasterySet(Fact):
    skill: str
    value: float
    at: int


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

    def events(self, item, *kinds):
        own = [fact for fact in self.facts_of(*kinds) if self.root(fact.item) == item]
        return sorted(own, key=attrgetter("at"))

    def mastery(self, item):
        mastery = dict.fromkeys(SKILLS, 0.0)
        for event in self.events(item, Reviewed, MasterySet):
            if isinstance(event, MasterySet):
                mastery[event.skill] = event.value
                continue
            for skill in SKILLS:
                if event.review_type in (skill, "mixed"):
                    mastery[skill] = rules.mastery_after(mastery[skill], event.score)
        return mastery

    def fixed_due_at(self, item):
        reviews = self.events(item, Reviewed)
        if not reviews:
            return None
        return iso(reviews[-1].at + rules.WAIT_SECONDS[reviews[-1].score])


class MemoryMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        folder = self.stack.enter_context(tempfile.TemporaryDirectory())
        self.tutor = self.stack.enter_context(tutor_on(Path(folder, "m.db")))
        self.model = Model()

    def teardown(self):
        self.stack.close()

    @rule(
        word=WORDS,
        status=st.sampled_from([None, "backlog", "mastered", "archived"]),
        meaning=st.sampled_from([None, "a", "b"]),
    )
    def upsert(self, word, status, meaning):
        result = self.tutor.upsert_item(**vocabulary(word, status=status, meaning_en=meaning, focus=not status))
        self.model.note_upsert(result, word, result["item"]["id"])

    @rule(word=WORDS, skill=st.sampled_from(SKILLS), value=st.sampled_from([0.3, 0.9]))
    def set_mastery(self, word, skill, value):
        item = self.model.item_named(word)
        if item is None:
            return
        arguments = vocabulary(word, item_id=word)
        arguments[f"{skill}_mastery"] = value
        result = self.tutor.upsert_item(**arguments)
        if self.model.mastery(item)[skill] != pytest.approx(value, abs=1e-7):
            self.model.note(result, MasterySet, item=item, skill=skill, value=value, at=self.tutor.clock.now)
        self.model.note(result, item=item)

    @rule(word=WORDS, review_type=REVIEW_TYPES, score=SCORES, days_ago=st.sampled_from([0, 0, 1, 9]))
    def review_in_a_session(self, word, review_type, score, days_ago):
        at = self.tutor.clock.now - days_ago * DAY
        grade = {"review_type": review_type, "score": score}
        result = self.tutor.record_session(
            items=[vocabulary(word, tags=[review_type])], reviews=[{"item_id": word, **grade}], occurred_at=iso(at)
        )
        item = result["items"][0]["id"]
        self.model.note_upsert(result, word, item)
        self.model.note(result, Reviewed, item=item, id=result["reviews"][0]["id"], at=at, **grade)

    @rule(word=WORDS, review_type=REVIEW_TYPES, score=SCORES, days_ago=st.sampled_from([0, 3]))
    def review(self, word, review_type, score, days_ago):
        item = self.model.item_named(word)
        if item is None:
            return
        at = self.tutor.clock.now - days_ago * DAY
        grade = {"review_type": review_type, "score": score}
        result = self.tutor.submit_review(item_id=word, reviewed_at=iso(at), user_answer="ちがう", **grade)
        self.model.note(result, Reviewed, item=item, id=result["review"]["id"], at=at, **grade)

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

    @rule(minutes=st.sampled_from([1, 700, 5000]))
    def wait(self, minutes):
        self.tutor.clock.advance(minutes=minutes)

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
            assert item["mastery"] == pytest.approx(self.model.mastery(item["id"]), abs=1e-6)
            due_at = self.model.fixed_due_at(item["id"])
            if self.model.scheduler() == "fixed":
                assert item["next_due_at"] == due_at
            else:
                assert (item["next_due_at"] is None) == (due_at is None)

    @invariant()
    def equals_a_replay(self):
        assert discrepancies_of(self.tutor.memory) == []


TestMemoryMachine = MemoryMachine.TestCase
TestMemoryMachine.settings = settings(max_examples=60, stateful_step_count=50)
