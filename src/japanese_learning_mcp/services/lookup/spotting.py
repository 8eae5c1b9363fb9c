"""Finding every place where a saved item occurs in a passage."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from japanese_learning_mcp.japanese import dictionary, grammar, helpers, parsed_text, passage
from japanese_learning_mcp.japanese.dictionary import Token
from japanese_learning_mcp.japanese.normalize import (
    KANJI,
    bare,
    fold,
    has_japanese,
    is_kana,
    kanji_in,
    share_a_reading,
    starts_with_tilde,
)
from japanese_learning_mcp.japanese.parsed_text import ParsedText
from japanese_learning_mcp.japanese.passage import Spellings, Word
from japanese_learning_mcp.store import items, keys
from japanese_learning_mcp.store.rows import Outline
from japanese_learning_mcp.store.txn import Txn

from . import matching, sounds
from .gapped import PatternFinder, Spans
from .saved_spellings import SavedSpellings

_MOST_WORDS_IN_ITEM = 40
# Two short words can spell a third by accident (は and し); three, or a saved phrase, hardly ever do.
_WORDS_TO_TRUST_RESPELLING = 3
_LONGEST_WORD_WITHOUT_DICTIONARY = 16
_LONGEST_ENDING = 3
_PARTICLES_IN_IDIOMS = ("を", "が", "に")
# Without the dictionary, a name is known only by its honorific.
_NAME_BY_SHAPE = re.compile(f"[{KANJI}]{{2,5}}(?=さん|くん|ちゃん)")


class Occurrence(NamedTuple):
    item: int
    start: int
    end: int
    # Where the word's endings stop: 見落とし ends before た, but is shown with it.
    shown_end: int


class PatternPlaces(NamedTuple):
    """A pattern of particles can stand in thousands of places, so only the first is given in full."""

    first: Occurrence
    starts: list[int]


class _Candidates(NamedTuple):
    """What a word may be, wherever it stands."""

    whole: list[int]
    parts: list[tuple[int, Token]]
    # Its spellings with which a longer item begins.
    heads: Spellings


class Spotter:
    """A passage asks the same few thousand questions again and again, so each answer is remembered."""

    def __init__(self, txn: Txn) -> None:
        self.txn = txn
        self.item = cache(partial(items.outline, txn))
        self._saved = SavedSpellings(txn)
        self._variants = cache(partial(matching.by_variant, txn))
        self._inflected = cache(partial(matching.by_inflection, txn))
        self._parts = cache(self._parts_uncached)
        self._step = cache(self._step_uncached)
        self._extendable = cache(self._extendable_uncached)
        self._word_items = cache(self._word_items_uncached)
        self._begins_a_spelling = cache(self._begins_a_spelling_uncached)
        self._items_by_shape = cache(self._items_by_shape_uncached)
        self._needs_a_word_of_its_own = cache(self._needs_a_word_of_its_own_uncached)

    def words(self, text: str, tokens: Sequence[Token]) -> list[Occurrence]:
        """Like `words_in`, for a text of which nothing else is asked."""
        return self.words_in(parsed_text.parse(text, tokens))

    def words_in(self, parsed: ParsedText) -> list[Occurrence]:
        """The places of the items that are a word or a row of words."""
        found = self._in_tokens(parsed) if dictionary.available() else self._without_dictionary(parsed.text)
        return [place for place in found if self._may_stand(parsed, place.item, place.start, place.end)]

    def patterns_in(self, parsed: ParsedText) -> Iterator[PatternPlaces]:
        """The places of each spelling that has a gap or opens inside a word."""
        tokens = parsed.tokens
        positions = [token.start for token in tokens]
        for seq, starts, ends in self._standing_patterns(parsed):
            first = _occurrence(seq, tokens, next(iter(starts)), next(iter(ends)) - 1)
            yield PatternPlaces(first, [positions[start] for start in starts])

    def kanji(self, text: str) -> Iterator[Occurrence]:
        """The places of saved kanji."""
        saved: dict[str, list[int]] = {}
        for character in set(kanji_in(text)):
            saved[character] = [seq for seq in self._saved.items(fold(character)) if self.item(seq).is_kanji]
        for start, character in enumerate(text):
            for seq in saved.get(character, ()):
                yield Occurrence(seq, start, start + 1, start + 1)

    def _standing_patterns(self, parsed: ParsedText) -> Iterator[Spans]:
        """Only the few places that touch a name or a set form are judged one by one."""
        tokens = parsed.tokens
        doubtful = parsed.false_starts.union(parsed.people)
        doubtful_starts = {index for index, token in enumerate(tokens) if token.start in doubtful}
        doubtful_ends = {index + 1 for index, token in enumerate(tokens) if token.end in parsed.false_ends}
        for spans in PatternFinder(parsed.words).saved_patterns(self.txn):
            if doubtful_starts.isdisjoint(spans.starts) and doubtful_ends.isdisjoint(spans.ends):
                yield spans
                continue
            kept = {
                start: end
                for start, end in zip(spans.starts, spans.ends, strict=True)
                if (start not in doubtful_starts and end not in doubtful_ends)
                or self._may_stand(parsed, spans.item, tokens[start].start, tokens[end - 1].end)
            }
            if kept:
                yield Spans(spans.item, kept.keys(), kept.values())

    def _may_stand(self, parsed: ParsedText, seq: int, start: int, end: int) -> bool:
        """Whether a place is neither part of a name nor of a set form that means something else."""
        if start in parsed.false_starts or end in parsed.false_ends:
            return False
        name = parsed.people.get(start)
        return name is None or end > name.end or ((start, end) == name and self._is_only_a_name(seq))

    def _is_only_a_name(self, seq: int) -> bool:
        """A saved 田中 is the person. A saved 森 is the forest, and not 森さん."""
        entries = [entry for each in keys.spellings_of(self.item(seq)) for entry in dictionary.entries_of(each)]
        return all(entry.part_of_speech.is_proper_noun for entry in entries)

    def _in_tokens(self, parsed: ParsedText) -> Iterator[Occurrence]:
        tokens = parsed.tokens
        candidates = {word: self._candidates(word) for word in dict.fromkeys(parsed.words)}
        for index, word in enumerate(parsed.words):
            whole, parts, heads = candidates[word]
            for seq in whole:
                if helpers.is_helper(tokens, index) and self._needs_a_word_of_its_own(seq, word.token):
                    continue
                if not self._is_coincidence(seq, tokens, index, index):
                    yield _occurrence(seq, tokens, index, index)
            for seq, part in parts:
                start = tokens[index].start
                yield Occurrence(seq, start + part.start, start + part.end, start + part.end)
            if heads:
                yield from self._longer_items(parsed, index, heads)

    def _candidates(self, word: Word) -> _Candidates:
        whole = self._word_items(word.token, word.ending)
        parts = [] if whole else self._parts(word.token)
        return _Candidates(whole, parts, self._extendable(word.inner))

    def _without_dictionary(self, text: str) -> Iterator[Occurrence]:
        """With no word boundaries to go by, the longest saved spelling or inflection at each place wins."""
        in_names = {position for name in _NAME_BY_SHAPE.finditer(text) for position in range(*name.span())}
        start = 0
        while start < len(text):
            end, found = self._longest_from(text, start)
            if start not in in_names or len(kanji_in(text[start:end])) > 1:
                for item in found:
                    yield Occurrence(item.seq, start, end, end)
            start = end

    def _longest_from(self, text: str, start: int) -> tuple[int, list[Outline]]:
        longest = min(_LONGEST_WORD_WITHOUT_DICTIONARY, len(text) - start)
        begun = 0
        while begun < longest and self._begins_a_spelling(text[start : start + begun + 1]):
            begun += 1
        if begun and has_japanese(text[start]):
            for size in range(min(longest, begun + _LONGEST_ENDING), 0, -1):
                found = self._items_by_shape(text[start : start + size])
                if found:
                    return start + size, found
        return start + 1, []

    def _begins_a_spelling_uncached(self, text: str) -> bool:
        return self._saved.begins_one(fold(text))

    def _items_by_shape_uncached(self, text: str) -> list[Outline]:
        word = fold(text)
        seqs = self._saved.items(word)
        may_be_inflected = kanji_in(word) and (len(word) == 1 or is_kana(word[-1]))
        if not seqs and may_be_inflected and bare(word) == word:
            seqs = self._inflected(word)
        return self._non_kanji(seqs)

    def _word_items_uncached(self, token: Token, ending: str) -> list[int]:
        if passage.is_function_word(token):
            return self._function_word_items(token)
        if not any(map(str.isalnum, token.surface)):
            return []
        for lemma in passage.lemmas(token, ending):
            spelled = self._non_kanji(self._saved.items(fold(lemma)))
            found = _likeliest(token, lemma, spelled) if spelled else self._respelled(token, lemma)
            if found:
                return [item.seq for item in found]
        if kanji_in(token.surface):
            return []
        # A greeting is saved as it is said: ください, not くださる.
        return self._saved.items(fold(token.surface))

    def _respelled(self, token: Token, lemma: str) -> Sequence[Outline]:
        found = _likeliest(token, lemma, self._non_kanji(self._variants(lemma)))
        if kanji_in(token.surface):
            return found
        return [item for item in found if sounds.may_be(item, token)]

    def _needs_a_word_of_its_own_uncached(self, seq: int, token: Token) -> bool:
        """A helper in kana is only a pattern, an ending such as ～続ける, or an item that is saved in those kana."""
        item = self.item(seq)
        if item.item_type == "grammar" or sounds.is_affix(item):
            return False
        return sounds.is_spelled_otherwise(item, token)

    def _function_word_items(self, token: Token) -> list[int]:
        """The particle から is neither 空 nor カラ."""
        forms = {token.surface, token.base, grammar.uncontracted(token)}
        candidates: set[int] = set()
        for form in forms:
            candidates.update(self._saved.items(fold(form)))
        return [seq for seq in candidates if not forms.isdisjoint(keys.spellings_of(self.item(seq)))]

    def _non_kanji(self, seqs: Sequence[int]) -> list[Outline]:
        return [item for item in map(self.item, seqs) if not item.is_kanji]

    def _parts_uncached(self, token: Token) -> list[tuple[int, Token]]:
        """Saved words inside a compound noun. A name is not taken apart: 東京都 does not hold 京都."""
        if len(token.surface) <= 2 or not token.part_of_speech.is_common_noun:
            return []
        found = []
        for part in dictionary.parts_of(token):
            if 1 < len(part.surface) < len(token.surface):
                for seq in self._word_items(part.at(0), ""):
                    found.append((seq, part))
        return found

    def _longer_items(self, parsed: ParsedText, first: int, heads: Spellings) -> Iterator[Occurrence]:
        tokens = parsed.tokens
        for last in range(first + 1, min(first + _MOST_WORDS_IN_ITEM, len(tokens))):
            if last == first + 2 and tokens[first + 1].surface in _PARTICLES_IN_IDIOMS:
                yield from self._respelled_idioms(tokens, first)
            word = parsed.words[last]
            found, heads = self._step(heads, word.inner, word.final)
            for seq in found:
                believable = _is_believable(self.item(seq), tokens[first : last + 1])
                if believable and not self._is_coincidence(seq, tokens, first, last):
                    yield _occurrence(seq, tokens, first, last)
            if not heads:
                return

    def _step_uncached(self, heads: Spellings, inner: Spellings, final: Spellings) -> tuple[set[int], Spellings]:
        """The items that one more word completes, and the beginnings that could still go on."""
        found: set[int] = set()
        longer: set[str] = set()
        for head in heads:
            for tail in final:
                found.update(self._saved.items(head + tail))
            for tail in inner:
                longer.add(head + tail)
        return found, self._extendable(frozenset(longer))

    def _extendable_uncached(self, heads: Spellings) -> Spellings:
        return frozenset(filter(self._saved.begins_a_longer_one, heads))

    def _respelled_idioms(self, tokens: Sequence[Token], first: int) -> Iterator[Occurrence]:
        """気をつけて for 気を付ける, and ざるをえなかった for ざるを得ない."""
        for last in range(first + 2, min(first + 4, len(tokens))):
            if tokens[last].part_of_speech.inflects:
                for seq in self._variants(_as_written(tokens[first:last]) + tokens[last].base):
                    yield _occurrence(seq, tokens, first, last)

    def _is_coincidence(self, seq: int, tokens: Sequence[Token], first: int, last: int) -> bool:
        item = self.item(seq)
        return item.item_type == "grammar" and grammar.is_coincidence(item.expression, tokens, first, last)


def _occurrence(seq: int, tokens: Sequence[Token], first: int, last: int) -> Occurrence:
    return Occurrence(seq, tokens[first].start, tokens[last].end, passage.end_of_endings(tokens, last))


def _as_written(tokens: Sequence[Token]) -> str:
    return "".join(token.surface for token in tokens)


def _likeliest(token: Token, lemma: str, found: Sequence[Outline]) -> Sequence[Outline]:
    """Among homographs, those that sound like the token. The dictionary only guesses, so it never rules out all."""
    if len(found) == 1:
        return found
    if token.surface == lemma:
        return [item for item in found if share_a_reading(item.reading, token.reading)] or found
    stem = token.reading[: len(token.reading) - len(token.surface) + len(lemma) - 1]
    return [item for item in found if fold(item.reading or "").startswith(stem)] or found


def _is_believable(item: Outline, words: Sequence[Token]) -> bool:
    if item.item_type in ("grammar", "phrase") or starts_with_tilde(item.expression):
        return True
    if passage.is_function_word(words[0]) or words[0].part_of_speech.kind == "接尾辞":
        return False
    if len(words) >= _WORDS_TO_TRUST_RESPELLING:
        return True
    head = _as_written(words[:-1])
    spellings = {fold(head + words[-1].surface), fold(head + words[-1].base)}
    return not spellings.isdisjoint(map(fold, keys.spellings_of(item)))
