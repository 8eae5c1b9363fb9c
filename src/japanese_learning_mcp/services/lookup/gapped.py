"""Finding patterns with gaps, such as 〜ば〜ほど, among a passage's tokens."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from japanese_learning_mcp.japanese import passage
from japanese_learning_mcp.japanese.dictionary import Token

Spellings = frozenset[str]

_WIDEST_GAP = 20


class Forms(NamedTuple):
    """For each token, how it may be spelled inside an item and at an item's end."""

    inner: Sequence[Spellings]
    final: Sequence[Spellings]


class PatternFinder:
    def __init__(self, tokens: Sequence[Token], forms: Forms) -> None:
        self._tokens = tokens
        self._forms = forms
        self._places: dict[str, list[int]] = {}
        for index, spellings in enumerate(forms.final):
            for spelling in spellings:
                self._places.setdefault(spelling, []).append(index)

    def spans(self, key: str) -> Iterator[tuple[int, int]]:
        """The first and last token of each place. Of two that end alike, the shorter counts."""
        parts = key.split("~")
        starts: set[int] = set()
        for size in range(1, len(parts[0]) + 1):
            starts.update(self._places.get(parts[0][:size], ()))
        start_by_end: dict[int, int] = {}
        for start in sorted(starts):
            end = self._pattern_end(parts, start)
            if end:
                start_by_end[end] = start
        for end, start in start_by_end.items():
            yield start, end - 1

    def _pattern_end(self, parts: Sequence[str], start: int) -> int | None:
        end = self._end_of(parts[0], start)
        for part in parts[1:]:
            if end is None:
                return None
            end = self._end_after_gap(part, end)
        return end

    def _end_after_gap(self, part: str, gap_start: int) -> int | None:
        for index in range(gap_start + 1, min(gap_start + _WIDEST_GAP, len(self._tokens))):
            if passage.ends_sentence(self._tokens[index - 1]):
                return None
            end = self._end_of(part, index)
            if end:
                return end
        return None

    def _end_of(self, part: str, index: int) -> int | None:
        """The index after `part`, if it starts at `index`."""
        if index >= len(self._tokens):
            return None
        if part in self._forms.final[index]:
            return index + 1
        for head in self._forms.inner[index]:
            if part.startswith(head):
                end = self._end_of(part[len(head) :], index + 1)
                if end:
                    return end
        return None
