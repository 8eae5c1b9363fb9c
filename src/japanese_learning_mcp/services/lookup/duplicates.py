"""Finding one word that was saved twice, among many items at once and without the database.

This is stricter than `matching.similar_to`, which also suggests homographs and words that could be inflections.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from japanese_learning_mcp.japanese import dictionary, variants
from japanese_learning_mcp.japanese.characters import fold_characters
from japanese_learning_mcp.japanese.normalize import (
    fold,
    has_japanese,
    is_kana,
    kanji_in,
    normalize_expression,
    reading_alternatives,
    readings_conflict,
    starts_with_tilde,
)
from japanese_learning_mcp.store import keys
from japanese_learning_mcp.store.rows import Headword

# No sound has this many words, so the limit only keeps a faulty import from taking minutes.
_MOST_COMPARED = 50
_LONGEST_GUESSED = 40
_LABEL = re.compile(r"[(\[【〔〈]([^()\[\]【】〔〕〈〉]*)[)\]】〕〉]")
# In brackets these say how a word is used, and not which of its senses is meant.
_NO_LABELS = {"する", "な", "に", "の", "と", "は", "も", "だ"}
_BETWEEN_GLOSSES = re.compile(r"[,;/、。\n]|\d[.)]")
_FILLERS = frozenset("a an the to be of in on at for with by or and as one's oneself someone something".split())


@dataclass(slots=True)
class Word(Headword):
    """An item with what it means."""

    meaning_zh: str | None
    meaning_en: str | None
    meaning_ja: str | None

    @property
    def meanings(self) -> tuple[str | None, ...]:
        return self.meaning_zh, self.meaning_en, self.meaning_ja


class Pair(NamedTuple):
    """The seqs of two items that are probably one word."""

    first: int
    second: int


def find(words: Sequence[Word], told_apart: Container[frozenset[int]]) -> Iterator[Pair]:
    """Each word that repeats an earlier one, with the first that it repeats. Kanji and kana items are no words."""
    places_by_key: dict[str, list[int]] = defaultdict(list)
    for place, word in enumerate(words):
        if word.is_character:
            continue
        own_keys = _keys(word)
        candidates = {earlier for key in own_keys for earlier in places_by_key[key][-_MOST_COMPARED:]}
        for earlier in sorted(candidates):
            other = words[earlier]
            if frozenset((other.seq, word.seq)) not in told_apart and _are_one_word(other, word):
                yield Pair(other.seq, word.seq)
                break
        else:
            for key in own_keys:
                places_by_key[key].append(place)


def _keys(word: Word) -> set[str]:
    """Two spellings of a word share their characters or their sound."""
    sounds = set(reading_alternatives(word.reading))
    found = set()
    for spelling in _stems(word):
        found.add(fold_characters(variants.outline(spelling) if is_kana(spelling) else fold(spelling)))
        if not word.reading and len(spelling) <= _LONGEST_GUESSED and has_japanese(spelling):
            sounds |= dictionary.likely_readings(spelling)
    return found | {variants.outline(_without_suru(sound)) for sound in sounds}


def _stems(word: Word) -> list[str]:
    return [_without_suru(spelling) for spelling in keys.spellings_of(word)]


def _without_suru(text: str) -> str:
    """After one character it makes a verb of its own, such as 愛する or こする."""
    stem = text.removesuffix("する")
    return stem if len(stem) > 1 else text


def _are_one_word(first: Word, second: Word) -> bool:
    if readings_conflict(first.reading, second.reading):
        return False
    is_grammar = (first.item_type == "grammar", second.item_type == "grammar")
    if not any(is_grammar) and _affix_marks(first) != _affix_marks(second):
        return False
    labels = (_labels(first), _labels(second))
    if all(labels) and labels[0] != labels[1]:
        return False
    may_be_two_senses = labels[0] != labels[1] or is_grammar[0] != is_grammar[1]
    if may_be_two_senses and not _share_a_gloss(first, second):
        return False
    return any(_spell_one_word(ours, first, theirs, second) for ours, theirs in product(_stems(first), _stems(second)))


def _affix_marks(word: Word) -> tuple[bool, bool]:
    return starts_with_tilde(word.expression), normalize_expression(word.expression).endswith("~")


def _labels(word: Word) -> set[str]:
    return set(_LABEL.findall(fold(word.expression))) - _NO_LABELS - reading_alternatives(word.reading)


def _spell_one_word(ours: str, first: Word, theirs: str, second: Word) -> bool:
    if ours.endswith("する") != theirs.endswith("する"):
        return False
    if kanji_in(ours) and kanji_in(theirs):
        return ours == theirs or _in_other_characters(ours, theirs) or _differ_in_kana(ours, first, theirs, second)
    if kanji_in(theirs):
        return _is_kana_for(ours, first, theirs, second)
    if kanji_in(ours):
        return _is_kana_for(theirs, second, ours, first)
    if ours == theirs and normalize_expression(first.expression) == normalize_expression(second.expression):
        return True
    # Kana alone do not tell one word from another: ビル and ビール, ジム and じむ.
    if ours != theirs and fold(ours) != fold(theirs) and not variants.are_variants(ours, None, theirs, None):
        return False
    if _can_be_compared(first, second):
        return _share_a_word(first, second)
    return ours == theirs or variants.are_filed_together(ours, theirs)


def _in_other_characters(ours: str, theirs: str) -> bool:
    """经济 for 経済. Folding also joins 制作 with 製作, but those are both Japanese words."""
    if fold_characters(ours) != fold_characters(theirs) or not dictionary.available():
        return False
    return not (dictionary.is_dictionary_form(ours) and dictionary.is_dictionary_form(theirs))


def _differ_in_kana(ours: str, first: Word, theirs: str, second: Word) -> bool:
    """見落とす and 見落す, or 子供 and 子ども. Unless the dictionary joins them, their meanings must not differ."""
    if not variants.are_variants(ours, _sound_of(first), theirs, _sound_of(second)):
        return False
    return (
        variants.are_filed_together(ours, theirs) or _share_a_word(first, second) or not _can_be_compared(first, second)
    )


def _sound_of(word: Word) -> str:
    return ";".join(sorted(map(_without_suru, reading_alternatives(word.reading))))


def _is_kana_for(kana: str, in_kana: Word, spelled: str, in_kanji: Word) -> bool:
    """Homophones abound, so this takes a shared meaning, or a dictionary that knows no other word of that sound."""
    sounds = reading_alternatives(_sound_of(in_kanji)) or dictionary.likely_readings(spelled)
    if fold(kana) not in sounds:
        return False
    if _share_a_gloss(in_kana, in_kanji):
        return True
    if not variants.are_filed_together(kana, spelled):
        return False
    if _can_be_compared(in_kana, in_kanji):
        return _share_a_word(in_kana, in_kanji)
    return len(dictionary.standard_spellings(kana)) == 1


def _can_be_compared(first: Word, second: Word) -> bool:
    """Whether they have meanings in the same language."""
    return any(ours and theirs for ours, theirs in zip(first.meanings, second.meanings, strict=True))


def _share_a_gloss(first: Word, second: Word) -> bool:
    return not _glosses(first).isdisjoint(_glosses(second))


def _share_a_word(first: Word, second: Word) -> bool:
    """A looser test, for words that are alike in other ways."""
    return not _parts_of_glosses(first).isdisjoint(_parts_of_glosses(second))


def _glosses(word: Word) -> set[str]:
    glosses = set()
    for meaning in filter(None, word.meanings):
        for gloss in _BETWEEN_GLOSSES.split(_LABEL.sub(" ", fold(meaning.replace("\n", ";")))):
            glosses.add(re.sub(r"^(?:(?:to|be|an?|the) )+", "", " ".join(gloss.split())).strip(".!?~ "))
    return glosses - {""}


def _parts_of_glosses(word: Word) -> set[str]:
    """The glosses, their English words, and their pairs of Chinese characters."""
    glosses = _glosses(word)
    parts = set(glosses)
    for gloss in glosses:
        parts.update(set(re.findall("[a-z']{2,}", gloss)) - _FILLERS)
        characters = kanji_in(gloss)
        parts.update(characters[start : start + 2] for start in range(len(characters) - 1))
    return parts
