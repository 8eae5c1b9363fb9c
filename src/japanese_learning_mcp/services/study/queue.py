"""What to review now, and the follow-ups beside it. Nothing here writes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from japanese_learning_mcp import clock
from japanese_learning_mcp.clock import DAY, iso
from japanese_learning_mcp.models.arguments import GetDueReviews
from japanese_learning_mcp.models.results import FollowUp, QueueResult, QueueRow, Slip
from japanese_learning_mcp.models.terms import FOLLOW_UP_SECONDS, LEVELS, PASS_SCORE, SKILLS
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.filters import Filter, filter_for, unknown_name_warning
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import Txn

FOLLOW_UPS_SHOWN = 5
_LEARNING = "s.status = 'learning'"


class _Section(NamedTuple):
    reason: str
    where: str
    order: str


class Queue:
    """The queue at one moment, under one call's filters."""

    def __init__(self, txn: Txn, as_of: int, only: Filter | None = None, skill: str | None = None) -> None:
        self.txn, self.as_of, self.only, self.skill = txn, as_of, only or Filter(), skill
        self.due_column = f"{skill}_due_at" if skill else "due_at"
        self._is_whole = self.only == Filter() and skill is None
        # The unary plus keeps SQLite off the status index, which is slower here than a partial one or a scan.
        self._learning = f"+{_LEARNING}" if skill else _LEARNING
        self._due = f"s.{self.due_column} <= {as_of:d} AND {self._learning}"
        self._new = f"{_LEARNING} AND s.due_at IS NULL"
        if skill:
            self._new = f"s.{self.due_column} IS NULL AND +s.status IN ('learning', 'mastered')"

    def due_count(self) -> int:
        if self.skill:
            return self._skill_counts["relearn"] + self._skill_counts["due"]
        if not self._is_whole:
            return self._count(self._due, "due")
        today = self.as_of // DAY
        earlier: int = self.txn.value(
            "SELECT coalesce(sum(items), 0) FROM due_tally WHERE day >= 0 AND day < ?", (today,)
        )
        return earlier + self._count(f"{self._due} AND s.due_at >= {today * DAY}", "due")

    def new_count(self) -> int:
        if self._is_whole:
            return int(self.txn.value("SELECT items FROM due_tally WHERE day = -1") or 0) + len(self._backlog)
        return (self._skill_counts["new"] if self.skill else self._count(self._new, "new")) + len(self._backlog)

    def rows(self, limit: int, *, early: bool = False) -> list[tuple[str, int]]:
        """The first `limit` reasons and items."""
        found: list[tuple[str, int]] = []
        for section in self._sections(early):
            is_empty = self.skill and self._skill_counts.get(section.reason) == 0
            if (room := limit - len(found)) > 0 and not is_empty:
                seqs = self._backlog[:room] if section.reason == "backlog" else self._select(section, room)
                found += [(section.reason, seq) for seq in seqs]
        return found

    def next_due_at(self) -> int | None:
        first = self._select(self._early(), 1)
        return items.load(self.txn, first[0])[self.due_column] if first else None

    def follow_ups(self, listed: Sequence[int] = ()) -> list[FollowUp]:
        shown = [seq for seq in self.followed_up(FOLLOW_UPS_SHOWN + len(listed)) if seq not in listed]
        return [_follow_up(self.txn, item) for item in items.load_many(self.txn, shown[:FOLLOW_UPS_SHOWN])]

    def followed_up(self, limit: int) -> list[int]:
        only = self.only.also("s.follow_up_skill = ?", self.skill) if self.skill else self.only
        sql = f"""SELECT item FROM item_state s INDEXED BY state_follow_up WHERE follow_up_at >= ? AND {only.sql}
                  ORDER BY follow_up_at DESC, item DESC LIMIT ?"""
        return self.txn.column(sql, (self.as_of - FOLLOW_UP_SECONDS, *only.parameters, limit))

    def _sections(self, early: bool) -> Iterator[_Section]:
        score = f"s.{self.skill}_score" if self.skill else "s.last_score"
        by_date = f"s.{self.due_column}, s.id"
        best_known_first = f"{' + '.join(SKILLS)} DESC, s.status = 'mastered' DESC, " if self.skill else ""
        yield _Section("relearn", f"{score} = 0 AND {self._due}", by_date)
        yield _Section("due", f"{self._due} AND {score} > 0", by_date)
        yield _Section("new", self._new, best_known_first + "s.created_at, s.id")
        yield _Section("backlog", "", "")
        if early:
            yield self._early()

    def _early(self) -> _Section:
        due_at = f"s.{self.due_column}"
        return _Section("early", f"{self._learning} AND {due_at} > {self.as_of:d}", f"{due_at}, s.id")

    @cached_property
    def _skill_counts(self) -> dict[str, int]:
        """A skill has no index of its own, which every review would pay for, so one scan counts all its sections."""
        sections = {section.reason: section.where for section in self._sections(early=False) if section.where}
        totals = ", ".join(f"count(*) FILTER (WHERE {where})" for where in sections.values())
        row = self.txn.rows(f"SELECT {totals} FROM item_state s WHERE {self.only.sql}", self.only.parameters)[0]
        return dict(zip(sections, row, strict=True))

    @cached_property
    def _backlog(self) -> list[int]:
        day = clock.study_day(self.as_of, self.txn.zone)
        room = self.txn.profile["new_per_day"] - self.txn.value(
            "SELECT count(*) FROM item_state WHERE begun_day = ?", (day,)
        )
        found: list[int] = []
        for level in LEVELS:
            if len(found) < room:
                where = f"s.status = 'backlog' AND s.jlpt_level = '{level}'"
                found += self._select(_Section("backlog", where, "s.item"), room - len(found))
        return found

    def _source(self, reason: str) -> str:
        """With no statistics SQLite would sort every learning item, so each section is told its index."""
        index = {"early": "state_due", "backlog": "state_by_level"}.get(reason, f"state_{reason}")
        return "item_state s" if self.skill and reason != "backlog" else f"item_state s INDEXED BY {index}"

    def _select(self, section: _Section, limit: int) -> list[int]:
        sql = f"""SELECT s.item FROM {self._source(section.reason)}
                  WHERE {section.where} AND {self.only.sql} ORDER BY {section.order} LIMIT ?"""
        return self.txn.column(sql, (*self.only.parameters, limit))

    def _count(self, where: str, reason: str) -> int:
        sql = f"SELECT count(*) FROM {self._source(reason)} WHERE {where} AND {self.only.sql}"
        return int(self.txn.value(sql, self.only.parameters))


def get_due_reviews(txn: Txn, sent: GetDueReviews) -> QueueResult:
    as_of = clock.parse_bound("as_of", sent.as_of, txn.zone) if sent.as_of else txn.now
    queue = Queue(txn, as_of, filter_for(txn, sent), None if sent.review_type == "mixed" else sent.review_type)
    found = queue.rows(sent.limit + 1, early=bool(sent.include_not_due))
    reasons = {seq: reason for reason, seq in found[: sent.limit]}
    return {
        "items": [_row(queue, item, reasons[item["seq"]], sent.review_type) for item in items.load_many(txn, reasons)],
        "follow_ups": queue.follow_ups(list(reasons)),
        "due_count": queue.due_count(),
        "new_count": queue.new_count(),
        "has_more": len(found) > sent.limit,
        "next_due_at": None if found else iso(queue.next_due_at()),
        "warning": None if found else unknown_name_warning(txn, sent),
    }


def _row(queue: Queue, item: Item, reason: str, review_type: str | None) -> QueueRow:
    mistake = _mistake_behind(queue, item)
    return {
        **views.brief(queue.txn, item),
        "item_type": item["item_type"],
        "review_type": review_type or item["next_skill"],
        "reason": reason,
        "due_at": iso(item[queue.due_column]),
        "last_mistake": _slip(queue.txn, mistake) if mistake else None,
    }


def _mistake_behind(queue: Queue, item: Item) -> int | None:
    """A listed item is left out of the follow-ups, so its row carries that slip, or else the last failure's."""
    if item["follow_up_mistake"] and item["follow_up_at"] >= queue.as_of - FOLLOW_UP_SECONDS:
        return int(item["follow_up_mistake"])
    if item["last_score"] is None or item["last_score"] >= PASS_SCORE:
        return None
    [review] = items.newest_rows(queue.txn, "reviews", item["seq"], 1)
    sql = "SELECT seq FROM mistakes WHERE item = ? AND review = ? AND withdrawn_by IS NULL"
    mistake: int | None = queue.txn.value(sql, (review["item"], review["seq"]))
    return mistake


def _follow_up(txn: Txn, item: Item) -> FollowUp:
    return {
        **views.brief(txn, item),
        "review_type": item["follow_up_skill"],
        "reason": item["follow_up_reason"],
        **_slip(txn, item["follow_up_mistake"]),
    }


def _slip(txn: Txn, mistake: int | None) -> Slip:
    row = txn.row("mistakes", mistake) if mistake else None
    return {
        "user_answer": row["user_answer"] if row else None,
        "expected_answer": row["expected_answer"] if row else None,
    }
