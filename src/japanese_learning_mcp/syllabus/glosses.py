"""Tidying the English of a word list, which was cut out of a dictionary at every comma."""

import re
from collections.abc import Sequence

_MOST_GLOSSES = 6
# The source stops at 100 characters, often in the middle of a word.
_MAY_BE_CUT_SHORT = 96
_OUTSIDE_BRACKETS = re.compile(r";(?![^(]*\))")
_SENSE_NUMBER = re.compile(r"^(?:\(\d\)|\d\.(?= |$))")
_CODE = "n|uk|abbr|conj|exp|int|adv|num|ateji|arch|id|suff|v5[a-z]|v[1ist]"
_DICTIONARY_NOTE = re.compile(rf"\((?:(?:(?:{_CODE})[, ]*)+|(?:de|fr|nl|pt|lit):[^)]*)\)|, id(?=\))")
_POWER_OF_TEN = re.compile(r"10[\^E]-?\d")
_SPELLED_OUT = {
    "(hon)": "(honorific)",
    "(hum)": "(humble)",
    "(pol)": "(polite)",
    "(col)": "(colloquial)",
    "(fam)": "(familiar)",
    "(sl)": "(slang)",
    "(vulg)": "(vulgar)",
    "(neg)": "(with a negative)",
    "(comp)": "(computing)",
    "(gram)": "(grammar)",
}


def tidy(pieces: Sequence[str]) -> list[str]:
    """The first few glosses, without sense numbers or a dictionary's codes."""
    whole = ";".join(pieces)
    parts = _OUTSIDE_BRACKETS.split(whole)
    if len(parts) > 1 and len(whole) >= _MAY_BE_CUT_SHORT:
        parts.pop()
    glosses = []
    for part in parts:
        gloss = _tidy_one(part)
        if gloss and gloss not in glosses and gloss.count("(") == gloss.count(")") and not _POWER_OF_TEN.search(gloss):
            glosses.append(gloss)
    return glosses[:_MOST_GLOSSES]


def _tidy_one(part: str) -> str:
    gloss = _SENSE_NUMBER.sub("", part.strip().replace(";", ", "))
    # Most glosses have no brackets, and every word's are tidied whenever the lists load.
    if ")" in gloss:
        gloss = _DICTIONARY_NOTE.sub("", gloss)
        for code, label in _SPELLED_OUT.items():
            gloss = gloss.replace(code, label)
    return " ".join(gloss.split())


def overlap(first: str, second: str) -> bool:
    """Whether two English meanings have a word in common that tells something."""
    return not _telling_words(first).isdisjoint(_telling_words(second))


def _telling_words(meaning: str) -> set[str]:
    unlabelled = re.sub(r"\([^)]*\)", "", meaning.lower())
    words = set(re.findall("[a-z]+", unlabelled))
    return words - set("a an the to be of in on at up for with by as or and it one s something get".split()) or words
