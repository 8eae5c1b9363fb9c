"""Grammar is saved in its plain form, but met polite, contracted or literary."""

import re
from collections.abc import Sequence

from .dictionary import Token
from .normalize import kanji_in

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
    f"(?:(?:ては|では|ちゃ|じゃ|れば|ねば|きゃ|ないと) ?(?:いけ|なら|なり)|かも ?(?:しれ|知れ)|わけに[はも] ?い[かき]|かね)"
    f"{_NEGATIVE}"
    "|しょう(?=がな|があり)"
)
_OBLIGATION = re.compile("なく(?=ては|ちゃ)")
_ADJECTIVE_ENDINGS = ("く", "かっ", "けれ")
# The dictionary has 焼きたて and 泥まみれ as single words.
_NOUN_SUFFIXES = ("たて", "かけ", "まみれ", "だらけ", "ずくめ", "っぱなし")
_WITHOUT_SUFFIX = (*_NOUN_SUFFIXES, "きっかけ", "見かけ", "みかけ", "お出かけ", "おでかけ", "呼びかけ", "ほたて")
# The よう of ようだ and ように is another word than that of ようと思う.
_OPENING_ENDING = re.compile("|".join([*_ADJECTIVE_ENDINGS, *_NOUN_SUFFIXES, "よ?う(?=[とがか]|にも|では|じゃ|もの)"]))
# Everyday words that sound like a pattern, as 傘を持って does like をもって, and 友達に会って like にあって.
_HOMOPHONE = re.compile("^(?:を持って|を気に|に[酔寄置会合遭]|何か$|者|枚|方々|と言った$|だっけ|つら|にく[いかく])")
_PARTICLE_SOUNDS = frozenset("かがしただてでとなにねのはばへもやよ")
_SUFFIX_VERBS = ("始める", "続ける", "終わる", "過ぎる", "得る", "抜く")
_ENDS_IN_FROZEN_VERB = ("をはじめ", "につき", "につけ")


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
    """Where a stem ends that has lost its meaning: いけません is no 行く, and かねない the opposite of かねる."""
    return {found.end() for found in _FROZEN_STEM.finditer(text)}


def false_prohibition_starts(text: str) -> set[int]:
    """なくてはいけない, "must", holds てはいけない, "must not"."""
    return {found.end() for found in _OBLIGATION.finditer(text)}


def endings_of(token: Token) -> tuple[str, ...]:
    """The endings inside a word with which a pattern may open: く for 高く, and よう for 行こう as for 見よう."""
    part_of_speech = token.part_of_speech
    if part_of_speech.is_i_adjective:
        return tuple(filter(token.surface.endswith, _ADJECTIVE_ENDINGS))
    if part_of_speech.is_verb and part_of_speech.form == "意志推量形":
        return ("よう", "う")
    if token.surface.endswith(_NOUN_SUFFIXES) and not part_of_speech.inflects and token.surface not in _WITHOUT_SUFFIX:
        return tuple(filter(token.surface.endswith, _NOUN_SUFFIXES))
    return ()


def opens_with_ending(pattern: str) -> bool:
    """As くない and ようと思う do."""
    return _OPENING_ENDING.match(pattern) is not None


def is_coincidence(pattern: str, tokens: Sequence[Token], first: int, last: int) -> bool:
    """Whether the words from `first` to `last` only look or sound like the pattern, which is given with its label."""
    words = tokens[first : last + 1]
    homophone = _HOMOPHONE.match("".join(word.surface for word in words))
    if homophone and homophone[0] not in pattern:
        return True
    if any(_is_noun_taken_for_kana(word) and word.surface not in pattern for word in words):
        return True
    if pattern.endswith(_ENDS_IN_FROZEN_VERB):
        return _goes_on_inflecting(tokens, last)
    if first == last and words[0].part_of_speech.is_verb:
        return _is_verb_of_its_own(pattern, tokens, first)
    return _has_other_sense(pattern, words[0])


def _is_noun_taken_for_kana(word: Token) -> bool:
    """野に is no のに, and 五時 no ごとき."""
    if not word.part_of_speech.is_noun or not kanji_in(word.surface):
        return False
    return word.reading in _PARTICLE_SOUNDS or word.part_of_speech.is_numeral


def _goes_on_inflecting(tokens: Sequence[Token], index: int) -> bool:
    """駅につきました has a verb where 工事中につき has none."""
    if index + 1 == len(tokens):
        return False
    after = tokens[index + 1]
    return after.part_of_speech.is_auxiliary or after.surface == "て"


def _is_verb_of_its_own(pattern: str, tokens: Sequence[Token], index: int) -> bool:
    """The し of します is no particle, and 仕事を始める has no suffix."""
    verb = tokens[index]
    if verb.surface in ("し", "なら"):
        return verb.base not in pattern
    if verb.standard in _SUFFIX_VERBS:
        return index == 0 or tokens[index - 1].part_of_speech.kind == "助詞"
    return False


def _has_other_sense(pattern: str, word: Token) -> bool:
    """The dictionary tells few labelled senses apart: the two そうだ, and the と of a condition."""
    part_of_speech = word.part_of_speech
    if word.surface == "そう" and "伝聞" in pattern:
        return not part_of_speech.is_noun
    if word.surface == "そう" and "様態" in pattern:
        return part_of_speech.kind != "形状詞"
    if word.surface == "と" and "と（条件）" in pattern:
        return not part_of_speech.is_conjunctive_particle
    return False
