"""A text with what is known of it before any saved item is looked for."""

from collections.abc import Sequence
from typing import NamedTuple

from . import grammar, names, passage
from .dictionary import Token


class ParsedText(NamedTuple):
    text: str
    # Without the spaces that part no phrase.
    tokens: list[Token]
    # One for each token.
    words: list[passage.Word]
    people: dict[int, names.Name]
    # The positions at which no item starts, and those at which none ends, whatever the spelling says.
    false_starts: set[int]
    false_ends: set[int]


def parse(text: str, tokens: Sequence[Token]) -> ParsedText:
    """`tokens` are those of the whole text, or none without the dictionary."""
    kept = passage.without_inner_spaces(tokens)
    return ParsedText(
        text=text,
        tokens=kept,
        words=passage.words_of(kept),
        people=names.people_in(kept),
        false_starts=grammar.false_prohibition_starts(text),
        false_ends=grammar.frozen_stem_ends(text),
    )
