"""Grammar is saved in its plain form, but met polite, contracted or literary."""

import re

from .dictionary import Token

_NEGATIVE_STEM = str.maketrans("いきぎしちにびみり", "わかがさたなばまら")
# By the dictionary's standard spelling.
_CONTRACTED = {"ちゃう": "てしまう", "ちまう": "てしまう", "とく": "ておく", "てる": "ている"}
# By the auxiliary as it is written.
_SPELLED_OUT = {"じゃ": "では", "なきゃ": "なければ", "ね": "なけれ"}
# に対して also comes as に対し and に対する. The verbs of について and にとって are too common to be taken so.
_TE_FORMS = {
    "対する": ["対して", "たいして"],
    "関する": ["関して", "かんして"],
    "際する": ["際して", "さいして"],
    "反する": ["反して", "はんして"],
    "即する": ["即して", "そくして"],
    "巡る": ["巡って", "めぐって"],
    "基づく": ["基づいて", "もとづいて"],
    "応じる": ["応じて", "おうじて"],
    "伴う": ["伴って", "ともなって"],
    "沿う": ["沿って", "そって"],
    "先立つ": ["先立って", "さきだって"],
    "比べる": ["比べて", "くらべて"],
    "従う": ["従って", "したがって"],
    "踏まえる": ["踏まえて", "ふまえて"],
    "よる": ["よって"],
}
_NEGATIVE = "(?=な[いかくけ]|ませ|[ぬんず])"
_FROZEN_STEM = re.compile(
    f"(?:(?:ては|では|ちゃ|じゃ|れば|ねば|きゃ|ないと)(?:いけ|なら|なり)|かもしれ|かも知れ|わけに[はも]い[かき]|かね){_NEGATIVE}"
    "|しょう(?=がな|があり)"
)
_OBLIGATION = re.compile("なく(?=ては|ちゃ)")


def inner_forms(token: Token, spellings: set[str], *, before_masen: bool) -> set[str]:
    """What a word with these spellings may stand for inside a pattern."""
    part_of_speech = token.part_of_speech
    if before_masen and part_of_speech.is_godan:
        return set(map(_negative_stem, spellings))
    if token.standard in ("て", "で") and (
        part_of_speech.is_conjunctive_particle or part_of_speech.is_adverbial_particle
    ):
        # Written in any other way, it is the ちゃ or じゃ of speech.
        return {"て"} if token.surface == token.standard else {"ては", "では"}
    if token.surface in _SPELLED_OUT and part_of_speech.is_auxiliary:
        return {_SPELLED_OUT[token.surface]}
    return set()


def final_forms(token: Token, ending: str) -> set[str]:
    """What a word may stand for at a pattern's end, given the ending that follows it."""
    if token.base == "ぬ" or (token.base, ending) in (("ある", "ません"), ("ます", "ん")):
        return {"ない"}
    if token.base == "です":
        return {"だ"}
    if token.standard in _TE_FORMS and token.part_of_speech.is_verb:
        return set(_TE_FORMS[token.standard])
    return set()


def uncontracted(token: Token) -> str:
    """てしまう for ちゃう, and any other word's dictionary form."""
    return _CONTRACTED.get(token.standard, token.base)


def plain_forms(text: str) -> list[str]:
    """The plain patterns that a polite or past one could be: ようです is ようだ, and かねません かねない."""
    negative = re.fullmatch("(.+)ません(?:でした)?", text)
    if negative:
        stem = negative[1]
        return [stem.removesuffix("あり") + "ない", _negative_stem(stem) + "ない"]
    copula = re.fullmatch("(.+)(?:です|でした|だった)", text)
    if copula:
        return [copula[1] + "だ"]
    return []


def _negative_stem(stem: str) -> str:
    return stem[:-1] + stem[-1].translate(_NEGATIVE_STEM)


def frozen_stem_ends(text: str) -> set[int]:
    """Where a word ends that is itself no longer: いけません is no 行く, and かねない the opposite of かねる."""
    return {found.end() for found in _FROZEN_STEM.finditer(text)}


def false_prohibition_starts(text: str) -> set[int]:
    """なくてはいけない, "must", holds てはいけない, "must not"."""
    return {found.end() for found in _OBLIGATION.finditer(text)}
