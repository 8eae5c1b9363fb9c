"""Choosing what a worksheet asks about: confusions, follow-ups, slips and the queue."""

from collections.abc import Callable, Collection, Iterable, Iterator

from japanese_learning_mcp import clock
from japanese_learning_mcp.models.arguments import GetDueReviews
from japanese_learning_mcp.models.records import Shortfall, Worksheet
from japanese_learning_mcp.reports.worksheet import instructions
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.services.study import retries
from japanese_learning_mcp.services.study.due_reviews import mistake_behind
from japanese_learning_mcp.services.study.queue import Queue, queue_at
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.filters import EVERYTHING, Filter
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.tables import MISTAKES
from japanese_learning_mcp.store.txn import Txn

from .exercises import Exercises
from .fairness import Draft, FairQuestions

MOST_QUESTIONS = 100
_EVERY = 1_000_000


def worksheet(txn: Txn, wanted: GetDueReviews, size: int, since: int | None = None) -> Worksheet:
    """Up to `size` fair questions, at most one for each item. With `since`, on the items saved from then on."""
    saved_since = EVERYTHING if since is None else Filter("s.created_at >= ?", (since,))
    queue = queue_at(txn, txn.now, wanted, also=saved_since)
    only = queue.only
    reasons = queue.page(_EVERY, early=True)
    queued = [seq for seq, reason in reasons.items() if reason != "early"]
    followed_up = queue.followed_up(_EVERY)
    sql = f"SELECT item FROM item_state s WHERE confused_at IS NOT NULL AND {only.sql} ORDER BY confused_at DESC"
    confused = confusions.still_confused(txn, txn.column(sql, only.parameters))
    waiting = {*queued, *followed_up, *confused}
    sheet = _Sheet(queue)
    # Slips get up to half of the sheet at first, and whatever room the queue leaves afterwards.
    half = max(1, size // 2)
    for room_for_confusions, room in (((half + 1) // 2, half), (size, size)):
        sheet.add(confused, sheet.about_confusions, room_for_confusions)
        sheet.add(followed_up, sheet.about_follow_up, room)
        if only == EVERYTHING:
            sheet.add_mistakes_without_item(room)
        sheet.add(queued, sheet.about_queued, size)
    not_due = [seq for seq in reasons if seq not in waiting]
    not_begun = [] if sheet.has(size) else [seq for seq in queue.whole_backlog(_EVERY) if seq not in waiting]
    if wanted.include_not_due:
        sheet.add([*not_due, *not_begun], sheet.about_queued, size)
        not_due = not_begun = []
    shortfall = Shortfall()
    if not sheet.has(size):
        clashing = sheet.clashing - sheet.asked
        lacking = sheet.tried - sheet.asked - clashing
        shortfall = Shortfall(len(lacking), len(clashing), len(sheet.unclear), len(not_due), len(not_begun))
    left_out = len(waiting - sheet.asked)
    return Worksheet(txn.today, txn.profile.language, sheet.fair.questions, left_out, sheet.has(size), shortfall)


def _never_accepting(confused: Collection[str], drafts: Iterable[Draft]) -> Iterator[Draft]:
    """A key that accepted 閉まる for 閉める would reward the very slip. In a sentence the tutor can tell them apart."""
    for question, secrets in drafts:
        slips = tuple(label for label in question.also_right if label.partition("（")[0] in confused)
        if not slips:
            yield Draft(question, secrets)
        elif question.kind == "gap":
            others = tuple(label for label in question.also_right if label not in slips)
            yield Draft(question._replace(also_right=others, maybe_right=(*slips, *question.maybe_right)), secrets)


class _Sheet:
    """A sheet as it fills. `room` is the number of questions that it may have in all after a step."""

    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._txn = queue.txn
        self._exercises = Exercises(queue.txn)
        self.fair = FairQuestions(instructions(queue.txn.profile.language))
        self.asked: set[int] = set()
        self.tried: set[int] = set()
        # The items with a question that would be fair on a sheet of its own.
        self.clashing: set[int] = set()
        self.unclear: set[str | None] = set()

    def has(self, count: int) -> bool:
        return len(self.fair.questions) >= count

    def add(self, seqs: Iterable[int], drafts_of: Callable[[Item], Iterator[Draft]], room: int) -> None:
        for seq in seqs:
            if self.has(room):
                return
            # A sheet only gets fuller, so what did not fit will not fit later.
            if seq not in self.tried:
                self._add_first(seq, drafts_of(items.load(self._txn, seq)))

    def add_mistakes_without_item(self, room: int) -> None:
        for mistake in retries.open_mistakes(self._txn, MOST_QUESTIONS):
            if self.has(room):
                return
            drafts = self._exercises.for_mistake(mistake, None)
            if self._is_asked(mistake.user_answer) or any(map(self.fair.add_if_fair, drafts)):
                self.unclear.discard(mistake.user_answer)
            else:
                self.unclear.add(mistake.user_answer)

    def about_confusions(self, item: Item) -> Iterator[Draft]:
        """A choice, until the item has been passed again. Only producing it ends a confusion, so that comes next."""
        confused_on = clock.study_day(item.state.confused_at or 0, self._txn.zone)
        mix_ups = confusions.open_confusions_of(self._txn, item)
        if (item.state.last_pass_day or "") <= confused_on:
            for confusion in mix_ups:
                yield from self._exercises.for_confusion(item, confusion)
        slip = mistake_behind(self._queue, item)
        if slip:
            yield from self._exercises.for_mistake(slip, item)
        drafts = self._exercises.for_item(item, "usage" if item.state.next_skill == "usage" else "recall", slip)
        yield from _never_accepting({confusion["confused_with"] for confusion in mix_ups}, drafts)

    def about_follow_up(self, item: Item) -> Iterator[Draft]:
        cause = item.state.follow_up
        assert cause, "followed_up lists only items that have one"
        slip = self._txn.get(MISTAKES, cause.mistake) if cause.mistake else None
        if slip:
            yield from self._exercises.for_mistake(slip, item)
        yield from self._exercises.for_item(item, cause.skill, slip)

    def about_queued(self, item: Item) -> Iterator[Draft]:
        return self._exercises.for_item(item, item.state.next_skill, mistake_behind(self._queue, item))

    def _is_asked(self, sentence: str | None) -> bool:
        return any(question.text == sentence for question in self.fair.questions)

    def _add_first(self, seq: int, drafts: Iterable[Draft]) -> None:
        self.tried.add(seq)
        for draft in drafts:
            if self.fair.add_if_fair(draft):
                self.asked.add(seq)
                return
            if seq not in self.clashing and not draft.tells_itself:
                self.clashing.add(seq)
