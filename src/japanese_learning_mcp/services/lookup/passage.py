"""A passage against the memory: `analyze_text`."""

from collections.abc import Sequence

from japanese_learning_mcp.japanese import dictionary, grammar, passage
from japanese_learning_mcp.japanese.dictionary import Token
from japanese_learning_mcp.models.arguments import AnalyzeText
from japanese_learning_mcp.models.terms import PASS_SCORE
from japanese_learning_mcp.models.tutor_results import TextAnalysis, TextMatch, UnsavedWord
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import Txn

from .spotting import Occurrence, Spotter

_LISTED_STATES = ("due", "confused", "learning", "backlog")


def analyze_text(txn: Txn, sent: AnalyzeText) -> TextAnalysis:
    spotter, has_dictionary = Spotter(txn), dictionary.available()
    tokens = list(dictionary.tokenize(sent.text))
    words = _without_parts_of_patterns(spotter, list(spotter.words(sent.text, tokens)))
    places: dict[int, dict[int, Occurrence]] = {}
    for occurrence in (*words, *spotter.kanji(sent.text)):
        places.setdefault(occurrence.item, {}).setdefault(occurrence.start, occurrence)
    states = {seq: _state(txn, spotter.item(seq)) for seq in places}
    matches = [seq for seq, state in states.items() if state in _LISTED_STATES]
    matches.sort(key=lambda seq: (_LISTED_STATES.index(states[seq]), -len(places[seq])))

    content = _content_words(sent.text, tokens)
    saved, known = _covered(spotter, words)
    unsaved = _unsaved(sent.text, [token for token in content if not saved.issuperset(range(token.start, token.end))])
    known_words = sum(known.issuperset(range(token.start, token.end)) for token in content)
    return {
        "coverage": round(known_words / len(content), 3) if content else 0.0 if has_dictionary else None,
        "content_words": len(content) if has_dictionary else None,
        "mastered_count": list(states.values()).count("mastered"),
        "match_count": len(matches),
        "unsaved_count": len(unsaved) if has_dictionary else None,
        "matches": [
            _match(txn, items.load(txn, seq), sent.text, [*places[seq].values()]) for seq in matches[: sent.limit]
        ],
        "unsaved": unsaved[: sent.limit],
        "has_more": max(len(matches), len(unsaved)) > sent.limit,
        "warning": None if has_dictionary else dictionary.MISSING,
    }


def _without_parts_of_patterns(spotter: Spotter, words: Sequence[Occurrence]) -> list[Occurrence]:
    """Where 〜わけではない stands, 〜わけだ does not."""
    patterns = {word for word in words if not word.has_gaps and spotter.item(word.item)["item_type"] == "grammar"}
    parts, reach = set(), 0
    for span in sorted({(word.start, word.end) for word in patterns}, key=lambda span: (span[0], -span[1])):
        if span[1] <= reach:
            parts.add(span)
        reach = max(reach, span[1])
    return [word for word in words if word not in patterns or (word.start, word.end) not in parts]


def _content_words(text: str, tokens: Sequence[Token]) -> list[Token]:
    names, frozen = passage.names_in(tokens), grammar.frozen_stem_ends(text)
    words = (token for index, token in enumerate(tokens) if passage.is_content_word(tokens, index))
    return [token for token in words if token not in names and token.end not in frozen]


def _state(txn: Txn, item: Item) -> str:
    status: str = item["status"]
    if status == "learning" and item["due_at"] is not None and item["due_at"] <= txn.now:
        return "due"
    return "confused" if item["confused_at"] and status != "mastered" else status


def _match(txn: Txn, item: Item, text: str, places: Sequence[Occurrence]) -> TextMatch:
    first = places[0]
    return {
        **views.brief(txn, item),
        "surface": text[first.start : first.shown_end],
        "count": len(places),
        "state": _state(txn, item),
        # The same kana can be a pattern or a coincidence (ものの), so the tutor gets the means to check.
        "sentence": passage.sentence_around(text, first.start, first.end) if item["item_type"] == "grammar" else None,
    }


def _covered(spotter: Spotter, words: Sequence[Occurrence]) -> tuple[set[int], set[int]]:
    """The positions inside saved items, and inside known ones. What fills a pattern's gaps is not part of it."""
    saved: set[int] = set()
    known: set[int] = set()
    for word in words:
        if not word.has_gaps:
            item = spotter.item(word.item)
            saved.update(range(word.start, word.end))
            if item["status"] == "mastered" or (item["last_score"] or 0) >= PASS_SCORE:
                known.update(range(word.start, word.end))
    return saved, known


def _unsaved(text: str, tokens: Sequence[Token]) -> list[UnsavedWord]:
    words: dict[str, UnsavedWord] = {}
    for token in tokens:
        key = passage.same_word_key(token)
        if key not in words:
            sentence = passage.sentence_around(text, token.start, token.end)
            words[key] = {"expression": passage.headword(token), "count": 0, "sentence": sentence}
        words[key]["count"] += 1
    return sorted(words.values(), key=lambda word: -word["count"])
