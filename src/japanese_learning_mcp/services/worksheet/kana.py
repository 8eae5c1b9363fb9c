"""Questions about a kana, whose meaning is its sound."""

from collections.abc import Iterator

from japanese_learning_mcp.japanese import romaji
from japanese_learning_mcp.japanese.glosses import words_in
from japanese_learning_mcp.japanese.normalize import fold, to_hiragana
from japanese_learning_mcp.models.records import Question

from . import secrets
from .fairness import Draft
from .lexicon import Lexicon
from .words import Word

_SCRIPT_NAMES = ("hiragana", "katakana", "平假名", "片假名")


def sound_questions(word: Word) -> Iterator[Draft]:
    ways = romaji.romanisations(fold(word.spellings[0]))
    given = [way for way in words_in(fold(word.meaning or "")) if way in ways]
    answer = word.meaning if given or not ways else ways[0]
    if not answer:
        return
    also_right = tuple(way for way in ways if way not in given and way != answer)
    question = Question("meaning", "recognition", None, word.expression, answer, wants_romaji=True)
    yield Draft(question._replace(also_right=also_right), secrets.of_meaning("; ".join(ways) or answer))


def kana_questions(lexicon: Lexicon, word: Word) -> Iterator[Draft]:
    kana = word.spellings[0]
    cue = sound_of(word)
    if not cue:
        return
    is_hiragana = to_hiragana(kana) == kana
    directions: tuple[str, ...] = ()
    if not any(name in fold(cue) for name in _SCRIPT_NAMES):
        directions = ("in_hiragana",) if is_hiragana else ("in_katakana",)
    also_right = []
    for sound in _also_sounding(cue, kana):
        for other in lexicon.sounding("kana", sound):
            if (to_hiragana(other.expression) == other.expression) == is_hiragana:
                also_right.append(other.expression)
    question = Question("word", "recall", None, cue, word.expression, directions=directions)
    yield Draft(question._replace(also_right=tuple(dict.fromkeys(also_right))), secrets.of_texts([kana, *also_right]))


def sound_of(word: Word) -> str | None:
    """What was saved as its meaning, or else its romaji."""
    return word.meaning or next(iter(romaji.romanisations(fold(word.spellings[0]))), None)


def _also_sounding(cue: str, kana: str) -> list[str]:
    """The other kana that all of the cue's romaji fits, as ji fits ぢ beside じ."""
    given = set(words_in(fold(cue))) & set(romaji.romanisations(fold(kana)))
    if not given:
        return []
    return [other for other in "じぢずづおを" if other != fold(kana) and given <= set(romaji.romanisations(other))]
