"""Words that serve as grammar where they stand. In kana they sound like vocabulary: the みる of 食べてみる is no 診る."""

from collections.abc import Sequence

from .dictionary import Token
from .normalize import kanji_in

_LINKS = ("て", "で")
_BETWEEN_LINK_AND_HELPER = ("は", "も")
# Each is one particle to a learner, and a particle, a verb and て to the dictionary.
_COMPOUND_PARTICLES = frozenset(
    ("について", "によって", "において", "にとって", "として", "によると", "によれば", "につれて")
)
_FROZEN_BEFORE_MASEN = ("すみ",)


def is_helper(tokens: Sequence[Token], index: int) -> bool:
    """Whether the token is written in kana and only serves its neighbours."""
    token = tokens[index]
    part_of_speech = token.part_of_speech
    if not part_of_speech.inflects or kanji_in(token.surface):
        return False
    before = tokens[index - 1] if index else None
    after = tokens[index + 1].surface if index + 1 < len(tokens) else ""
    if token.surface in _FROZEN_BEFORE_MASEN and after == "ませ":
        return True
    if before is None:
        return False
    if before.surface + token.surface + after in _COMPOUND_PARTICLES:
        return True
    if not part_of_speech.may_be_dependent:
        return False
    if before.surface in _BETWEEN_LINK_AND_HELPER and index > 1:
        return _is_served(tokens[index - 2], token, is_adjacent=False)
    return _is_served(before, token, is_adjacent=True)


def _is_served(word: Token, helper: Token, *, is_adjacent: bool) -> bool:
    part_of_speech = word.part_of_speech
    is_negation = helper.base == "ない"
    if word.surface in _LINKS and part_of_speech.is_conjunctive_particle:
        # 疲れてもいく goes somewhere.
        return is_adjacent or helper.base in ("いる", "みる", "いい", "よい", "なる")
    if word.surface in ("で", "じゃ"):
        return is_negation or (helper.base == "ある" and part_of_speech.is_auxiliary)
    if not part_of_speech.form.startswith("連用形"):
        return False
    # 泣きだす and お待ちください, but of 高くなる and 高くない only the second.
    return is_negation or (is_adjacent and part_of_speech.is_verb)
