"""The glosses and words of a meaning: "to eat (humble); to drink" has the glosses "eat" and "drink".

Every text here must be folded, so that its punctuation is ASCII wherever NFKC makes it so.
"""

import re
from typing import NamedTuple

from .normalize import KANA, KANJI

_UNSPACED = KANA + KANJI
_WORD = re.compile(f"[{_UNSPACED}]+|[^\\W_{_UNSPACED}]+")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>|【[^【】]*】|〔[^〔〕]*〕|〈[^〈〉]*〉")
_DEEPEST_ASIDE = 3
# A full stop or bracket also ends a label, as in "v. eat". Chinese and Japanese have no spaces inside a gloss.
_BETWEEN_GLOSSES = re.compile(f"[\n;,/|:、。・•!?]|[.)](?![a-z0-9])|(?<=[{_UNSPACED}]) | (?=[{_UNSPACED}])")
# NFKC leaves only the digit of ①, so the digits are senses if they count up.
_NUMBERED = re.compile(r"1\D+2\D")
_NUMBER = re.compile(r"\d+\.?")
_EDGES = " ~.-*\"'“”「」『』"
_OPENING = re.compile("^(?:to be|to|be|an?|the) ")
_CLOSING = re.compile("(?<=.)的$| (?:something|someone|somebody|sth|sb)$")
# Stands for an aside while a meaning is split.
_HELD_OUT = "\ufffc"


class Gloss(NamedTuple):
    """In its shortest form."""

    text: str
    # What stood in brackets, as in "to miss (a train)".
    label: str

    def is_like(self, other: "Gloss") -> bool:
        """Labels tell two glosses apart only if both have one."""
        return self.text == other.text and (self.label == other.label or not (self.label and other.label))


def words_in(text: str) -> list[str]:
    """A run of Chinese or Japanese counts as one word."""
    return _WORD.findall(text)


def glosses_in(meaning: str) -> set[str]:
    """Each gloss as it is written, and as a learner would ask for it: without "to", an article or a final 的."""
    glosses = set(meaning.split("\n"))
    for part in _parts_of(meaning):
        glosses.update(_ever_shorter(part))
    return glosses - {""}


def labelled_glosses(meaning: str) -> list[Gloss]:
    """In the order of the meaning."""
    meaning = meaning.replace(_HELD_OUT, " ")
    asides = iter(_ASIDE.findall(meaning))
    glosses = []
    for part in _BETWEEN_GLOSSES.split(_ASIDE.sub(_HELD_OUT, meaning)):
        label = " ".join(next(asides)[1:-1] for _ in range(part.count(_HELD_OUT)))
        text = _ever_shorter(part.replace(_HELD_OUT, " "))[-1]
        if text and not text.isdigit():
            glosses.append(Gloss(text, label))
    return glosses


def _ever_shorter(part: str) -> tuple[str, str, str]:
    gloss = " ".join(part.split()).strip(_EDGES)
    shorter = _OPENING.sub("", gloss)
    return gloss, shorter, _CLOSING.sub("", shorter)


def _parts_of(meaning: str) -> list[str]:
    for _ in range(_DEEPEST_ASIDE):
        meaning, removed = _ASIDE.subn(" ", meaning)
        if not removed:
            break
    parts = _BETWEEN_GLOSSES.split(meaning)
    if _NUMBERED.search(meaning):
        parts += _BETWEEN_GLOSSES.split(_NUMBER.sub(";", meaning))
    return parts
