"""A passage against the memory: the result of `analyze_text`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from japanese_learning_mcp.japanese import dictionary, names, parsed_text, passage
from japanese_learning_mcp.japanese.dictionary import Token
from japanese_learning_mcp.japanese.parsed_text import ParsedText
from japanese_learning_mcp.models.passage import TextAnalysis, TextMatch, UnsavedWord
from japanese_learning_mcp.models.terms import PASS_SCORE
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.rows import Outline
from japanese_learning_mcp.store.txn import Txn

from . import confusions, sounds
from .spotting import Occurrence, PatternPlaces, Spotter

_LISTED_STATES = ("due", "confused", "learning", "backlog")


class _Tally(NamedTuple):
    """An item's places."""

    first: Occurrence
    times: int


def analyze(txn: Txn, text: str, tokens: Sequence[Token], limit: int) -> TextAnalysis:
    """Which saved items a text holds, which of its words are not saved, and how much of it the learner knows."""
    txn.let_go()
    spotter = Spotter(txn)
    parsed = parsed_text.parse(text, tokens)
    words = _without_parts_of_patterns(spotter, spotter.words_in(parsed))
    tallies = _tallies(words, spotter.patterns_in(parsed), spotter.kanji(text))
    states = {seq: _state(txn, spotter.item(seq)) for seq in tallies}
    matches = [seq for seq, state in states.items() if state in _LISTED_STATES]
    matches.sort(key=lambda seq: (_LISTED_STATES.index(states[seq]), spotter.item(seq).is_kanji, -tallies[seq].times))

    content = _content_words(parsed)
    saved, known = _covered(spotter, words)
    unsaved = _unsaved(text, [token for token in content if not _lies_in(token, saved)])
    known_count = sum(_lies_in(token, known) for token in content)
    result: TextAnalysis = {
        "coverage": round(known_count / max(len(content), 1), 3),
        "content_words": len(content),
        "mastered_count": list(states.values()).count("mastered"),
        "match_count": len(matches),
        "unsaved_count": len(unsaved),
        "matches": [_match(txn, spotter.item(seq), text, tallies[seq]) for seq in matches[:limit]],
        "unsaved": unsaved[:limit],
        "has_more": max(len(matches), len(unsaved)) > limit,
        "warning": None,
    }
    if not dictionary.available():
        result.update({"coverage": None, "content_words": None, "unsaved_count": None, "warning": dictionary.MISSING})
    return result


def _without_parts_of_patterns(spotter: Spotter, words: Sequence[Occurrence]) -> list[Occurrence]:
    """Where 〜わけではない stands, 〜わけだ does not."""
    patterns = {word for word in words if spotter.item(word.item).item_type == "grammar"}
    spans = {(word.start, word.end) for word in patterns}
    inner_spans = set()
    reach = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end <= reach:
            inner_spans.add((start, end))
        reach = max(reach, end)
    return [word for word in words if word not in patterns or (word.start, word.end) not in inner_spans]


def _tallies(
    words: Iterable[Occurrence], patterns: Iterable[PatternPlaces], kanji: Iterable[Occurrence]
) -> dict[int, _Tally]:
    """By item, in the order of finding. Found twice from one start, it counts once."""
    firsts: dict[int, Occurrence] = {}
    starts: dict[int, list[int]] = defaultdict(list)
    for place in words:
        firsts.setdefault(place.item, place)
        starts[place.item].append(place.start)
    for pattern in patterns:
        firsts.setdefault(pattern.first.item, pattern.first)
        starts[pattern.first.item] += pattern.starts
    for place in kanji:
        firsts.setdefault(place.item, place)
        starts[place.item].append(place.start)
    return {seq: _Tally(first, len(set(starts[seq]))) for seq, first in firsts.items()}


def _content_words(parsed: ParsedText) -> list[Token]:
    tokens = parsed.tokens
    proper_nouns = names.names_in(tokens)
    words = []
    for index, token in enumerate(tokens):
        if passage.is_content_word(tokens, index):
            is_name = token in proper_nouns or token.start in parsed.people
            if not is_name and token.end not in parsed.false_ends:
                words.append(token)
    return words


def _state(txn: Txn, item: Outline) -> str:
    if item.status == "learning" and item.due_at is not None and item.due_at <= txn.now:
        return "due"
    if item.confused_at and item.status != "mastered" and confusions.is_still_confused(txn, item.seq):
        return "confused"
    return item.status


def _match(txn: Txn, item: Outline, text: str, tally: _Tally) -> TextMatch:
    first = tally.first
    sentence = None
    if item.item_type == "grammar" or sounds.is_by_sound(item, text[first.start : first.end]):
        # The same kana can be the item or a coincidence (ものの, はし), so the tutor gets the means to check.
        sentence = passage.sentence_around(text, first.start, first.end)
    return {
        **views.brief(txn, items.load(txn, item.seq)),
        "surface": text[first.start : first.shown_end],
        "count": tally.times,
        "state": _state(txn, item),
        "sentence": sentence,
    }


def _covered(spotter: Spotter, words: Sequence[Occurrence]) -> tuple[set[int], set[int]]:
    """The positions inside saved items, and inside known ones."""
    saved: set[int] = set()
    known: set[int] = set()
    for word in words:
        item = spotter.item(word.item)
        saved.update(range(word.start, word.end))
        if item.status == "mastered" or (item.last_score or 0) >= PASS_SCORE:
            known.update(range(word.start, word.end))
    return saved, known


def _lies_in(token: Token, positions: set[int]) -> bool:
    return positions.issuperset(range(token.start, token.end))


def _unsaved(text: str, tokens: Sequence[Token]) -> list[UnsavedWord]:
    words: dict[str, UnsavedWord] = {}
    for token in tokens:
        key = passage.same_word_key(token)
        if key not in words:
            sentence = passage.sentence_around(text, token.start, token.end)
            words[key] = {
                "expression": passage.headword(token),
                "reading": passage.headword_reading(token),
                "count": 0,
                "sentence": sentence,
            }
        words[key]["count"] += 1
    return sorted(words.values(), key=itemgetter("count"), reverse=True)
