"""Choosing what a worksheet asks about: confusions, follow-ups, slips and the queue."""

from collections.abc import Iterable, Iterator

from japanese_learning_mcp.models.arguments import GetDueReviews
from japanese_learning_mcp.models.records import Question, Worksheet
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.services.study import retries
from japanese_learning_mcp.services.study.queue import queue_at
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.filters import EVERYTHING, Filter
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.tables import MISTAKES
from japanese_learning_mcp.store.txn import Txn

from .fairness import FairQuestions
from .questions import Exercises

MOST_QUESTIONS = 100
_CANDIDATES_PER_QUESTION = 5
_EVERY = 1_000_000


def worksheet(txn: Txn, wanted: GetDueReviews, size: int, since: int | None = None) -> Worksheet:
    """Up to `size` fair questions, at most one for each item. With `since`, on the items saved from then on."""
    saved_since = EVERYTHING if since is None else Filter("s.created_at >= ?", (since,))
    queue = queue_at(txn, txn.now, wanted, also=saved_since)
    only = queue.only
    queued = list(queue.page(_EVERY))
    followed_up = queue.followed_up(_EVERY)
    sql = f"SELECT item FROM item_state s WHERE confused_at IS NOT NULL AND {only.sql} ORDER BY confused_at DESC"
    confused = confusions.still_confused(txn, txn.column(sql, only.parameters))
    sheet = _Sheet(txn)
    most = size * _CANDIDATES_PER_QUESTION
    # Slips get up to half of the sheet at first, and whatever room the queue leaves afterwards.
    half = max(1, size // 2)
    for room_for_confusions, room in (((half + 1) // 2, half), (size, size)):
        sheet.add_confusions(items.load_many(txn, confused[:most]), room_for_confusions)
        sheet.add_follow_ups(items.load_many(txn, followed_up[:most]), room)
        if only == EVERYTHING:
            sheet.add_mistakes_without_item(room)
        sheet.add_items(items.load_many(txn, queued[:most]), size)
    if wanted.include_not_due:
        with_early = list(queue.page(len(queued) + size, early=True))
        sheet.add_items(items.load_many(txn, with_early[:most]), size)
    questions = sheet.fair.questions
    left_out = len({*queued, *followed_up, *confused} - sheet.asked)
    return Worksheet(txn.today, txn.profile.language, questions, left_out, is_full=len(questions) == size)


class _Sheet:
    """Each method adds questions until the sheet has `room` in all."""

    def __init__(self, txn: Txn) -> None:
        self.txn = txn
        self.exercises = Exercises(txn)
        self.fair = FairQuestions(self.exercises)
        self.asked: set[int] = set()

    def add_confusions(self, confused: Iterable[Item], room: int) -> None:
        for item in confused:
            self._add_first(self._about_confusions(item), item, room)

    def add_follow_ups(self, followed_up: Iterable[Item], room: int) -> None:
        for item in followed_up:
            self._add_first(self._about_follow_up(item), item, room)

    def add_mistakes_without_item(self, room: int) -> None:
        for mistake in retries.open_mistakes(self.txn, room):
            self._add_first(self.exercises.for_mistake(mistake, None), None, room)

    def add_items(self, queued: Iterable[Item], room: int) -> None:
        for item in queued:
            self._add_first(self.exercises.for_item(item, item.state.next_skill), item, room)

    def _about_confusions(self, item: Item) -> Iterator[Question]:
        for confusion in confusions.open_confusions_of(self.txn, item):
            yield from self.exercises.for_confusion(item, confusion)

    def _about_follow_up(self, item: Item) -> Iterator[Question]:
        cause = item.state.follow_up
        if cause is None:
            return
        if cause.mistake:
            yield from self.exercises.for_mistake(self.txn.get(MISTAKES, cause.mistake), item)
        yield from self.exercises.for_item(item, cause.skill)

    def _add_first(self, candidates: Iterable[Question], item: Item | None, room: int) -> None:
        if len(self.fair.questions) >= room or (item and item.seq in self.asked):
            return
        for question in candidates:
            if self.fair.add_if_fair(question, item):
                if item:
                    self.asked.add(item.seq)
                return
