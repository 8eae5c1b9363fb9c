"""Naming the form of a verb or adjective, so that a question can ask for it."""

from collections.abc import Sequence

from japanese_learning_mcp.japanese import passage
from japanese_learning_mcp.japanese.dictionary import Token

# By the dictionary's standard spelling. Each name has a label.
_BY_ENDING = {
    "ます": "polite",
    "です": "polite",
    "ない": "negative",
    "無い": "negative",
    "ず": "negative",
    "た": "past",
    "て": "te_form",
    "で": "te_form",
    "ば": "ba_form",
    "たい": "wish",
    "れる": "passive",
    "られる": "passive",
    "せる": "causative",
    "させる": "causative",
    "居る": "ongoing",
    "てる": "ongoing",
}
_COPULA = "だ"
_WITHOUT_STYLE = {"te_form", "ba_form", "tara_form", "command"}


def is_ending(token: Token, before: Token) -> bool:
    """Whether it belongs to the form of the word before it, as the て and the いる of 見ている do."""
    if token.part_of_speech.is_auxiliary:
        return True
    if token.part_of_speech.is_conjunctive_particle:
        return token.surface in ("て", "で", "ば")
    if token.standard == "居る":
        return before.part_of_speech.is_conjunctive_particle
    return token.standard == "無い" and before.part_of_speech.inflects


def form_of(word: Token, endings: Sequence[Token]) -> tuple[str, ...] | None:
    """The labels of the form that these endings give the word, or None if it has no simple name."""
    names = ["potential"] if passage.headword(word) != word.base else []
    for ending in endings:
        if ending.standard in _BY_ENDING and ending.surface != "ず":
            names.append(_BY_ENDING[ending.standard])
        elif ending.standard != _COPULA:
            return None
    if "ongoing" in names and "te_form" in names:
        names.remove("te_form")
    last = endings[-1] if endings else word
    shape = last.part_of_speech.form
    if shape.startswith("仮定形") and last.standard == "た":
        names[-1] = "tara_form"
    elif shape.startswith("命令形"):
        names.append("command")
    elif shape.startswith("意志推量形") and last.standard not in ("です", _COPULA):
        names.append("volitional")
    elif last.part_of_speech.inflects and not shape.startswith(("終止形", "連体形")):
        return None
    return _with_style_and_tense(list(dict.fromkeys(names)))


def _with_style_and_tense(names: list[str]) -> tuple[str, ...]:
    if not _WITHOUT_STYLE.isdisjoint(names):
        return tuple(names)
    style = "polite" if "polite" in names else "plain"
    others = [name for name in names if name != style]
    if "past" not in names and "volitional" not in names:
        others.append("present")
    return (style, *others)
