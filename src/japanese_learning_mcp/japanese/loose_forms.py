"""From rough, drawn-out, dialect or literary speech back to the dictionary forms that it could stand for.

The sounds are put back (`respelling`), whatever only adds grammar is taken off (`auxiliaries`), and the endings are
undone (`loose_endings`).
"""

import re
from collections.abc import Iterator

from . import auxiliaries, dictionary, inflection, loose_endings, respelling
from .inflection import Guess
from .normalize import fold, is_kana, kanji_in, normalize_expression
from .radicals import plain_radicals

_LONGEST_FORM = 40
_MOST_GUESSES = 200
_OPENING_PUNCTUATION = "~.「『\"'“"
_CLOSING_PUNCTUATION = "。.!?」』\"'”♪♡♥☆★"
_KATAKANA = re.compile("[ァ-ヺー~]+")
_DRAWN_OUT_HIRAGANA = re.compile("[ぁ-ゖ]+ー")


def _as_written(text: str) -> str:
    """The text without the punctuation around it. A final tilde stays, since it draws a vowel out."""
    return normalize_expression(plain_radicals(text)).lstrip(_OPENING_PUNCTUATION).rstrip(_CLOSING_PUNCTUATION)


def guesses(text: str) -> list[Guess]:
    """Guesses, the likeliest first. A word in its own right has none."""
    written = _as_written(text)
    if not 1 < len(written) <= _LONGEST_FORM or _is_a_word(written):
        return []
    if not _KATAKANA.fullmatch(written):
        return _guesses_for(fold(written))
    # Only the dictionary tells スゲー from カレー, and a loanword that it lacks is likelier than a shouted verb.
    if not dictionary.available():
        return []
    return [guess for guess in _guesses_for(fold(written)) if guess.word_class == inflection.ADJECTIVE]


def _guesses_for(text: str) -> list[Guess]:
    found: dict[Guess, None] = {}
    for spelling in _spellings(text):
        if spelling != text:
            found.update(dict.fromkeys(_as_dictionary_form(spelling)))
        found.update(dict.fromkeys(_bases(spelling)))
        if len(found) > _MOST_GUESSES:
            break
    return list(found)[:_MOST_GUESSES]


def _spellings(text: str) -> list[str]:
    spellings = respelling.with_usual_vowels(text)
    for spelling in list(spellings):
        if not _is_standard_form(spelling):
            spellings += respelling.unslurred(spelling)
    return list(dict.fromkeys(spellings))


def _bases(spelling: str) -> Iterator[Guess]:
    rules = loose_endings.rules(has_kanji=bool(kanji_in(spelling)))
    yield from inflection.deinflect(spelling, rules)
    for head in auxiliaries.heads_of(spelling):
        yield head
        yield from inflection.deinflect(head.base, rules)
    yield from auxiliaries.head_by_shape(spelling)


def _as_dictionary_form(spelling: str) -> list[Guess]:
    """ねむーい and 行くぅ are drawn out, but not inflected."""
    classes = inflection.classes_by_shape(spelling)
    # Nearly any two kana are the reading of some noun.
    if is_kana(spelling) and len(spelling) <= 2:
        classes.intersection_update(inflection.CONJUGATING)
    return [Guess(spelling, word_class) for word_class in sorted(classes)]


def _is_a_word(text: str) -> bool:
    """飲み物 and たけし are words, whatever they could be forms of. 高し, すげえ and せんせー are listed only as forms."""
    if _DRAWN_OUT_HIRAGANA.fullmatch(text):
        return False
    are_forms = [auxiliaries.is_nonstandard(entry) for entry in dictionary.entries_of(text) if entry.base == text]
    # In kana, only a fused ending outweighs the other words of that sound: わりい does, and たけし does not.
    if any(are_forms) and (kanji_in(text) or text.endswith(("い", "え"))):
        return False
    return not all(are_forms)


def _is_standard_form(text: str) -> bool:
    """よんだ is a form of 読む as it stands, and so is not よるんだ slurred."""
    if not is_kana(text):
        return False
    first = next(dictionary.tokenize(text), None)
    if first is None or not first.part_of_speech.inflects:
        return False
    return any(guess.base == first.base for guess in inflection.deinflect(text))
