"""Questions that give a meaning, and ask for the word, the pattern or the kanji."""

from collections.abc import Iterator

from japanese_learning_mcp.japanese.normalize import fold, spellings_in
from japanese_learning_mcp.models.records import Question

from . import cues, secrets
from .fairness import Draft
from .lexicon import Lexicon, fits
from .secrets import shown_by
from .words import Word


def word_questions(lexicon: Lexicon, word: Word) -> Iterator[Draft]:
    if word.item_type == "kanji":
        yield from _kanji_questions(lexicon, word)
        return
    directions = ("pattern",) if word.item_type == "grammar" else ()
    for cue in cues.cues_for(lexicon, word):
        question = Question("word", "recall", None, cue.text, word.expression, directions=directions)
        if cue.in_kana:
            yield cue.completing(question._replace(answer=word.reading or word.sounds[0], note=word.expression))
        else:
            yield cue.completing(question._replace(note=_other_ways_to_write(lexicon, word)))


def _other_ways_to_write(lexicon: Lexicon, word: Word) -> str | None:
    """In kana, and in its further spellings."""
    ways: list[str] = []
    for each in (word, *lexicon.twins(word)):
        ways += [*each.sounds, *each.spellings]
    in_answer = spellings_in(word.expression)
    new = [way for way in dict.fromkeys(ways) if way not in (*in_answer, *map(fold, in_answer))]
    return "、".join(new).replace("~", "～") or None


def _kanji_questions(lexicon: Lexicon, word: Word) -> Iterator[Draft]:
    """Many kanji share a meaning and many a reading, so it is asked by both."""
    hidden = secrets.of_texts(word.spellings)
    cue = cues.joined(cues.senses(word.meaning, lambda part: hidden.are_in(shown_by(part))))
    if not cue:
        return
    question = Question("word", "recall", None, cue, word.expression, directions=("one_kanji",))
    synonyms = lexicon.synonyms(word, cue)
    if word.reading:
        alike = [other for other in synonyms if not other.sounds or word.sounds_like(other)]
        yield _accepting(question._replace(hint=word.reading), word, alike)
    yield _accepting(question._replace(note=word.reading), word, [other for other in synonyms if fits(cue, other)])


def _accepting(question: Question, word: Word, others: list[Word]) -> Draft:
    also_right = tuple(other.expression for other in others)
    return Draft(question._replace(also_right=also_right), secrets.of_texts([*word.spellings, *also_right]))
