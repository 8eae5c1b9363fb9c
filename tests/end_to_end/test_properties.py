"""Seeded property tests. The machine mixes every write against a model that is simple enough to trust."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from japanese_learning_mcp.clock import DAY, iso
from japanese_learning_mcp.japanese.normalize import fold, normalize_expression, readings_conflict
from japanese_learning_mcp.models.terms import SKILLS
from japanese_learning_mcp.services.review_service import moved_mastery
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.services.transfer.notebook import read_notebook
from support import Refused, tutor_on

texts = st.text(st.one_of(st.sampled_from("～〜~ 　\tｶﾞがA\u3099\u200b"), st.characters()))


@given(texts)
def test_normalising_is_idempotent_and_ignores_what_it_should(text):
    normal = normalize_expression(text)
    assert normalize_expression(normal) == normal == normalize_expression(f" 〜{text}　")
    assert not normal.startswith(("~", " "))
    assert "  " not in normal
    assert "〜" not in normal
    assert fold(text.replace("が", "ガ")) == fold(text)


@given(texts, texts)
def test_reading_conflict_is_symmetric_and_never_with_itself(first, second):
    assert readings_conflict(first, second) == readings_conflict(second, first)
    assert not readings_conflict(first, first)


@given(st.floats(0, 1), st.lists(st.integers(0, 5)))
def test_mastery_stays_in_bounds_and_never_overshoots(mastery, scores):
    for score in scores:
        moved = moved_mastery(mastery, score)
        assert 0 <= min(mastery, score / 5) <= moved <= max(mastery, score / 5) <= 1
        mastery = moved


WORDS = st.sampled_from("甲乙丙丁")
WAITS = [600, DAY, 3 * DAY, 7 * DAY, 14 * DAY, 30 * DAY]


class MemoryMachine(RuleBasedStateMachine):
    """The model is a log of facts, each with its change. Undo filters the log; everything else is read off it."""

    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.tutor = self.stack.enter_context(
            tutor_on(Path(self.stack.enter_context(tempfile.TemporaryDirectory()), "m.db"))
        )
        self.facts, self.undoable = [], []

    def teardown(self):
        self.stack.close()

    def note(self, result, kind, **fact):
        if change := result.get("change_id"):
            self.facts.append({"kind": kind, "change": change, **fact})
            self.undoable += [change] * (change not in self.undoable)

    def of_kind(self, kind):
        return [fact for fact in self.facts if fact["kind"] == kind]

    def root(self, item):
        merges = {fact["item"]: fact["other"] for fact in self.of_kind("merge")}
        while item in merges:
            item = merges[item]
        return item

    def named(self, word):
        return next((self.root(fact["item"]) for fact in self.of_kind("item") if fact["word"] == word), None)

    def note_upsert(self, result, word, item):
        is_new = self.named(word) is None
        assert is_new or item == self.named(word)
        self.note(result, "item" if is_new else "use", item=item, word=word)

    @rule(
        word=WORDS,
        status=st.sampled_from([None, "backlog", "mastered", "archived"]),
        meaning=st.sampled_from([None, "a", "b"]),
    )
    def upsert(self, word, status, meaning):
        result = self.tutor.upsert_item(
            item_type="vocabulary", expression=word, status=status, meaning_en=meaning, focus=not status
        )
        self.note_upsert(result, word, result["item"]["id"])

    @rule(word=WORDS, skill=st.sampled_from(SKILLS), value=st.sampled_from([0.3, 0.9]))
    def set_mastery(self, word, skill, value):
        if item := self.named(word):
            result = self.tutor.upsert_item(
                item_type="vocabulary", expression=word, item_id=word, **{f"{skill}_mastery": value}
            )
            if self.expected(item)[0][skill] != pytest.approx(value, abs=1e-7):
                self.note(result, "event", item=item, skill=skill, value=value, at=self.tutor.clock.now)
            self.note(result, "use", item=item)

    @rule(
        word=WORDS,
        skill=st.sampled_from([*SKILLS, "mixed"]),
        score=st.integers(0, 5),
        ago=st.sampled_from([0, 0, 1, 9]),
    )
    def review_in_a_session(self, word, skill, score, ago):
        at = self.tutor.clock.now - ago * DAY
        result = self.tutor.record_session(
            items=[{"item_type": "vocabulary", "expression": word, "tags": [skill]}],
            reviews=[{"item_id": word, "review_type": skill, "score": score}],
            occurred_at=iso(at),
        )
        self.note_upsert(result, word, result["items"][0]["id"])
        self.note(
            result, "event", item=self.named(word), skill=skill, score=score, at=at, id=result["reviews"][0]["id"]
        )

    @rule(word=WORDS, skill=st.sampled_from([*SKILLS, "mixed"]), score=st.integers(0, 5), ago=st.sampled_from([0, 3]))
    def review(self, word, skill, score, ago):
        if item := self.named(word):
            at = self.tutor.clock.now - ago * DAY
            result = self.tutor.review(word, score, skill, reviewed_at=iso(at), user_answer="ちがう")
            self.note(result, "event", item=item, skill=skill, score=score, at=at, id=result["review"]["id"])

    @rule(first=WORDS, second=WORDS, action=st.sampled_from(["merge", "relate", "confuse"]))
    def join(self, first, second, action):
        item, other = self.named(first), self.named(second)
        call = {
            "merge": lambda: self.tutor.merge_items(merge_item_id=first, keep_item_id=second),
            "relate": lambda: self.tutor.add_relation(
                from_item_id=first, to_item_id=second, relation_type="similar_to"
            ),
            "confuse": lambda: self.tutor.slip(first, confused_with=other or "00000000-0000-4000-8000-000000000000"),
        }[action]
        if item and other and item != other:
            self.note(call(), action, item=item, other=other)
        else:
            with pytest.raises(Refused):
                call()

    @rule(word=WORDS, level=st.sampled_from(["N1", "N5"]))
    def update_many(self, word, level):
        if item := self.named(word):
            self.note(self.tutor.update_items(item_ids=[word], set_jlpt_level=level), "use", item=item)

    @rule(scheduler=st.sampled_from(["fixed", "fsrs"]))
    def switch(self, scheduler):
        self.note(self.tutor.update_profile(scheduler=scheduler), "scheduler", value=scheduler)

    @rule(minutes=st.sampled_from([1, 700, 5000]))
    def wait(self, minutes):
        self.tutor.clock.advance(minutes=minutes)

    @precondition(lambda self: self.undoable)
    @rule(data=st.data())
    def undo_change(self, data):
        change = data.draw(st.sampled_from(self.undoable))
        self.undoable.remove(change)
        self.tutor.undo_change(id=change)
        used = {fact.get(end) for fact in self.facts if fact["change"] != change for end in ("item", "other")}
        self.facts = [f for f in self.facts if f["change"] != change or (f["kind"] == "item" and f["item"] in used)]

    @precondition(lambda self: any("id" in fact for fact in self.facts))
    @rule(data=st.data())
    def undo_review(self, data):
        fact = data.draw(st.sampled_from([fact for fact in self.facts if "id" in fact]))
        self.tutor.undo_change(id=fact["id"])
        self.facts.remove(fact)

    def expected(self, item):
        mastery, due_at = dict.fromkeys(SKILLS, 0.0), None
        for event in sorted((e for e in self.of_kind("event") if self.root(e["item"]) == item), key=lambda e: e["at"]):
            if "value" in event:
                mastery[event["skill"]] = event["value"]
                continue
            due_at = iso(event["at"] + WAITS[event["score"]])
            for skill in SKILLS if event["skill"] == "mixed" else [event["skill"]]:
                gap = event["score"] / 5 - mastery[skill]
                mastery[skill] += gap * (0.25 if gap > 0 else 0.35)
        return mastery, due_at

    @invariant()
    def agrees_with_the_model(self):
        records = self.tutor.memory.read(read_notebook).items
        assert {record.item["id"] for record in records} == {self.root(fact["item"]) for fact in self.of_kind("item")}
        scheduler = [{"value": "fixed"}, *self.of_kind("scheduler")][-1]["value"]
        for record in records:
            mastery, due_at = self.expected(record.item["id"])
            assert record.item["mastery"] == pytest.approx(mastery, abs=1e-6)
            assert record.item["next_due_at"] == due_at or (scheduler == "fsrs" and due_at)

    @invariant()
    def equals_a_replay(self):
        assert self.tutor.memory.read(lambda txn: list(derived.discrepancies(txn))) == []


TestMemoryMachine = MemoryMachine.TestCase
TestMemoryMachine.settings = settings(max_examples=60, stateful_step_count=50)
