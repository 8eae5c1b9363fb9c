"""The calls that are timed, each under the name of its row."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from typing import NamedTuple

from japanese_learning_mcp.japanese.normalize import kanji_in

from .memories import Word
from .peers import FlashcardPeer, Peer
from .rpc import Call, Server

# A few calls of one kind in a row, so that every server is equally warm.
Bursts = dict[str, list[Call]]

EMPTY_CALL = "Empty call"
BURST = 5
JOINTS = ("を", "が", "の", "に", "は", "で、", "だった。")
_CHAPTER_LENGTH = 50_000
_CHAPTER_WORDS = 3_000
_DUE = "Twenty due"
_ADD = "`upsert_item`"
_GRADE = "`submit_review`"

FLOOR_BURSTS: Bursts = {EMPTY_CALL: [Call("nothing", {})] * 4 * BURST}
SLOW_CALLS: Bursts = {
    "Queue by level": [Call("get_due_reviews", {"jlpt_level": "N3"})],
    "Queue by a common tag": [Call("get_due_reviews", {"tag": "core"})],
    "Queue by a rare tag": [Call("get_due_reviews", {"tag": "lesson7", "include_not_due": True})],
    "Queue by skill": [Call("get_due_reviews", {"review_type": "speaking"})],
    "`get_progress`": [Call("get_progress", {})],
}


class Turn(NamedTuple):
    """What one call of each kind is about: two saved words, and a query for each row of searches."""

    word: str
    other: str
    queries: dict[str, str]

    @property
    def unsaved(self) -> str:
        return f"{self.word}の{self.other}"


def draw_turns(chance: random.Random, words: Sequence[Word]) -> list[Turn]:
    """Those of one round, which every server gets alike."""
    short = _with_kanji(words, length=2)
    long = _with_kanji(words, length=4)
    turns = []
    for _ in range(BURST):
        word, other = chance.sample(words, 2)
        queries = {
            "Search, 1 character": kanji_in(chance.choice(short))[0],
            "Search, 2 characters": chance.choice(short),
            "Search, 4 characters": chance.choice(long),
            "Search, a miss": "鵺" + chance.choice(short),
            "Search, の": "の",
            "Search, `e`": "e",
        }
        turns.append(Turn(word.expression, other.expression, queries))
    return turns


def _with_kanji(words: Sequence[Word], length: int) -> list[str]:
    return [word.expression for word in words if len(word.expression) == length and kanji_in(word.expression)]


def our_bursts(turns: Sequence[Turn]) -> Bursts:
    return _by_row(map(_our_calls, turns))


def _our_calls(turn: Turn) -> dict[str, Call]:
    searches = {row: Call("search_items", {"query": query}) for row, query in turn.queries.items()}
    item = {"item_type": "vocabulary", "expression": turn.unsaved, "meaning_en": "a new word"}
    slip = {"item_id": turn.other, "activity_type": "speaking", "problem_type": "confusion", "user_answer": turn.word}
    return searches | {
        _DUE: Call("get_due_reviews", {}),
        "`get_item`": Call("get_item", {"item_id": turn.word}),
        _ADD: Call("upsert_item", item),
        "`record_mistake`": Call("record_mistake", slip),
        _GRADE: Call("submit_review", {"item_id": turn.word, "review_type": "recall", "score": 4}),
        "`get_briefing`": Call("get_briefing", {}),
        "`show_cards`": Call("show_cards", {}),
        "`plan_practice`": Call("plan_practice", {}),
    }


def peer_bursts(peer: Peer, server: Server, turns: Sequence[Turn]) -> Bursts:
    """The rows that a peer has a tool for. Its running `server` is asked which cards there are to grade."""
    bursts = _by_row(_peer_calls(peer, turn) for turn in turns)
    if isinstance(peer, FlashcardPeer):
        cards = islice(cycle(peer.due_cards(server)), BURST)
        bursts[_DUE] = [peer.due] * BURST
        bursts[_GRADE] = [peer.grade(card) for card in cards]
    return bursts


def _peer_calls(peer: Peer, turn: Turn) -> dict[str, Call]:
    searches = {row: peer.search(query) for row, query in turn.queries.items()}
    return searches | {_ADD: peer.add(turn.unsaved)}


def _by_row(calls_of_each_turn: Iterable[dict[str, Call]]) -> Bursts:
    bursts: Bursts = defaultdict(list)
    for calls in calls_of_each_turn:
        for row, call in calls.items():
            bursts[row].append(call)
    return dict(bursts)


def long_calls(chance: random.Random, words: Sequence[Word]) -> Bursts:
    return {
        f"`analyze_text`, {_CHAPTER_LENGTH:,} characters": [chapter(chance, words, JOINTS)],
        "`audit_items`": [Call("audit_items", {})],
        "`make_file`, CSV of a rare tag": [Call("make_file", {"kind": "csv", "tag": "lesson7"})],
    }


def chapter(chance: random.Random, words: Sequence[Word], joints: Sequence[str]) -> Call:
    """Harder than prose, which repeats itself: nearly every word is a different one."""
    vocabulary = words[:_CHAPTER_WORDS]
    text = ""
    while len(text) < _CHAPTER_LENGTH:
        text += chance.choice(vocabulary).expression + chance.choice(joints)
    return Call("analyze_text", {"text": text[:_CHAPTER_LENGTH]})
