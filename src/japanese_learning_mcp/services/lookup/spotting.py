"""Finding every place where a saved item occurs in a passage."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from japanese_learning_mcp.japanese import dictionary, grammar, passage
from japanese_learning_mcp.japanese.dictionary import Token
from japanese_learning_mcp.japanese.normalize import (
    bare,
    fold,
    has_japanese,
    kanji_in,
    share_a_reading,
    starts_with_tilde,
)
from japanese_learning_mcp.store import items, keys
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import Txn

from . import matching

Spellings = frozenset[str]

_MOST_WORDS_IN_ITEM = 40
_WIDEST_GAP = 20
# Two short words can spell a third by accident (は and し); three, or a saved phrase, hardly ever do.
_WORDS_TO_TRUST_RESPELLING = 3
_LONGEST_WORD_WITHOUT_DICTIONARY = 16


class Occurrence(NamedTuple):
    item: int
    start: int
    end: int
    # Where the word's endings stop: 見落とし ends before た, but is shown with it.
    shown_end: int
    has_gaps: bool = False


class Spotter:
    """A passage asks the same few thousand questions again and again, so each answer is remembered."""

    def __init__(self, txn: Txn) -> None:
        self.txn = txn
        self.item = cache(lambda seq: items.outline(txn, seq))
        self._spellings_from = cache(self._spellings_from_uncached)
        self._variants = cache(lambda word: matching.by_variant(txn, word))
        self._parts = cache(self._parts_uncached)
        self._step = cache(self._step_uncached)
        self._extendable = cache(lambda heads: frozenset(filter(self._begins_a_longer_spelling, heads)))
        self._word_items = cache(self._word_items_uncached)

    def words(self, text: str, tokens: Sequence[Token]) -> Iterator[Occurrence]:
        found = self._in_tokens(tokens) if dictionary.available() else self._without_dictionary(text)
        starts, ends = grammar.false_prohibition_starts(text), grammar.frozen_stem_ends(text)
        return (place for place in found if place.start not in starts and place.end not in ends)

    def _in_tokens(self, tokens: Sequence[Token]) -> Iterator[Occurrence]:
        words = passage.placeless(tokens)
        inner, final = cache(passage.spellings), cache(passage.final_spellings)
        forms = _Forms([inner(*word) for word in words], [final(*word) for word in words])
        for index, word in enumerate(words):
            for seq in (single := self._word_items(*word)):
                yield _occurrence(seq, tokens, index, index)
            for seq, part in () if single else self._parts(word[0]):
                end = tokens[index].start + part.end
                yield Occurrence(seq, tokens[index].start + part.start, end, end)
            if heads := self._extendable(forms.inner[index]):
                yield from self._longer_items(tokens, forms, index, heads)
        yield from self._patterns(tokens, forms)

    def kanji(self, text: str) -> Iterator[Occurrence]:
        saved = {
            character: [seq for seq in self._spelled(fold(character)) if self.item(seq)["item_type"] == "kanji"]
            for character in set(kanji_in(text))
        }
        return (Occurrence(seq, at, at + 1, at + 1) for at, each in enumerate(text) for seq in saved.get(each, ()))

    def _without_dictionary(self, text: str) -> Iterator[Occurrence]:
        """With no word boundaries to go by, the longest saved spelling or inflection at each place wins."""
        inflected = cache(lambda word: matching.by_inflection(self.txn, word))
        start = 0
        while start < len(text):
            found, size = [], 1
            if has_japanese(text[start]) and self._begins_a_spelling(fold(text[start])):
                for size in range(min(_LONGEST_WORD_WITHOUT_DICTIONARY, len(text) - start), 0, -1):
                    word = fold(text[start : start + size])
                    may_inflect = bool(kanji_in(word)) and self._begins_a_spelling(word[: max(1, size - 3)])
                    found = self._spelled(word) or (inflected(word) if may_inflect and bare(word) == word else [])
                    if found := [item["seq"] for item in self._non_kanji(found)]:
                        break
            yield from (Occurrence(seq, start, start + size, start + size) for seq in found)
            start += size

    def _word_items_uncached(self, token: Token, ending: str) -> list[int]:
        if passage.is_function_word(token):
            # The particle から is neither 空 nor カラ.
            forms = {token.surface, token.base, grammar.uncontracted(token)}
            spelled = map(self.item, {seq for form in forms for seq in self._spelled(fold(form))})
            return [item["seq"] for item in spelled if forms & set(keys.spellings_of(item))]
        if not any(map(str.isalnum, token.surface)):
            return []
        for lemma in passage.lemmas(token, ending):
            if found := self._non_kanji(self._spelled(fold(lemma))) or self._non_kanji(self._variants(lemma)):
                return [item["seq"] for item in _likeliest(token, lemma, found)]
        # A greeting is saved as it is said: ください, not くださる.
        return [seq for seq in self._spelled(fold(token.surface)) if not kanji_in(token.surface)]

    def _non_kanji(self, seqs: Sequence[int]) -> list[Item]:
        return [item for item in map(self.item, seqs) if item["item_type"] != "kanji"]

    def _parts_uncached(self, token: Token) -> list[tuple[int, Token]]:
        """Saved words inside a compound noun. A name is not taken apart: 東京都 does not hold 京都."""
        if len(token.surface) <= 2 or token.part_of_speech[:2] != ("名詞", "普通名詞"):
            return []
        parts = [part for part in dictionary.parts_of(token) if 1 < len(part.surface) < len(token.surface)]
        return [(seq, part) for part in parts for seq in self._word_items(part._replace(start=0), "")]

    def _longer_items(
        self, tokens: Sequence[Token], forms: "_Forms", first: int, heads: Spellings
    ) -> Iterator[Occurrence]:
        for last in range(first + 1, min(first + _MOST_WORDS_IN_ITEM, len(tokens))):
            if last == first + 2 and tokens[first + 1].surface in ("を", "が", "に"):
                yield from self._respelled_idioms(tokens, first)
            found, heads = self._step(heads, forms.inner[last], forms.final[last])
            for seq in found:
                if _is_believable(self.item(seq), tokens[first : last + 1]):
                    yield _occurrence(seq, tokens, first, last)
            if not heads:
                return

    def _step_uncached(self, heads: Spellings, inner: Spellings, final: Spellings) -> tuple[set[int], Spellings]:
        """The items that one more word completes, and the beginnings that could still go on."""
        found = {seq for head in heads for tail in final for seq in self._spelled(head + tail)}
        return found, self._extendable(frozenset(head + tail for head in heads for tail in inner))

    def _respelled_idioms(self, tokens: Sequence[Token], first: int) -> Iterator[Occurrence]:
        """気をつけて for 気を付ける, and ざるをえなかった for ざるを得ない."""
        for last in range(first + 2, min(first + 4, len(tokens))):
            if tokens[last].part_of_speech[4] != "*":
                idiom = "".join(token.surface for token in tokens[first:last]) + tokens[last].base
                yield from (_occurrence(seq, tokens, first, last) for seq in self._variants(idiom))

    def _patterns(self, tokens: Sequence[Token], forms: "_Forms") -> Iterator[Occurrence]:
        """Items with gaps, such as 〜ば〜ほど."""
        places: dict[str, list[int]] = {}
        for index, spellings in enumerate(forms.final):
            for spelling in spellings:
                places.setdefault(spelling, []).append(index)
        for key, seq in self.txn.rows("SELECT key, item FROM item_keys WHERE kind = ?", (keys.PATTERN,)):
            parts = key.split("~")
            starts = {index for size in range(1, len(parts[0]) + 1) for index in places.get(parts[0][:size], ())}
            ends = {end: first for first in sorted(starts) if (end := _pattern_end(tokens, forms, parts, first))}
            yield from (_occurrence(seq, tokens, first, end - 1, has_gaps=True) for end, first in ends.items())

    def _spellings_from_uncached(self, initial: str) -> tuple[list[str], dict[str, list[int]]]:
        """The saved spellings that start with one character, in order and with their items."""
        found: dict[str, list[int]] = {}
        sql = "SELECT key, item FROM item_keys WHERE kind = ? AND key BETWEEN ? AND ? ORDER BY key"
        for key, seq in self.txn.rows(sql, (keys.SPELLING, initial, initial + "\U0010ffff")):
            found.setdefault(key, []).append(seq)
        return list(found), found

    def _spelled(self, key: str) -> list[int]:
        return self._spellings_from(key[0])[1].get(key, []) if key else []

    def _begins_a_spelling(self, text: str) -> bool:
        return bool(self._spelled(text)) or self._begins_a_longer_spelling(text)

    def _begins_a_longer_spelling(self, text: str) -> bool:
        ordered = self._spellings_from(text[0])[0] if text else []
        index = bisect_right(ordered, text)
        return index < len(ordered) and ordered[index].startswith(text)


class _Forms(NamedTuple):
    """For each token, how it may be spelled inside an item and at an item's end."""

    inner: Sequence[Spellings]
    final: Sequence[Spellings]

    def end_of(self, part: str, index: int) -> int | None:
        """The index after `part`, if it starts at `index`."""
        if index >= len(self.inner):
            return None
        if part in self.final[index]:
            return index + 1
        rests = (part[len(head) :] for head in self.inner[index] if part.startswith(head))
        return next(filter(None, (self.end_of(rest, index + 1) for rest in rests)), None)


def _occurrence(seq: int, tokens: Sequence[Token], first: int, last: int, *, has_gaps: bool = False) -> Occurrence:
    return Occurrence(seq, tokens[first].start, tokens[last].end, passage.end_of_endings(tokens, last), has_gaps)


def _pattern_end(tokens: Sequence[Token], forms: _Forms, parts: Sequence[str], first: int) -> int | None:
    end = forms.end_of(parts[0], first)
    for part in parts[1:]:
        if end is None:
            break
        gap_start, end = end, None
        for index in range(gap_start + 1, min(gap_start + _WIDEST_GAP, len(tokens))):
            if passage.ends_sentence(tokens[index - 1]) or (end := forms.end_of(part, index)):
                break
    return end


def _likeliest(token: Token, lemma: str, found: Sequence[Item]) -> Sequence[Item]:
    """Among homographs, those that sound like the token. The dictionary only guesses, so it never rules out all."""
    if len(found) == 1:
        return found
    if token.surface == lemma:
        return [item for item in found if share_a_reading(item["reading"], token.reading)] or found
    stem = token.reading[: len(token.reading) - len(token.surface) + len(lemma) - 1]
    return [item for item in found if fold(item["reading"] or "").startswith(stem)] or found


def _is_believable(item: Item, words: Sequence[Token]) -> bool:
    if item["item_type"] in ("grammar", "phrase") or starts_with_tilde(item["expression"]):
        return True
    if passage.is_function_word(words[0]):
        return False
    head = "".join(word.surface for word in words[:-1])
    as_written = {fold(head + words[-1].surface), fold(head + words[-1].base)}
    return len(words) >= _WORDS_TO_TRUST_RESPELLING or not as_written.isdisjoint(map(fold, keys.spellings_of(item)))
