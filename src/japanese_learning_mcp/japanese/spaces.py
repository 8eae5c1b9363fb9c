"""Taking out the spaces that OCR put into a line, and keeping those of lists and beginners' texts."""

import re
from collections.abc import Sequence

from . import chinese, dictionary, gaps, readings
from .gaps import LETTERS, PUNCTUATION, REACH, Stretch
from .normalize import kanji_in

_MARKS = "。、！？!?「」『』（）…・"
_SPACE = re.compile(
    f"(?<=[{LETTERS}{_MARKS}])[ \u3000]+(?=[{LETTERS}{_MARKS}])"
    rf"|(?<=\d) (?=[{LETTERS}])|(?<=[{LETTERS}]) (?=\d)"
)
_LOOSE_PIECES = frozenset("は が を に で と の へ も て た ます まし です 。 、 ます。 です。 た。".split())
_PIECES_FOR_EACH_PARTICLE = 6


def without_false_spaces(line: str) -> str:
    """A line without the spaces that break its words or only follow each of them."""
    spaces = _SPACE.findall(line)
    if not spaces:
        return line
    pieces = _SPACE.split(line)
    if _is_word_and_reading(pieces) or any(map(chinese.has_chinese_characters, pieces)):
        return line
    if gaps.is_spelled_out(pieces) or gaps.is_one_broken_word(pieces):
        return "".join(pieces)
    if not dictionary.available():
        return gaps.joined(pieces, spaces, gaps.false_by_shape(pieces))
    stretch = Stretch(pieces)
    has_loose_particles = _PIECES_FOR_EACH_PARTICLE * sum(piece in _LOOSE_PIECES for piece in pieces[1:]) >= len(pieces)
    closed = []
    broken_words = 0
    for gap, space in zip(stretch.gaps(), spaces, strict=True):
        if gap is None or not gap.cuts_a_word:
            closed.append(gap is not None and has_loose_particles and bool(kanji_in(line)))
            continue
        # A writer's pause is a wide space, and so is the break in a subtitle.
        in_prose = space == " " and stretch.is_prose_at(gap)
        closed.append(stretch.is_inside_a_word(gap, in_prose=in_prose))
        broken_words += closed[-1] and in_prose and bool(kanji_in(gap.before.surface))
    # Where a machine has broken words, its other spaces mean nothing either.
    if broken_words and PUNCTUATION.search(line[-REACH:]):
        closed = [is_closed or space == " " for is_closed, space in zip(closed, spaces, strict=True)]
    return gaps.joined(pieces, spaces, closed)


def _is_word_and_reading(pieces: Sequence[str]) -> bool:
    """As the row 手 て of a list is."""
    word, reading = pieces[:2]
    if not kanji_in(word) or pieces[-1].endswith("。"):
        return False
    return reading.partition("、")[0] in readings.guesses(word)
