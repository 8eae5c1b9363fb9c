"""Which words of a passage are names, or parts of one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from . import dictionary
from .dictionary import Token
from .normalize import is_kana, kanji_in, to_hiragana

_ONLY_FOR_NAMES = ("さん", "くん", "ちゃん")
_HONORIFICS = (*_ONLY_FOR_NAMES, "君", "様", "さま", "殿", "氏", "先生", "先輩")
# 肉屋さん and 一年生さん are called by what they are.
_ROLES = frozenset("屋者員手師家長生人士主客番")
_NEVER_IN_A_NAME = frozenset(
    (*_HONORIFICS, "御", "達", "等", "王", "姫", "妹", "弟", "兄", "姉", "父", "母", "娘", "妻")
)
_KINDS_IN_NAMES = ("名詞", "接頭辞", "接尾辞")
_MOST_PARTS = 5


class Name(NamedTuple):
    """Where a person's name stands in the text."""

    start: int
    end: int


def names_in(tokens: Sequence[Token]) -> set[Token]:
    """The dictionary calls メロス a name in one sentence and a noun in the next, so for katakana once is always."""
    names = {token for token in tokens if token.part_of_speech.is_proper_noun}
    spellings_of_names = {token.surface for token in names}
    for token, after in pairwise(tokens):
        if after.surface in ("は", "よ") and _is_katakana(token) and dictionary.is_mostly_a_name(token.surface):
            spellings_of_names.add(token.surface)
    for token in tokens:
        if (token.surface in spellings_of_names or not token.known) and _is_katakana(token):
            names.add(token)
    return names


def _is_katakana(token: Token) -> bool:
    return is_kana(token.surface) and to_hiragana(token.surface) != token.surface


def people_in(tokens: Sequence[Token]) -> dict[int, Name]:
    """The name that each token lies in, by the token's start. The dictionary reads 八九寺 as a number and a temple."""
    people: dict[int, Name] = {}
    told: set[tuple[str, ...]] = set()
    for parts in _told_by_context(tokens):
        _add(people, parts)
        # 森さん does not make every 森 a name.
        if len(parts) > 1:
            told.add(_surfaces(parts))
    openings = {name[0] for name in told}
    for first, token in enumerate(tokens):
        if token.surface in openings and token.start not in people:
            for size in range(2, _MOST_PARTS + 1):
                if _surfaces(tokens[first : first + size]) in told:
                    _add(people, tokens[first : first + size])
    return people


def _add(people: dict[int, Name], parts: Sequence[Token]) -> None:
    name = Name(parts[0].start, parts[-1].end)
    for part in parts:
        people[part.start] = name


def _surfaces(parts: Sequence[Token]) -> tuple[str, ...]:
    return tuple(part.surface for part in parts)


def _told_by_context(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """What stands before an honorific, and full names."""
    for index, token in enumerate(tokens):
        if token.surface in _HONORIFICS:
            parts = _parts_before(tokens, index)
            if parts and _is_called_by_name(parts, token):
                yield parts
        elif token.part_of_speech.is_personal_name:
            parts = _parts_before(tokens, index)
            if any(part.part_of_speech.is_proper_noun or not part.known for part in parts):
                yield [*parts, token]


def _parts_before(tokens: Sequence[Token], end: int) -> Sequence[Token]:
    first = end
    while first > max(0, end - _MOST_PARTS) and _may_be_part(tokens[first - 1]):
        first -= 1
    # As in 今田中さんが来た.
    if end - first > 1 and tokens[first].part_of_speech.may_be_adverb:
        first += 1
    # A longer word counts only where nothing else is there, as in さくらちゃん.
    if first == end and end > 0:
        return tokens[end - 1 : end]
    return tokens[first:end]


def _may_be_part(token: Token) -> bool:
    part_of_speech = token.part_of_speech
    if part_of_speech.is_proper_noun or token.surface in ("々", "ヶ", "ノ", "之"):
        return True
    if part_of_speech.kind not in _KINDS_IN_NAMES or token.surface in _NEVER_IN_A_NAME:
        return False
    is_all_kanji = kanji_in(token.surface) == token.surface
    return is_all_kanji and (len(token.surface) == 1 or not token.known or part_of_speech.is_numeral)


def _is_called_by_name(parts: Sequence[Token], honorific: Token) -> bool:
    last = parts[-1]
    if last.part_of_speech.is_proper_noun:
        return True
    if len(parts) == 1:
        is_sound = last.part_of_speech.is_noun and is_kana(last.surface)
        return is_sound and dictionary.may_be_a_name(last.surface)
    # 三日君を待った and 三名様 count something.
    is_counted = last.part_of_speech.may_be_counter and honorific.surface not in _ONLY_FOR_NAMES
    if is_counted or honorific.part_of_speech.is_pronoun:
        return False
    return last.surface[-1] not in _ROLES
