"""Asking for a word by its meaning, so that the meaning neither shows the word nor fits one that the key refuses."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from japanese_learning_mcp.japanese import meanings
from japanese_learning_mcp.japanese.characters import fold_characters
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import is_kana, kanji_in
from japanese_learning_mcp.models.records import Question
from japanese_learning_mcp.store.text_index import searchable

from . import secrets
from .fairness import Draft
from .lexicon import Lexicon, fits
from .secrets import Secrets, shown_by
from .words import Word

_CUE_WIDTH = 80
_LONGEST_SENSE = 200
_MOST_NEAR = 2
_MOST_MAYBE = 4
_ASIDE = re.compile(r"[(（\[【][^()（）\[\]【】]*[)）\]】]")
_SENSE = re.compile(rf"(?:{_ASIDE.pattern}|[^;；,，、。\n])+[;；,，、。\n]*")
_SEPARATORS = ";；,，、。 "


class Cue(NamedTuple):
    """A meaning to print, with all that makes it a fair way to ask for its word."""

    text: str
    secrets: Secrets
    # The meaning shows how the word is written, as 买 does 買う, which leaves its sound to ask for.
    in_kana: bool
    opening: str | None
    also_right: tuple[str, ...]
    maybe_right: tuple[str, ...]
    near: tuple[str, ...]

    def completing(self, question: Question) -> Draft:
        directions = (*question.directions, "in_kana") if self.in_kana else question.directions
        asked = question._replace(
            directions=directions,
            opening=self.opening,
            also_right=self.also_right,
            maybe_right=self.maybe_right,
            near=self.near,
        )
        return Draft(asked, self.secrets)


def cues_for(lexicon: Lexicon, word: Word) -> Iterator[Cue]:
    """The best first. The first sense alone shows less, and so fits on a crowded sheet."""
    written = secrets.of_word(word)
    for text in _ever_shorter(senses(word.meaning, lambda part: shows_word(part, word, written))):
        yield narrowed(lexicon, word, text, written, in_kana=False)
    if is_kana(word.spellings[0]) or not word.sounds:
        return
    spoken = secrets.of_reading(word)
    # From 图书馆 to としょかん is a question about the reading, and is asked as one.
    whole = secrets.of_texts(word.spellings).plus(spoken)
    for text in _ever_shorter(senses(word.meaning, lambda part: whole.are_in(shown_by(part)))):
        if shows_word(text, word, written):
            yield narrowed(lexicon, word, text, spoken, in_kana=True)


def shows_word(text: str, word: Word, hidden: Secrets) -> bool:
    """Whether it has any of the word's kanji, or else gives `hidden` away."""
    return has_kanji_of(text, word) or hidden.are_in(shown_by(text))


def has_kanji_of(text: str, word: Word) -> bool:
    """In Japanese, simplified or old characters."""
    kanji = set(fold_characters(kanji_in(word.spellings[0])))
    return not kanji.isdisjoint(searchable(text))


def senses(meaning: str | None, tells: Callable[[str], bool]) -> list[str]:
    """The first senses of a meaning, each of them whole, without those senses and asides that tell too much."""
    kept: list[str] = []
    for sense in _SENSE.findall(meaning or ""):
        sense = _ASIDE.sub(lambda aside: "" if tells(aside[0]) else aside[0], sense)
        if kept and len("".join(kept)) + len(sense) > _CUE_WIDTH:
            break
        if len(sense) <= _LONGEST_SENSE and any(map(str.isalnum, sense)) and not tells(sense):
            kept.append(sense.replace("\n", "; "))
    # An aside such as (polite) is no meaning by itself.
    is_only_asides = not any(map(str.isalnum, _ASIDE.sub("", "".join(kept))))
    return [] if is_only_asides and joined(kept) != (meaning or "").strip() else kept


def joined(parts: Sequence[str]) -> str:
    return " ".join("".join(parts).split()).strip(_SEPARATORS)


def narrowed(lexicon: Lexicon, word: Word, text: str, hidden: Secrets, *, in_kana: bool) -> Cue:
    """The cue with the opening that rules out the most synonyms. The key accepts those that remain."""
    synonyms = lexicon.synonyms(word, text)
    is_unchecked = not _names_one_thing(text, word)
    opening = None
    remaining = synonyms
    for longer in word.openings():
        fitting = [other for other in synonyms if other.may_open_with(longer)]
        rules_out_more = any(fits(text, other) for other in remaining if other not in fitting)
        if rules_out_more or (not opening and (is_unchecked or fitting != remaining)):
            opening = longer
            remaining = fitting
    ruled_out = [other for other in synonyms if other.is_saved and other not in remaining]
    near = [other for other in ruled_out if meanings.also_fits(text, other.meaning)]
    right = [other for other in remaining if fits(text, other)]
    # 見下ろす is "to overlook" too, and no answer to 看漏.
    maybe = [other for other in remaining if other not in right][:_MOST_MAYBE]
    for other in [*right, *maybe]:
        hidden = hidden.plus(secrets.of_texts(other.sounds[:1] if in_kana else other.spellings[:1]))
    return Cue(text, hidden, in_kana, opening, _labels(right), _labels(maybe), _labels(near[:_MOST_NEAR]))


def _names_one_thing(text: str, word: Word) -> bool:
    """As "summer" does. The lists would miss a synonym of a longer cue, of a pattern, or in another language."""
    glosses = meanings.glosses_of(text)
    is_one_word = len(glosses) == 1 and " " not in glosses[0].text
    return is_one_word and language_of(text) == "en" and word.item_type != "grammar"


def _ever_shorter(parts: Sequence[str]) -> Iterator[str]:
    if parts:
        yield joined(parts)
    if len(parts) > 1 and meanings.glosses_of(parts[0]):
        yield joined(parts[:1])


def _labels(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word.label for word in words))
