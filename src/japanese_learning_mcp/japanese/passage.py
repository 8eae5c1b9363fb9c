"""Running text as a row of words, each with the spellings under which it might be saved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from . import dictionary, grammar, helpers, inflection, readings
from .dictionary import Token
from .normalize import fold, has_japanese, is_kana, kanji_in, to_hiragana
from .variants import kanji_agree

Spellings = frozenset[str]

_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "副詞")
_NUMERALS_AND_AUXILIARY_STEMS = ("数詞", "助動詞語幹")
_FUNCTION = ("助詞", "助動詞")
# Nouns and verbs by the dictionary, but grammar to a learner.
_LIGHT_WORDS = "する ある いる なる ない こと もの ため ところ わけ はず そう こう どう".split()
_PASSIVE = "れる"
_NEGATIVE_ENDINGS = {"ませ": "ません", "ん": "ん"}
_SENTENCE_ENDS = "。！？!?\n"
_SENTENCE_REACH = 60


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    """What the tokens of a text that are alike have in common. They share one, so it is compared by identity."""

    # At position 0.
    token: Token
    # The ending that follows, if that changes what it may stand for.
    ending: str
    # How it may be spelled inside an item, and at an item's end.
    inner: Spellings
    final: Spellings


def is_function_word(token: Token) -> bool:
    """A particle or an auxiliary."""
    return token.part_of_speech.kind in _FUNCTION


def ends_sentence(token: Token) -> bool:
    return any(mark in token.surface for mark in _SENTENCE_ENDS)


def is_content_word(tokens: Sequence[Token], index: int) -> bool:
    """Whether a learner would count the token at `index` as vocabulary."""
    token = tokens[index]
    part_of_speech = token.part_of_speech
    if part_of_speech.kind not in _CONTENT or part_of_speech.subkind in _NUMERALS_AND_AUXILIARY_STEMS:
        return False
    if is_light_word(token) or not has_japanese(token.surface) or helpers.is_helper(tokens, index):
        return False
    if part_of_speech.may_be_dependent and index > 0:
        return not _only_serves(token, tokens[index - 1])
    return True


def _only_serves(token: Token, before: Token) -> bool:
    """As 無い does in 高く無い, しまう in 見てしまう and できる in 勉強できる."""
    if token.part_of_speech.is_i_adjective:
        return before.part_of_speech.is_i_adjective or before.part_of_speech.is_auxiliary
    if before.surface in ("て", "で") and before.part_of_speech.is_conjunctive_particle:
        return True
    return token.base == "できる" and before.part_of_speech.is_noun


def is_light_word(token: Token) -> bool:
    return token.base in _LIGHT_WORDS


def without_inner_spaces(tokens: Sequence[Token]) -> list[Token]:
    """The spaces of たべて みる and わけでは ない part no phrase. One between two nouns may part a list's entries."""
    kept = []
    for index, token in enumerate(tokens):
        is_inner_space = not token.surface.strip(" \u3000") and 0 < index < len(tokens) - 1
        if not (is_inner_space and (is_function_word(tokens[index - 1]) or is_function_word(tokens[index + 1]))):
            kept.append(token)
    return kept


def words_of(tokens: Sequence[Token]) -> list[Word]:
    """The word of each token."""
    endings = [*map(_as_ending, tokens[1:]), ""]
    seen: dict[tuple[object, str], Word] = {}
    words = []
    for token, ending in zip(tokens, endings, strict=False):
        all_but_position = (token[1:], ending)
        word = seen.get(all_but_position)
        if word is None:
            word = seen[all_but_position] = _word(token.at(0), ending)
        words.append(word)
    return words


def _word(token: Token, ending: str) -> Word:
    inner = _inner_spellings(token, ending)
    return Word(token, ending, inner, inner | _last_word_spellings(token, ending))


def _as_ending(token: Token) -> str:
    if token.base == _PASSIVE:
        return _PASSIVE
    return _NEGATIVE_ENDINGS.get(token.surface, "")


def lemmas(token: Token, ending: str = "") -> tuple[str, ...]:
    """The dictionary forms that a token may stand for, the most literal first."""
    return _lemmas(token.base, token.standard, token.part_of_speech.is_verb, ending == _PASSIVE)


@lru_cache(maxsize=8192)
def _lemmas(base: str, standard: str, is_verb: bool, is_passive: bool) -> tuple[str, ...]:
    found = [base]
    if is_verb:
        # The dictionary lists 書ける and the 書かす of 書かされる as verbs of their own.
        plain = [guess.base for guess in inflection.deinflect(base) if guess.word_class != inflection.NOUN]
        found += [verb for verb in plain if standard in dictionary.standard_spellings(verb)]
        if is_passive and base.endswith("す"):
            found += [verb for verb in plain if len(verb) == len(base) - 1 and dictionary.is_dictionary_form(verb)]
    if base.endswith(("す", "ずる")) and kanji_in(base) and kanji_agree(base, standard):
        found.append(standard)
    return tuple(dict.fromkeys(found))


def headword(token: Token) -> str:
    """The form to save: 書く for 書ける."""
    if token.standard in lemmas(token):
        return token.standard
    return token.base


def headword_reading(token: Token) -> str | None:
    """The dictionary's guess at how `headword` is read, in hiragana: くる for 来た. None if it has no guess."""
    word = headword(token)
    if is_kana(word):
        return to_hiragana(word)
    if token.part_of_speech.inflects:
        entries = [entry for entry in dictionary.entries_of(word) if entry.part_of_speech.inflects]
        entries = [entry for entry in entries if entry.base == word]
        alike = [entry for entry in entries if entry.part_of_speech.conjugation == token.part_of_speech.conjugation]
        guesses = [entry.reading for entry in alike or entries]
    else:
        guesses = readings.guesses(word)
    nearest = max(guesses, key=lambda guess: _nearness(guess, token.reading), default=None)
    if nearest is None and not token.is_inflected:
        nearest = token.reading
    if nearest is None or not is_kana(nearest):
        return None
    # The dictionary has 言う as it is said, and not as it is spelled.
    return nearest.removesuffix("ゆう") + "いう" if word.endswith("言う") and nearest.endswith("ゆう") else nearest


def _nearness(guess: str, heard: str) -> tuple[bool, int]:
    shared = [size for size in range(len(heard) + 1) if guess.startswith(heard[:size])]
    return guess == heard, shared[-1]


def same_word_key(token: Token) -> str:
    """Equal for わかる and 分かる, different for 会う and 遭う."""
    if kanji_agree(token.base, token.standard):
        return token.standard
    return token.base


def end_of_endings(tokens: Sequence[Token], index: int) -> int:
    """Where in the text the word at `index` stops, with its endings: after the ました of 見落としました."""
    token = tokens[index]
    if token.part_of_speech.inflects and token.is_inflected:
        while index + 1 < len(tokens) and _is_ending(tokens[index + 1]):
            index += 1
    return tokens[index].end


def _is_ending(token: Token) -> bool:
    is_link = token.surface in ("て", "で", "ば") and token.part_of_speech.is_conjunctive_particle
    return is_link or token.part_of_speech.is_auxiliary


def _inner_spellings(token: Token, ending: str) -> Spellings:
    """How this stretch of text could be written inside a longer item, as 付け or つけ."""
    found = {token.surface}
    if token.reading and kanji_in(token.surface):
        found.add(token.reading)
    if not token.is_inflected and kanji_agree(token.surface, token.standard):
        found.add(token.standard)
    found |= grammar.inner_forms(token, found, before_masen=ending == "ません")
    return frozenset(map(fold, found)) - {""}


def _last_word_spellings(token: Token, ending: str) -> set[str]:
    """How else it could be written as the last word of an item, which is saved in its dictionary form."""
    found = grammar.final_forms(token, ending)
    found.add(same_word_key(token))
    for form in lemmas(token, ending):
        found.add(form)
        found |= dictionary.likely_readings(form)
    return set(map(fold, found))


def mentions(text: str, word: str) -> bool:
    """Whether a verb or adjective occurs in any form. Its stem is looked for first, which spares most texts a parse."""
    has_stem = len(word) > 1 and word[:-1] in text
    return has_stem and any(word in lemmas(token) for token in dictionary.tokenize(text))


def sentence_around(text: str, start: int, end: int) -> str:
    """The sentence that holds `text[start:end]`, with an ellipsis where a long one is cut."""
    before = re.split(f"[{_SENTENCE_ENDS}]", text[max(0, start - _SENTENCE_REACH) : start])
    after = re.split(f"(?<=[{_SENTENCE_ENDS}])", text[end : end + _SENTENCE_REACH], maxsplit=1)
    sentence = before[-1].lstrip("」』") + text[start:end] + after[0]
    if len(before) == 1 and start > _SENTENCE_REACH:
        sentence = "…" + sentence
    if len(after) == 1 and end + _SENTENCE_REACH < len(text):
        sentence += "…"
    return sentence.strip()
