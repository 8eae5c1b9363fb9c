"""Choosing the saved items that an activity should test."""

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from japanese_learning_mcp.models.practice import Activity, PlanPractice, TargetReason
from japanese_learning_mcp.models.terms import CHARACTER_TYPES, PRODUCTIVE_SKILLS, Skill
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.services.state.skills import shown_by
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.filters import Filter
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import Txn

from .queue import queue_at

SKILL_TESTED_BY: dict[Activity, Skill] = {
    "conversation": "speaking",
    "reading": "recognition",
    "listening": "listening",
    "writing": "usage",
}
# While enough is due, one target in this many is there for another reason.
_ONE_OTHER_IN = 5
# Follow-ups and confusions are sifted after they are read.
_READ_PER_TARGET = 3
_NO_CHARACTER = f"item_type NOT IN {CHARACTER_TYPES}"


class Chosen(NamedTuple):
    item: Item
    reason: TargetReason
    skill: Skill


def choose(txn: Txn, sent: PlanPractice) -> list[Chosen]:
    """Slips first, then due items by date, and then words that are ready for more than a quiz."""
    finder = _Finder(txn, sent)
    slips = _without_repeats(_in_turn(finder.followed_up(), finder.confused()))
    due = finder.due()
    # A due item with a slip empties the queue like any other, so it takes nobody's place.
    due_seqs = {each.item.seq for each in due}
    room = sent.limit - min(len(due), sent.limit - _room_for_others(sent.limit))
    not_due = [each for each in slips if each.item.seq not in due_seqs][:room]
    wanted = [*not_due, *(each for each in slips if each.item.seq in due_seqs), *due]
    if len(due) < sent.limit:
        wanted += _in_turn(finder.just_learned(), finder.passive())
    return _without_repeats(wanted)[: sent.limit]


def _room_for_others(limit: int) -> int:
    """Of one or two targets, a single one that is not due would leave the due ones no majority."""
    return max(1, limit // _ONE_OTHER_IN) if limit > 2 else 0


def _in_turn(first: Iterable[Chosen], second: Iterable[Chosen]) -> Iterator[Chosen]:
    return filter(None, chain.from_iterable(zip_longest(first, second)))


def _without_repeats(chosen: Iterable[Chosen]) -> list[Chosen]:
    by_item: dict[int, Chosen] = {}
    for each in chosen:
        by_item.setdefault(each.item.seq, each)
    return list(by_item.values())


class _Finder:
    """Each method gives the candidates for one reason, the most pressing first."""

    def __init__(self, txn: Txn, sent: PlanPractice) -> None:
        self._txn = txn
        self._limit = sent.limit
        self._skill = SKILL_TESTED_BY[sent.activity]
        eligible = Filter("last_pass_day IS NOT ?", (txn.today,))
        # A pass would move its date, and so put off the quiz that it is owed.
        eligible = eligible.also(
            "NOT (needs_quiz AND status = 'learning' AND NOT is_left_out AND due_at <= ?)", txn.now
        )
        if sent.activity in ("conversation", "listening") and sent.item_type not in CHARACTER_TYPES:
            eligible = eligible.also(_NO_CHARACTER)
        self._queue = queue_at(txn, txn.now, sent, also=_tested_last(eligible))

    def due(self) -> list[Chosen]:
        return self._chosen(self._queue.due(self._limit), "due")

    def followed_up(self) -> list[Chosen]:
        candidates = self._chosen(self._queue.followed_up(_READ_PER_TARGET * self._limit), "follow_up")
        return list(filter(_would_end_follow_up, candidates))

    def confused(self) -> list[Chosen]:
        """Only producing the word closes a confusion."""
        if self._skill not in PRODUCTIVE_SKILLS:
            return []
        seqs = self._select("state_confused", "s.confused_at IS NOT NULL", "s.confused_at")
        return self._chosen(confusions.still_confused(self._txn, seqs), "confusion")

    def just_learned(self) -> list[Chosen]:
        where = "s.status = 'learning' AND s.is_external = 0 AND s.first_pass_day = s.last_pass_day"
        return self._chosen(self._select("state_just_learned", where, "s.first_pass_day"), "just_learned")

    def passive(self) -> list[Chosen]:
        """A word that the learner only recognises gains nothing from being read once more."""
        if self._skill == "recognition":
            return []
        wanted = Filter(_NO_CHARACTER)
        if self._skill == "listening":
            wanted = wanted.also("listening_score IS NULL")
        where = f"s.passive_gap IS NOT NULL AND {_tested_last(wanted).sql}"
        return self._chosen(self._select("state_passive", where, "s.passive_gap"), "passive")

    def _select(self, index: str, where: str, latest: str) -> list[int]:
        only = self._queue.only
        sql = f"SELECT s.item FROM item_state s INDEXED BY {index} WHERE {only.sql} AND {where} ORDER BY {latest} DESC"
        return self._txn.column(f"{sql} LIMIT ?", (*only.parameters, self._limit))

    def _chosen(self, seqs: Iterable[int], reason: TargetReason) -> list[Chosen]:
        return [Chosen(item, reason, self._skill_for(item)) for item in items.load_many(self._txn, seqs)]

    def _skill_for(self, item: Item) -> Skill:
        if item.is_character:
            return "recall" if self._skill == "usage" else "recognition"
        return self._skill


def _tested_last(condition: Filter) -> Filter:
    """SQLite tests subqueries last and in order, so a common tag then turns an item away before its row is read."""
    return Filter(f"EXISTS (SELECT 1 FROM item_state WHERE item = s.item AND {condition.sql})", condition.parameters)


def _would_end_follow_up(target: Chosen) -> bool:
    """Otherwise the item would come back every day, however often it was passed."""
    cause = target.item.state.follow_up
    assert cause, "followed_up lists only items that have one"
    if cause.reason == "failed_skill":
        return cause.skill in shown_by(target.skill, "conversation")
    return cause.reason == "focus" or target.skill in PRODUCTIVE_SKILLS or cause.skill not in PRODUCTIVE_SKILLS
