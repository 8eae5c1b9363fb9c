"""Choosing a worksheet's questions so that none of them gives away its own answer or another's."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from japanese_learning_mcp.japanese.normalize import bare, is_kana, kanji_in, reading_alternatives
from japanese_learning_mcp.models.arguments import GetDueReviews
from japanese_learning_mcp.models.records import Question, Worksheet
from japanese_learning_mcp.models.terms import FOLLOW_UP_SECONDS
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.services.study.queue import Queue
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.filters import Filter, filter_for
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.text_index import searchable
from japanese_learning_mcp.store.txn import Txn

from .questions import Exercises

MOST_QUESTIONS = 100
_CANDIDATES_PER_QUESTION = 5
_EVERY = 1_000_000
_ASKING_FOR_THE_WORD = ("word", "gap", "choice")


def worksheet(txn: Txn, wanted: GetDueReviews, size: int) -> Worksheet:
    only = filter_for(txn, wanted)
    queue = Queue(txn, txn.now, only)
    queued = [seq for _, seq in queue.rows(_EVERY)]
    followed_up = queue.followed_up(_EVERY)
    sql = f"SELECT item FROM item_state s WHERE confused_at IS NOT NULL AND {only.sql} ORDER BY confused_at DESC"
    confused = txn.column(sql, only.parameters)
    early = [seq for _, seq in queue.rows(len(queued) + size, early=True)] if wanted.include_not_due else []
    sheet, most = _Sheet(txn), size * _CANDIDATES_PER_QUESTION
    # Slips get up to half of the sheet at first, and whatever room the queue leaves afterwards.
    for room in (max(1, size // 2), size):
        sheet.add_confusions(items.load_many(txn, confused[:most]), room if room == size else (room + 1) // 2)
        sheet.add_follow_ups(items.load_many(txn, followed_up[:most]), room)
        if only == Filter():
            sheet.add_mistakes_without_item(room)
        sheet.add_items(items.load_many(txn, queued[:most]), size)
    sheet.add_items(items.load_many(txn, early[:most]), size)
    left_out = len({*queued, *followed_up, *confused} - sheet.asked)
    return Worksheet(txn.today, txn.profile["language"], sheet.questions, left_out, len(sheet.questions) == size)


class _Sheet:
    def __init__(self, txn: Txn) -> None:
        self.txn, self.exercises = txn, Exercises(txn)
        self.questions: list[Question] = []
        self.asked: set[int] = set()
        self._shown = ""
        self._secrets: set[str] = set()
        self._items_shown: set[int] = set()
        self._items_wanted: set[int] = set()

    def add_confusions(self, confused: Iterable[Item], room: int) -> None:
        for item in confused:
            mix_ups = (each for each in confusions.confusions_of(self.txn, item) if each["open"])
            self._add_first((q for each in mix_ups for q in self.exercises.for_confusion(item, each)), item, room)

    def add_follow_ups(self, followed_up: Iterable[Item], room: int) -> None:
        for item in followed_up:
            if item["follow_up_mistake"]:
                self._add_first(
                    self.exercises.for_mistake(self.txn.row("mistakes", item["follow_up_mistake"]), item), item, room
                )
            self._add_first(self.exercises.for_item(item, item["follow_up_skill"]), item, room)

    def add_mistakes_without_item(self, room: int) -> None:
        sql = "SELECT * FROM mistakes WHERE item IS NULL AND at >= ? AND withdrawn_by IS NULL ORDER BY at DESC LIMIT ?"
        for mistake in self.txn.rows(sql, (self.txn.now - FOLLOW_UP_SECONDS, room)):
            self._add_first(self.exercises.for_mistake(mistake, None), None, room)

    def add_items(self, queued: Iterable[Item], room: int) -> None:
        for item in queued:
            self._add_first(self.exercises.for_item(item, item["next_skill"]), item, room)

    def _add_first(self, candidates: Iterable[Question], item: Item | None, room: int) -> None:
        if len(self.questions) >= room or (item and item["seq"] in self.asked):
            return
        for question in candidates:
            if self._add_if_fair(question, item):
                self.asked.update([item["seq"]] if item else [])
                return

    def _add_if_fair(self, question: Question, item: Item | None) -> bool:
        cues = searchable(f"{question.text} {question.hint or ''}")
        shown = f"{cues} {searchable(' '.join(question.choices))}"
        own, shared = _secrets(question, item)
        if any(secret in cues for secret in own) or _as_printed(question) in map(_as_printed, self.questions):
            return False
        if any(secret in self._shown for secret in shared) or any(secret in shown for secret in self._secrets):
            return False
        # 行った gives away 行く, though they share only one character.
        items_shown = self.exercises.items_in(question.text) if question.kind in ("gap", "choice", "correct") else set()
        wanted = (
            {item["seq"]} if item and question.kind in _ASKING_FOR_THE_WORD and kanji_in(item["expression"]) else set()
        )
        if wanted & self._items_shown or items_shown & self._items_wanted:
            return False
        self.questions.append(question)
        self._shown += f"\n{shown}"
        self._secrets |= shared
        self._items_shown |= items_shown
        self._items_wanted |= wanted
        return True


def _as_printed(question: Question) -> tuple[object, ...]:
    return question.kind, question.text, question.hint, question.choices


def _corrected_parts(question: Question) -> set[str]:
    """What a correction changes, with a little on either side: 電車に乗 of 電車に乗ります."""
    steps = SequenceMatcher(None, question.text, question.answer).get_opcodes()
    parts = {question.answer[max(0, start - 2) : end + 1] for step, _, _, start, end in steps if step != "equal"}
    return {part for part in parts if len(part) > 2}


def _secrets(question: Question, item: Item | None) -> tuple[set[str], set[str]]:
    """What must not be seen in this question, and what not in any other."""
    answers = set(reading_alternatives(question.answer)) if question.kind == "reading" else {bare(question.answer)}
    stems: set[str] = set()
    if item and question.kind in _ASKING_FOR_THE_WORD:
        word = bare(item["expression"])
        answers |= {word, *reading_alternatives(item["reading"])}
        # A Chinese meaning often is the word's kanji, and an inflection shows all but its ending.
        stems = {kanji_in(word), word[:-1] if len(word) > 2 else word}
    # One or two kana turn up everywhere by chance, and tell nothing.
    shared = {answer for answer in answers if not is_kana(answer) or len(answer) > 2}
    shared |= {stem for stem in stems if len(stem) > 1 and kanji_in(stem)}
    own = {*shared, *stems, bare(question.answer)} - {""}
    if question.kind == "correct":
        shared |= _corrected_parts(question)
    return set(map(searchable, own)), set(map(searchable, shared))
