"""What would give an answer away, and whether a text shows it: in any script, inflection or romaji."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from japanese_learning_mcp.japanese import dictionary, inflection, meanings, passage, romaji
from japanese_learning_mcp.japanese.glosses import words_in
from japanese_learning_mcp.japanese.normalize import KANA, fold, has_japanese, is_kana, kanji_in
from japanese_learning_mcp.store.text_index import searchable

from .words import Word

_BETWEEN_KANA = re.compile(f"(?<=[{KANA}])[ .・()-]+(?=[{KANA}])")
_OKURIGANA = re.compile("[ぁ-ゖ]+$")
_ENGLISH_ENDING = re.compile("(?<=[a-z]{3})(?:ing|ed|es|e|s)$")
_SHORTEST_KANA_STEM = 2


class Shown(NamedTuple):
    """Printed text, in the forms in which `Secrets` are looked for."""

    text: str = ""
    # The dictionary forms of its Japanese, and the sounds of whatever may be romaji.
    words: frozenset[str] = frozenset()

    def plus(self, other: "Shown") -> "Shown":
        return Shown(f"{self.text}\n{other.text}", self.words | other.words)


class Secrets(NamedTuple):
    """What must not stand in the `text`, and among the `words`, of anything `Shown`."""

    texts: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()

    def plus(self, other: "Secrets") -> "Secrets":
        return Secrets(self.texts | other.texts, self.words | other.words)

    def are_in(self, shown: Shown) -> bool:
        return not self.words.isdisjoint(shown.words) or any(text in shown.text for text in self.texts)


def shown_by(*texts: str | None) -> Shown:
    lines: list[str] = []
    words: set[str] = set()
    for text in filter(None, texts):
        folded = searchable(text)
        lines += [folded, _BETWEEN_KANA.sub("", folded), _as_phrase(folded)]
        words.update(_romaji_in(folded))
        if has_japanese(text):
            words.update(_dictionary_forms_in(text))
    return Shown("\n".join(lines), frozenset(words))


def of_texts(texts: Iterable[str]) -> Secrets:
    """Just these, as they are written. Of a pattern with a gap, its longest part."""
    parts = {max(searchable(text).split("~"), key=len) for text in texts}
    return Secrets(frozenset(parts - {""}))


def of_sounds(sounds: Iterable[str], *, inflects: bool = False) -> Secrets:
    """These readings, in kana or romaji."""
    texts = set(map(fold, sounds))
    words = {_as_romaji(sound) for sound in texts} | texts
    if inflects:
        texts |= {sound[:-1] for sound in texts if len(sound) > _SHORTEST_KANA_STEM}
    return Secrets(of_texts(texts).texts, frozenset(words))


def of_reading(word: Word) -> Secrets:
    sounds = word.sounds or tuple(filter(is_kana, dictionary.likely_readings(word.spellings[0])))
    return of_sounds(sounds, inflects=_inflects(word))


def of_word(word: Word) -> Secrets:
    """Its reading and its spellings. The 行 of 行った is enough to tell 行く."""
    stems = [_OKURIGANA.sub("", spelling) for spelling in word.spellings if kanji_in(spelling)]
    # A Chinese meaning often is the word's kanji without the kana between them.
    stems += [kanji_in(spelling) for spelling in word.spellings]
    written = Secrets(of_texts([*word.spellings, *stems]).texts, frozenset(map(fold, word.spellings)))
    return written.plus(of_reading(word))


def of_meaning(meaning: str) -> Secrets:
    """Each of its glosses."""
    texts: set[str] = set()
    for gloss in meanings.glosses_of(meaning):
        folded = searchable(gloss.text)
        if has_japanese(folded):
            texts.update(filter(has_japanese, words_in(folded)))
        elif words_in(folded):
            texts.add(_as_phrase(folded))
    return Secrets(frozenset(texts))


def _inflects(word: Word) -> bool:
    if word.is_character:
        return False
    return not dictionary.word_classes(word.spellings[0]).isdisjoint(inflection.CONJUGATING)


def _as_phrase(folded: str) -> str:
    """Between spaces, so that "eat" is found in "he eats" and not in "heat"."""
    stems = [_ENGLISH_ENDING.sub("", word) for word in words_in(folded)]
    return f" {' '.join(stems)} "


def _as_romaji(sound: str) -> str:
    """Marked, since ゆき is no romaji for ゆうき, though yuki is."""
    return f"romaji:{romaji.short_sound(sound)}"


def _romaji_in(folded: str) -> Iterator[str]:
    words = [word for word in words_in(folded) if not has_japanese(word)]
    singulars = [word.removesuffix("s") for word in words]
    for letters in {*words, *singulars, *map("".join, pairwise(words))}:
        yield from map(_as_romaji, romaji.kana_readings(letters))


def _dictionary_forms_in(text: str) -> Iterator[str]:
    """いった shows the sound いく, and 行った shows only the spelling 行く."""
    for token in dictionary.tokenize(text):
        yield from map(fold, passage.lemmas(token))
    for run in re.findall(f"[{KANA}]+", text):
        for guess in inflection.deinflect(fold(run)):
            yield guess.base
