"""Whether two spellings are one word: 見落す and 見落とす are, 会う and 遭う are not."""

import re
from collections.abc import Iterator, Set
from functools import lru_cache
from itertools import combinations

from . import dictionary
from .characters import fold_characters
from .normalize import KANA, KANJI, fold, kanji_in, reading_alternatives, readings_conflict

_MOST_KANJI_OMITTED = 2
_LONGEST_OUTLINE = 6
_IDIOM_OPENING = re.compile(f"^(?:[{KANJI}]+[をがに]|[ぁ-ゖ]{{1,3}}を)(?=..)")


@lru_cache(maxsize=16_384)
def outline(spelling: str) -> str:
    """What variants tend to share: everything but the kana, or a kana word without its long-vowel marks."""
    plain = fold(spelling).replace("ー", "").replace("・", "")
    if not kanji_in(plain):
        return plain
    return fold_characters(re.sub(f"[{KANA}]", "", plain))


def outlines(spelling: str) -> set[str]:
    """An idiom is also filed under its opening, since 気をつける does not show the kanji of 気を付ける."""
    return {outline(spelling), *_IDIOM_OPENING.findall(spelling)}


def variant_outlines(spelling: str) -> set[str]:
    """The outlines under which a variant of `spelling` could be filed."""
    found = set()
    for form in {spelling, *dictionary.standard_spellings(spelling)}:
        found.update(outlines(form))
        found.update(map(outline, dictionary.likely_readings(form)))
        found.update(_outlines_with_fewer_kanji(form))
    return found


def _outlines_with_fewer_kanji(spelling: str) -> Iterator[str]:
    """A variant may write some of the kanji in kana, as 子ども does."""
    kanji = fold_characters(kanji_in(spelling))
    if len(kanji) > _LONGEST_OUTLINE:
        return
    omitted = _MOST_KANJI_OMITTED if dictionary.is_dictionary_form(spelling) else 1
    for size in range(max(1, len(kanji) - omitted), len(kanji)):
        for kept in combinations(kanji, size):
            yield "".join(kept)


@lru_cache(maxsize=16_384)
def _folded_kanji(spelling: str) -> frozenset[str]:
    return frozenset(fold_characters(kanji_in(spelling))) - {"々"}


def kanji_agree(first: str, second: str) -> bool:
    """Whether one spelling's kanji all occur in the other."""
    return _one_holds_the_other(_folded_kanji(first), _folded_kanji(second))


def _one_holds_the_other(first: Set[str], second: Set[str]) -> bool:
    return first <= second or second <= first


def are_variants(first: str, first_reading: str | None, second: str, second_reading: str | None) -> bool:
    """Whether two spellings are one word. Where a reading is not given, the dictionary guesses it."""
    if _are_twin_verbs(first, second):
        return True
    if not kanji_agree(first, second) or readings_conflict(first_reading, second_reading):
        return False
    if first == second:
        return True
    sound_alike = bool(_sounds(first, first_reading) & _sounds(second, second_reading))
    if sound_alike and ("を" in first or (kanji_in(first) and kanji_in(second))):
        return _differ_only_in_script(first, second)
    # The dictionary also files 書ける under 書く, so the sound must agree too.
    return are_filed_together(first, second) and (sound_alike or not kanji_in(first + second))


def are_filed_together(first: str, second: str) -> bool:
    return bool(dictionary.standard_spellings(first) & dictionary.standard_spellings(second))


def _are_twin_verbs(first: str, second: str) -> bool:
    """信じる and 信ずる."""
    return first[:-2] == second[:-2] != "" and {first[-2:], second[-2:]} == {"じる", "ずる"}


def _differ_only_in_script(first: str, second: str) -> bool:
    """One writes in kana what the other writes in kanji, or the dictionary knows its kanji as an old form."""
    if _one_holds_the_other(set(kanji_in(first)), set(kanji_in(second))):
        return True
    return are_filed_together(first, second)


def _sounds(spelling: str, reading: str | None) -> set[str]:
    return set(map(outline, reading_alternatives(reading) or dictionary.likely_readings(spelling)))
