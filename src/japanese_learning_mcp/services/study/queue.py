"""The order and the counts of what there is to review. Nothing here writes.

There are three queues, because each has its own quickest way to count. `queue_at` picks one.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from japanese_learning_mcp import clock
from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.models.arguments import ItemFilters
from japanese_learning_mcp.models.terms import FOLLOW_UP_SECONDS, LEVELS, SKILLS, Skill
from japanese_learning_mcp.store.filters import EVERYTHING, Filter, filter_for, lies_under
from japanese_learning_mcp.store.txn import Txn

from . import queue_entries
from .queue_entries import QueueEntry

Reason = Literal["relearn", "due", "new", "backlog", "early"]

_LEARNING = "s.status = 'learning'"
_NOT_LEFT_OUT = "s.is_left_out = 0"
_OWED_A_QUIZ = f"FROM item_state s INDEXED BY state_needs_quiz WHERE {_LEARNING} AND s.needs_quiz = 1 AND s.due_at <= ?"
_IN_ORDER: tuple[Reason, ...] = ("relearn", "due", "new", "backlog")


class _Section(NamedTuple):
    """The SQL for the items that are queued for one reason."""

    where: str
    order: str
    # With no statistics SQLite would sort every learning item, so a section is told its index if it has one.
    index_name: str | None = None


class Queue(ABC):
    """The queue at one moment, under one call's filters."""

    def __init__(self, txn: Txn, as_of: int, only: Filter, with_external: bool) -> None:
        self.txn = txn
        self.as_of = as_of
        self.only = only
        self._with_external = with_external
        self._listed = only if with_external else only.also(_NOT_LEFT_OUT)

    @abstractmethod
    def due_count(self) -> int: ...

    @abstractmethod
    def _due_column(self) -> str:
        """Where an item has its date in this queue."""

    @abstractmethod
    def _unreviewed_count(self) -> int: ...

    @abstractmethod
    def _sections(self) -> dict[Reason, _Section]:
        """One for each reason but the backlog, which is the same in every queue."""

    def new_count(self) -> int:
        """Items never reviewed or reset since, and those that the backlog lets in today."""
        return self._unreviewed_count() + len(self._backlog)

    def page(self, limit: int, *, early: bool = False) -> dict[int, Reason]:
        """The first `limit` items in order, each with its reason. With `early`, items not yet due come last."""
        reasons = list(_IN_ORDER)
        if early:
            reasons.append("early")
        found: dict[int, Reason] = {}
        for reason in reasons:
            if len(found) < limit:
                found |= dict.fromkeys(self._queued_for(reason, limit - len(found)), reason)
        return found

    def entries(self, seqs: Sequence[int]) -> list[QueueEntry]:
        return queue_entries.load(self.txn, seqs, self._due_column())

    def due(self, limit: int) -> list[int]:
        """The first of the items that `due_count` counts."""
        relearnt = self._queued_for("relearn", limit)
        return relearnt + self._queued_for("due", limit - len(relearnt))

    def new(self, limit: int) -> list[int]:
        """The first of the items that `new_count` counts."""
        return [*self._queued_for("new", limit), *self._backlog][:limit]

    def owed_a_quiz(self, limit: int) -> list[int]:
        """The first due items that conversation may not pass again before a quiz or card has checked them."""
        sql = f"SELECT s.item {_OWED_A_QUIZ} AND {self._listed.sql} ORDER BY s.due_at LIMIT ?"
        return self.txn.column(sql, (self.as_of, *self._listed.parameters, limit))

    def quiz_count(self) -> int:
        sql = f"SELECT count(*) {_OWED_A_QUIZ} AND {self._listed.sql}"
        return self.txn.count(sql, (self.as_of, *self._listed.parameters))

    def next_due_at(self) -> int | None:
        """The earliest date that is still to come."""
        earliest = self._queued_for("early", 1)
        if not earliest:
            return None
        return self.entries(earliest)[0].due_at

    def followed_up(self, limit: int) -> list[int]:
        """The items with a current follow-up, the newest first."""
        only = self._follow_up_filter()
        sql = f"""SELECT item FROM item_state s INDEXED BY state_follow_up WHERE follow_up_at >= ? AND {only.sql}
                  ORDER BY follow_up_at DESC, item DESC LIMIT ?"""
        return self.txn.column(sql, (self.as_of - FOLLOW_UP_SECONDS, *only.parameters, limit))

    def _follow_up_filter(self) -> Filter:
        return self.only

    def _queued_for(self, reason: Reason, limit: int) -> list[int]:
        if reason == "backlog":
            return self._backlog[:limit]
        return self._select(self._sections()[reason], limit)

    @cached_property
    def _backlog(self) -> list[int]:
        """As many backlog items as may still be begun on the day."""
        day = clock.study_day(self.as_of, self.txn.zone)
        begun = self.txn.count("SELECT count(*) FROM item_state WHERE begun_day = ?", (day,))
        return self.whole_backlog(self.txn.profile.new_per_day - begun)

    def whole_backlog(self, room: int) -> list[int]:
        """The first backlog items, whatever the day allows: kana first, and then the easiest level."""
        sections = [_Section("s.status = 'backlog' AND s.item_type = 'kana'", "s.item", "state_waiting_kana")]
        for level in LEVELS:
            where = f"s.status = 'backlog' AND s.jlpt_level = '{level}' AND s.item_type <> 'kana'"
            sections.append(_Section(where, "s.item", "state_waiting"))
        found: list[int] = []
        for section in sections:
            if len(found) < room:
                found += self._select(section, room - len(found))
        return found

    def _select(self, section: _Section, limit: int) -> list[int]:
        sql = f"""SELECT s.item FROM {self._table(section.index_name)}
                  WHERE {section.where} AND {self._listed.sql} ORDER BY {section.order} LIMIT ?"""
        return self.txn.column(sql, (*self._listed.parameters, limit))

    def _table(self, index_name: str | None) -> str:
        # The indexes lack the items that are left out.
        if index_name is None or self._with_external:
            return "item_state s"
        return f"item_state s INDEXED BY {index_name}"


class _ItemQueue(Queue):
    """By each item's own date. It counts along the partial indexes."""

    def due_count(self) -> int:
        return self._count("state_due", self._is_due())

    def _due_column(self) -> str:
        return "s.due_at"

    def _unreviewed_count(self) -> int:
        return self._count("state_new", self._sections()["new"].where)

    def _sections(self) -> dict[Reason, _Section]:
        by_date = "s.due_at, s.id"
        return {
            "relearn": _Section(f"s.last_score = 0 AND {self._is_due()}", by_date, "state_relearn"),
            "due": _Section(f"{self._is_due()} AND s.last_score IS NOT 0", by_date, "state_due"),
            "new": _Section(f"{_LEARNING} AND s.due_at IS NULL", "s.created_at, s.id", "state_new"),
            "early": _Section(f"{_LEARNING} AND s.due_at > {self.as_of:d}", by_date, "state_due"),
        }

    def _is_due(self) -> str:
        return f"s.due_at <= {self.as_of:d} AND {_LEARNING}"

    def _count(self, index: str, where: str) -> int:
        sql = f"SELECT count(*) FROM {self._table(index)} WHERE {where} AND {self._listed.sql}"
        return self.txn.count(sql, self._listed.parameters)


class _WholeQueue(_ItemQueue):
    """With no filter, the counts come from `due_tally`, and take the same time at any size."""

    def due_count(self) -> int:
        today = self.as_of // DAY
        earlier = self.txn.count("SELECT sum(items) FROM due_tally WHERE day >= 0 AND day < ?", (today,))
        return earlier + self._count("state_due", f"{self._is_due()} AND s.due_at >= {today * DAY}")

    def _unreviewed_count(self) -> int:
        return self.txn.count("SELECT items FROM due_tally WHERE day = -1")


class _SkillQueue(Queue):
    """By one skill's dates. A skill has no index, which every review would pay for, so one scan counts it all."""

    def __init__(self, txn: Txn, as_of: int, only: Filter, with_external: bool, skill: Skill) -> None:
        super().__init__(txn, as_of, only, with_external)
        self.skill = skill

    def due_count(self) -> int:
        return self._counts["relearn"] + self._counts["due"]

    def _due_column(self) -> str:
        return f"s.{self.skill}_due_at"

    def _unreviewed_count(self) -> int:
        return self._counts["new"]

    def _sections(self) -> dict[Reason, _Section]:
        due_at = self._due_column()
        score = f"s.{self.skill}_score"
        # The unary plus keeps SQLite off the status index, which is slower here than a scan.
        is_due = f"{due_at} <= {self.as_of:d} AND +{_LEARNING}"
        by_date = f"{due_at}, s.id"
        best_known_first = f"{' + '.join(SKILLS)} DESC, s.status = 'mastered' DESC, s.created_at, s.id"
        return {
            "relearn": _Section(f"{score} = 0 AND {is_due}", by_date),
            "due": _Section(f"{is_due} AND {score} IS NOT 0", by_date),
            "new": _Section(f"{due_at} IS NULL AND +s.status IN ('learning', 'mastered')", best_known_first),
            "early": _Section(f"+{_LEARNING} AND {due_at} > {self.as_of:d}", by_date),
        }

    def _follow_up_filter(self) -> Filter:
        return self.only.also("s.follow_up_skill = ?", self.skill)

    def _queued_for(self, reason: Reason, limit: int) -> list[int]:
        # An empty section would cost a whole scan.
        if self._counts.get(reason) == 0:
            return []
        return super()._queued_for(reason, limit)

    @cached_property
    def _counts(self) -> dict[Reason, int]:
        sections = self._sections()
        del sections["early"]
        totals = ", ".join(f"count(*) FILTER (WHERE {section.where})" for section in sections.values())
        [counts] = self.txn.rows(f"SELECT {totals} FROM item_state s WHERE {self._listed.sql}", self._listed.parameters)
        return dict(zip(sections, counts, strict=True))


def queue_at(
    txn: Txn, as_of: int, wanted: ItemFilters | None = None, skill: Skill | None = None, also: Filter = EVERYTHING
) -> Queue:
    """The queue at `as_of`, under a call's filters and `also`. With a skill, it follows that skill's own schedule."""
    only = filter_for(txn, wanted) if wanted else EVERYTHING
    if also != EVERYTHING:
        only = only.also(also.sql, *also.parameters)
    with_external = wanted is not None and _names_an_external_deck(txn, wanted.source)
    if skill:
        return _SkillQueue(txn, as_of, only, with_external, skill)
    if only == EVERYTHING:
        return _WholeQueue(txn, as_of, only, with_external)
    return _ItemQueue(txn, as_of, only, with_external)


def overdue_count(txn: Txn) -> int:
    """The items that fell due before this study day. One from a deck that is reviewed elsewhere is never overdue."""
    yesterday_ends = clock.day_start(txn.today, txn.zone) - 1
    sql = f"""SELECT count(*) FROM item_state s INDEXED BY state_brought_in
              WHERE {_LEARNING} AND s.is_external = 1 AND {_NOT_LEFT_OUT} AND s.due_at <= ?"""
    return queue_at(txn, yesterday_ends).due_count() - txn.count(sql, (yesterday_ends,))


def _names_an_external_deck(txn: Txn, source: str | None) -> bool:
    """The deck itself, a part of it, or a deck that holds it."""
    if not source:
        return False
    return any(lies_under(source, deck) or lies_under(deck, source) for deck in txn.profile.external_sources)
