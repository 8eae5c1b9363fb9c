"""Where a verb or adjective ends and only auxiliaries, helper verbs and particles follow, whichever they are."""

import re
from collections.abc import Iterator, Sequence

from . import dictionary, inflection
from .dictionary import Entry, Token
from .inflection import Guess
from .normalize import KANJI, fold, is_kana, kanji_in

# Which form these follow is the tables' to say. Sudachi would take すない for する and ない.
_TABULATED = frozenset("ます た て ない れる られる せる させる たい".split())
# Nouns that only make a clause of the verb before them. After a stem they make a word: 飲みもの.
_FORMAL_NOUNS = frozenset("こと 事 もの 物 もん 訳 筈 積もり 所 為 侭 癖 とこ".split())
_FINISHED_FORMS = ("終止形", "連体形")
# No compound goes on from these endings, so the hiragana after one are grammar. A single one is likelier a slip.
_SURE_ENDING = re.compile(
    f"[{KANJI}][ぁ-ゖ]+?(?:[てで]|[っい]た|[んい]だ|ない|ざる|ま[すせ]ん?|ました)(?=[ぁ-ゖ]{{2,}}$)"
)
_FUSED_ENDINGS = ("みい", "りい")
_VERB_CLASSES = (inflection.ICHIDAN, inflection.SURU, inflection.KURU)


def heads_of(text: str) -> Iterator[Guess]:
    """The text up to each word that Sudachi sees only grammar after, with that word in its dictionary form."""
    tokens = list(dictionary.tokenize(text))
    for index in range(_start_of_the_tail(tokens) - 1, len(tokens)):
        token = tokens[index]
        following = tokens[index + 1] if index + 1 < len(tokens) else None
        if _may_be_a_head(token, following, has_kanji=bool(kanji_in(text[: token.end]))):
            for base, word_class in _dictionary_forms(token):
                yield Guess(text[: token.start] + base, word_class)


def head_by_shape(text: str) -> list[Guess]:
    """The verbs that a text opens with in a form that cannot be mistaken, before endings that nothing here knows."""
    opening = _SURE_ENDING.search(text)
    if opening is None:
        return []
    form = text[: opening.end()]
    guesses = inflection.deinflect(form)
    # 立て and 撫で only look like te-forms: they are stems.
    return [guess for guess in guesses if guess.word_class in inflection.CONJUGATING and guess.base != form + "る"]


def _start_of_the_tail(tokens: Sequence[Token]) -> int:
    start = max(1, len(tokens))
    while start > 1 and _serves(tokens[start - 1], before=tokens[start - 2]):
        start -= 1
    return start


def _serves(token: Token, before: Token) -> bool:
    """Whether the token only adds grammar to what is before it."""
    kind = token.part_of_speech
    if kind.is_auxiliary or kind.kind == "助詞" or kind.subkind == "助動詞語幹":
        return True
    if kind.is_noun:
        return token.standard in _FORMAL_NOUNS and before.part_of_speech.form.startswith(_FINISHED_FORMS)
    # Straight after a stem such a verb makes another word, as in 読み切る. After を it has an object of its own.
    follows_a_stem = before.part_of_speech.is_verb
    if not kind.may_be_dependent or follows_a_stem or before.surface == "を":
        return False
    return before.part_of_speech.is_conjunctive_particle or is_kana(token.surface)


def _may_be_a_head(token: Token, following: Token | None, *, has_kanji: bool) -> bool:
    if not token.part_of_speech.inflects or (following and _is_tabulated(following)):
        return False
    if has_kanji:
        return True
    # Sudachi reads a noun that it does not know in kana as a stem and some short ending: やきば, ぬいめ.
    if _is_literary(token.part_of_speech) or len(token.surface) < 2:
        return False
    if is_nonstandard(token):
        return True
    if token.part_of_speech.form.startswith(_FINISHED_FORMS):
        return following is not None
    return following is not None and _is_long_auxiliary(following)


def _is_long_auxiliary(token: Token) -> bool:
    return token.part_of_speech.is_auxiliary and len(token.standard) > 2


def _is_literary(kind: dictionary.PartOfSpeech) -> bool:
    return kind.conjugation.startswith("文語")


def _is_tabulated(token: Token) -> bool:
    is_ending = token.part_of_speech.is_auxiliary or token.part_of_speech.is_conjunctive_particle
    return is_ending and token.standard in _TABULATED


def _dictionary_forms(token: Token) -> Iterator[Guess]:
    kind = token.part_of_speech
    if is_nonstandard(token):
        # The standard spelling of 落つ is 落ちる, but that of 遭ふ is 会う.
        if set(kanji_in(token.base)) <= set(kanji_in(token.standard)):
            for word_class in sorted(dictionary.word_classes(token.standard).intersection(inflection.CONJUGATING)):
                yield Guess(fold(token.standard), word_class)
    elif kind.is_i_adjective:
        yield Guess(fold(token.base), inflection.ADJECTIVE)
    elif kind.is_godan:
        yield Guess(fold(token.base), inflection.GODAN)
    else:
        for word_class in _VERB_CLASSES:
            yield Guess(fold(token.base), word_class)


def is_nonstandard(word: Token | Entry) -> bool:
    """Whether the dictionary lists it only as the literary or rough form of a word: 高し, 落つ, すげえ, すんごい."""
    if _is_literary(word.part_of_speech):
        return True
    if not word.part_of_speech.is_i_adjective:
        return False
    # The dictionary has some of these as further readings of the standard spelling.
    if not word.base.endswith("い") or word.base.endswith(_FUSED_ENDINGS):
        return True
    return is_kana(word.base) and fold(word.base) not in dictionary.likely_readings(word.standard)
