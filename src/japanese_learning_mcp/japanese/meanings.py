"""Comparing meanings, which are lists of glosses in English, Chinese or Japanese."""

import re
from functools import lru_cache

from .glosses import Gloss, labelled_glosses
from .normalize import fold, has_japanese

_WORD = re.compile("[a-z']+")
_FILLERS = frozenset("a an the to be of or and one's oneself someone something".split())
# One of these more or less makes another meaning: "to get on" is not "to get", nor "not yet" "yet".
_SENSE_CHANGERS = frozenset(
    "no not never without cannot dont non opposite on off in out up down away back over for at after by with into".split()
)
_NEGATION = re.compile("[不没沒无無非未别別难難]|ない|ません")


@lru_cache(maxsize=4_096)
def glosses_of(meaning: str | None) -> tuple[Gloss, ...]:
    return tuple(labelled_glosses(fold((meaning or "").replace("\n", ";"))))


def also_fits(cue: str | None, other: str | None) -> bool:
    """Whether a word that means `other` is a right answer to `cue`: it leads with the same gloss, or has them all.

    One shared gloss is too little. Words that learners really confuse often share one.
    """
    asked = glosses_of(cue)
    offered = glosses_of(other)
    if not asked or not offered:
        return False
    return asked[0].is_like(offered[0]) or all(any(map(gloss.is_like, offered)) for gloss in asked)


def answer_fits(answer: str, meaning: str) -> bool:
    """Whether a learner's answer gives one of the meaning's glosses, in a few words more or fewer."""
    glosses = glosses_of(meaning)
    return any(_says(given.text, gloss.text) for given in glosses_of(answer) for gloss in glosses)


def _says(given: str, gloss: str) -> bool:
    if given == gloss:
        return True
    if has_japanese(gloss):
        shorter, longer = sorted((given, gloss), key=len)
        return len(shorter) > 1 and shorter in longer and not _NEGATION.search(longer.replace(shorter, " ", 1))
    ours = set(_WORD.findall(given)) - _FILLERS
    theirs = set(_WORD.findall(gloss)) - _FILLERS
    is_part = bool(ours and theirs) and (ours <= theirs or theirs <= ours)
    return is_part and not any(word in _SENSE_CHANGERS or word.endswith("n't") for word in ours ^ theirs)
