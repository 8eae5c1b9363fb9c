"""Finding patterns that are no row of whole words: 〜ば〜ほど has a gap, and 〜くない opens inside a word.

Thousands of patterns share a few parts, and one made of particles stands in every other sentence. So each part is looked
for once, and crossing a gap to it is a look-up in a table. Positions are indexes of tokens, and an end is the index after
the last token.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from japanese_learning_mcp.japanese import grammar, passage
from japanese_learning_mcp.japanese.passage import Word
from japanese_learning_mcp.store import keys
from japanese_learning_mcp.store.txn import Txn

_WIDEST_GAP = 20
# Patterns come in order, so those that open alike follow each other.
_OPENINGS_REMEMBERED = 16
# Each has an entry for every token.
_TABLES_REMEMBERED = 128
# No place ends before the first token.
_NOWHERE = 0
_GAPPED = "SELECT key, item FROM item_keys WHERE kind = ? ORDER BY key"
_GRAMMAR_BETWEEN = """
    SELECT key, item FROM item_keys CROSS JOIN items ON seq = item
    WHERE kind = ? AND key >= ? AND key < ? AND item_type = 'grammar'
"""


class Spans(NamedTuple):
    """The places of one spelling of an item, in order."""

    item: int
    starts: Collection[int]
    ends: Collection[int]


class _Index(NamedTuple):
    """For each spelling, the ends of the tokens that can have it inside an item, and the tokens that can close one."""

    inner_ends: dict[str, set[int]]
    final_starts: dict[str, list[int]]


class PatternFinder:
    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words
        self._places: dict[Word, list[int]] = defaultdict(list)
        for index, word in enumerate(words):
            self._places[word].append(index)
        self._end_by_start = cache(self._end_by_start_uncached)
        self._end_by_gap_start = lru_cache(_TABLES_REMEMBERED)(self._end_by_gap_start_uncached)
        self._start_by_end = lru_cache(_OPENINGS_REMEMBERED)(self._start_by_end_uncached)

    def saved_patterns(self, txn: Txn) -> Iterator[Spans]:
        """The places of each saved pattern that has any."""
        for key, seq in txn.rows(_GAPPED, (keys.PATTERN,)):
            if start_by_end := self._start_by_end(key):
                yield Spans(seq, start_by_end.values(), start_by_end.keys())
        for ending, starts in self._places_of_endings().items():
            for key, seq in txn.rows(_GRAMMAR_BETWEEN, (keys.SPELLING, ending, ending + keys.LAST_CHARACTER)):
                if not grammar.opens_with_ending(key):
                    continue
                if end_by_start := self._after_ending(starts, key.removeprefix(ending)):
                    yield Spans(seq, end_by_start.keys(), end_by_start.values())

    def _places_of_endings(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = defaultdict(list)
        for word, indexes in self._places.items():
            for ending in grammar.endings_of(word.token):
                places[ending] += indexes
        return {ending: sorted(indexes) for ending, indexes in places.items()}

    def _after_ending(self, starts: Sequence[int], rest: str) -> dict[int, int]:
        """The end for each of these words that the rest of a pattern follows."""
        if not rest:
            return {start: start + 1 for start in starts}
        adjacent, *after_gaps = rest.split("~")
        adjacent_ends = self._end_by_start(adjacent)
        found = {start: adjacent_ends[start + 1] for start in starts if start + 1 in adjacent_ends}
        for part in after_gaps:
            ends = self._end_by_gap_start(part)
            found = {start: ends[end] for start, end in found.items() if ends[end] != _NOWHERE}
        return found

    def _start_by_end_uncached(self, pattern: str) -> dict[int, int]:
        """Of two places that end alike, the shorter counts."""
        opening, gap, last_part = pattern.rpartition("~")
        if not self._end_by_start(last_part):
            return {}
        if not gap:
            return {end: start for start, end in self._end_by_start(last_part).items()}
        so_far = self._start_by_end(opening)
        if not so_far:
            return {}
        ends = self._end_by_gap_start(last_part)
        found = {ends[end]: start for end, start in so_far.items()}
        found.pop(_NOWHERE, None)
        return found

    def _end_by_gap_start_uncached(self, part: str) -> Sequence[int]:
        """For each position at which a gap may start, the end of the nearest `part` that it leads to."""
        ends = array("I", [_NOWHERE]) * (len(self._words) + 1)
        previous = 0
        for start, end in self._end_by_start(part).items():
            earliest = max(previous, self._widest_gap_starts[start])
            ends[earliest:start] = array("I", [end]) * (start - earliest)
            previous = start
        return ends

    def _end_by_start_uncached(self, part: str) -> dict[int, int]:
        """The places of a row of whole words, in order."""
        ends = {}
        for size in range(1, len(part)):
            head_ends = self._index.inner_ends.get(part[:size])
            if head_ends:
                rest = self._end_by_start(part[size:])
                for middle in rest.keys() & head_ends:
                    ends[middle - 1] = rest[middle]
        for start in self._index.final_starts.get(part, ()):
            ends[start] = start + 1
        return dict(sorted(ends.items()))

    @cached_property
    def _index(self) -> _Index:
        index = _Index(defaultdict(set), defaultdict(list))
        for word, starts in self._places.items():
            ends = [start + 1 for start in starts]
            for spelling in word.inner:
                index.inner_ends[spelling].update(ends)
            for spelling in word.final:
                index.final_starts[spelling] += starts
        return index

    @cached_property
    def _widest_gap_starts(self) -> list[int]:
        """For each token, where a gap before it may start at the earliest. No gap holds the end of a sentence."""
        stops = {word for word in self._places if passage.ends_sentence(word.token)}
        earliest = []
        sentence_start = 0
        for index, word in enumerate(self._words):
            earliest.append(max(sentence_start, index + 1 - _WIDEST_GAP))
            if word in stops:
                sentence_start = index + 1
        return earliest
