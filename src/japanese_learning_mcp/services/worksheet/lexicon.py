"""The other words that could answer a question: those that are saved, and those of the built-in lists."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from japanese_learning_mcp.japanese import meanings
from japanese_learning_mcp.japanese.glosses import Gloss
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import rivals
from japanese_learning_mcp.store import keys, text_index
from japanese_learning_mcp.store.filters import EVERYTHING
from japanese_learning_mcp.store.rows import ItemRow
from japanese_learning_mcp.store.tables import ITEMS
from japanese_learning_mcp.store.txn import Txn
from japanese_learning_mcp.syllabus.catalogue import LISTS

from .words import Word, word_from

_LEADING_ASIDE = re.compile(r"^\([^()]*\) *")
_MOST_FOR_A_GLOSS = 200
_ADJECTIVE_AND_NOUN = 2


class _Listed(NamedTuple):
    """The rows of the lists of one item type, the easiest first."""

    by_spelling: dict[str, list[Word]]
    by_sound: dict[str, list[Word]]
    by_gloss: dict[str, list[Word]]


class Lexicon:
    """Each look-up gives the saved words first."""

    def __init__(self, txn: Txn) -> None:
        self._txn = txn
        self._in_chinese = txn.profile.language == "zh"

    def word_of(self, item: ItemRow) -> Word:
        """With the English and the sounds of the lists, if it has none of its own and they leave no doubt."""
        word = word_from(item.item_type, item.names, item.reading, views.meaning(self._txn, item), item.meaning_en)
        word = word._replace(is_saved=True)
        twins = [] if word.english and word.sounds else self.twins(word)
        if not twins or not all(map(twins[0].is_same_as, twins)):
            return word
        return word._replace(english=word.english or twins[0].english, sounds=word.sounds or twins[0].sounds)

    def can_be_read(self, word: Word) -> bool:
        """Whether its meaning can serve as a hint. A Chinese speaker has met the English only of saved words."""
        if not word.meaning:
            return False
        return word.is_saved or not self._in_chinese or language_of(word.meaning) != "en"

    def twins(self, word: Word) -> list[Word]:
        """The same word in the lists."""
        return [other for other in self._listed_as(word.family, word.spellings) if other.is_same_as(word)]

    def spelled(self, family: str, spellings: Iterable[str]) -> list[Word]:
        wanted = list(spellings)
        saved = self._saved(family, keys.find(self._txn, keys.SPELLING, map(fold, wanted)))
        # The keys do not tell hiragana from katakana.
        saved = [word for word in saved if not set(word.spellings).isdisjoint(wanted)]
        return saved + self._listed_as(family, wanted)

    def sounding(self, family: str, sound: str) -> list[Word]:
        saved = self._saved(family, keys.find(self._txn, keys.READING, [sound]))
        return saved + _listed(family, self._in_chinese).by_sound.get(sound, [])

    def synonyms(self, word: Word, cue: str) -> list[Word]:
        """The other words that share a gloss with the cue, or with its English. `fits` tells the sure ones."""
        english = cue if language_of(cue) == "en" else word.english
        asked = [text for text in dict.fromkeys((cue, english)) if text]
        wanted: list[Gloss] = []
        indexed: list[Gloss] = []
        for text in asked:
            wanted += _with_heads(text)
            indexed += meanings.glosses_of(text)
        by_gloss = _listed(word.family, self._in_chinese).by_gloss
        seqs: list[int] = []
        listed: list[Word] = []
        for gloss in dict.fromkeys([*indexed, *wanted]):
            seqs += text_index.find_gloss(self._txn, text_index.searchable(gloss.text), EVERYTHING, _MOST_FOR_A_GLOSS)
            listed += by_gloss.get(gloss.text, [])
        distinct = [word]
        for other in [*self._saved(word.family, dict.fromkeys(seqs)), *listed]:
            offered = _offered_by(other, word, english)
            shares_a_gloss = any(any(map(gloss.is_like, offered)) for gloss in wanted)
            if shares_a_gloss and not any(_is_repeat(other, known) for known in distinct):
                distinct.append(other)
        return distinct[1:]

    def _saved(self, family: str, seqs: Iterable[int]) -> list[Word]:
        words = [self.word_of(self._txn.get(ITEMS, seq)) for seq in seqs]
        return [word for word in words if word.family == family]

    def _listed_as(self, family: str, spellings: Iterable[str]) -> list[Word]:
        by_spelling = _listed(family, self._in_chinese).by_spelling
        found: list[Word] = []
        for spelling in spellings:
            found += by_spelling.get(spelling, [])
        return found


def fits(cue: str, other: Word) -> bool:
    """Wider than a rival in the queue, since nobody can ask again: a shared gloss counts if it leads either meaning."""
    ours = _glosses(cue)
    for theirs in map(_glosses, (other.meaning, other.english)):
        if ours and theirs and (any(map(ours[0].is_like, theirs)) or any(map(theirs[0].is_like, ours))):
            return True
    return False


def _glosses(meaning: str | None) -> tuple[Gloss, ...]:
    """在……的情况下 is one gloss, and has nothing in common with 在……之前."""
    return meanings.glosses_of((meaning or "").replace("…", "~"))


def _offered_by(other: Word, asked: Word, english: str | None) -> tuple[Gloss, ...]:
    """帮忙 is both 手伝う and 手伝い, where English tells "to help" from "help"."""
    ours = _LEADING_ASIDE.sub("", english or "")
    theirs = _LEADING_ASIDE.sub("", other.english or "")
    if not rivals.are_verb_and_noun(ours, asked.expression, theirs, other.expression):
        return _glosses(other.meaning) + _glosses(other.english)
    return () if language_of(other.meaning or "") == "en" else _glosses(other.meaning)


def _with_heads(meaning: str) -> Iterator[Gloss]:
    """Its glosses, and the "doctor" of "medical doctor"."""
    for gloss in _glosses(meaning):
        yield gloss
        words = gloss.text.split()
        if len(words) == _ADJECTIVE_AND_NOUN and not meaning.startswith("to "):
            yield Gloss(words[-1], gloss.label)


def _is_repeat(word: Word, known: Word) -> bool:
    """～そうだ（様態） is not ～そうだ（伝聞）, and a further spelling of the lists is one more right answer."""
    if word.item_type == "grammar":
        return fold(word.expression) == fold(known.expression)
    return word.spellings[0] in known.spellings and word.is_same_as(known)


@cache
def _listed(item_type: str, in_chinese: bool) -> _Listed:
    listed = _Listed(defaultdict(list), defaultdict(list), defaultdict(list))
    for each in LISTS.values():
        if each.item_type != item_type:
            continue
        for row in each.rows():
            meaning = row.meaning_zh if in_chinese and row.meaning_zh else row.meaning_en
            word = word_from(item_type, [row.expression, *row.spellings], row.reading or None, meaning, row.meaning_en)
            for spelling in word.spellings:
                listed.by_spelling[spelling].append(word)
            for sound in word.sounds:
                listed.by_sound[sound].append(word)
            for gloss in {*meanings.glosses_of(meaning), *meanings.glosses_of(row.meaning_en)}:
                listed.by_gloss[gloss.text].append(word)
    return listed
