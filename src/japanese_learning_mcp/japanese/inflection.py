"""From an inflected word back to each dictionary form that could have produced it.

The tables say how words conjugate and what may follow each form; undoing them yields guesses. A guess counts only
once it meets a saved item of the same word class, so it does no harm that most are not words.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

GODAN = "godan"
ICHIDAN = "ichidan"
SURU = "suru"
KURU = "kuru"
ADJECTIVE = "adjective"
NOUN = "noun"
NA_ADJECTIVE = "na-adjective"
SURU_NOUN = "suru-noun"
# Classes of the steps in between, which no saved word has.
_MASU = "masu"
_COPULA = "copula"
_FINAL = "final"
_ANY = "any"
_CONJUGATING = (GODAN, ICHIDAN, SURU, KURU, ADJECTIVE)

_LONGEST_WORD = 60
_MOST_GUESSES = 400
# お待ちください, お読みになる and ご案内します wrap a stem from both sides.
_HONORIFIC = re.compile("[おご御](.{2,}?)(?:にな[らりるれっ]|する|し[たてま]|いた[しす]|いただ|くださ|下さ)")
_NEVER_BEFORE_ICHIDAN_RU = "あかがさざただなはばまやらわうくぐすずつぬふぶむゆおこごそぞとどのほぼもよろ"


class Guess(NamedTuple):
    """A dictionary form, and the class that it must have to give the inflected word."""

    base: str
    word_class: str


class _Rule(NamedTuple):
    """How to undo a suffix: in a word of `result_class`, put `ending` in its place to get one of `base_class`."""

    result_class: str
    ending: str
    base_class: str


class _Verb(NamedTuple):
    """The verbs of one ending and class, and what replaces that ending in each of their forms."""

    ending: str
    word_class: str
    forms: dict[str, str]


class _Paradigm(NamedTuple):
    """The suffixes that can replace an ending: `head` and any of `tails`, which are grouped by the result's class."""

    ending: str
    word_class: str
    tails: dict[str, str]
    head: str = ""


_FORM_NAMES = ("negative", "stem", "te", "conditional", "volitional", "imperative", "derived", "short causative")
# What can follow each form, grouped by how the result itself conjugates. A lone "-" is the bare form.
_AFTER_VERB = {
    "negative": {
        ADJECTIVE: "ない",
        ICHIDAN: "ないでいる",
        _FINAL: "ず ずに ぬ ねえ ねー なくって ん んかった ねば ないで なきゃ なくちゃ ざる ざるを得ない ないでください へん",
    },
    "stem": {
        _MASU: "ます",
        ADJECTIVE: "たい やすい にくい づらい がたい",
        ICHIDAN: "すぎる 過ぎる 始める はじめる 続ける つづける かける かねる",
        GODAN: "なさる 終わる",
        _FINAL: "- なさい たまえ ながら つつ そう がち っぱなし に な",
    },
    "te": {
        ICHIDAN: "いる 居る る みる 見る あげる くれる",
        GODAN: "ある おく おる しまう いく 行く く もらう いただく くださる やる いらっしゃる ござる",
        KURU: "くる 来る",
        ADJECTIVE: "ほしい 欲しい",
        _FINAL: "- ください 下さい から ん ごらん った って",
    },
    "past": {_FINAL: "- ら り", SURU: "りする"},
    "conditional": {_FINAL: "-"},
    "volitional": {_FINAL: "-", SURU: "とする", GODAN: "と思う"},
    "imperative": {_FINAL: "-"},
    "derived": {ICHIDAN: "-"},
    "short causative": {GODAN: "-"},
}
# Spoken contractions replace the て or で of the te-form.
_CONTRACTIONS = {
    "て": {GODAN: "ちゃう ちまう とく とる", _FINAL: "ちゃ"},
    "で": {GODAN: "じゃう じまう どく どる", _FINAL: "じゃ"},
}
_PAST_OF_TE = {"て": "た", "で": "だ"}
_ADJECTIVE_ENDINGS = {
    ADJECTIVE: "くない くはない くもない",
    GODAN: "くなる がる くある くはある",
    SURU: "くする",
    ICHIDAN: "すぎる 過ぎる さすぎる",
    _FINAL: "く くて くって くちゃ かった かったら かったり ければ けりゃ きゃ かろう さ そう さそう げ",
}
_OTHER_ENDINGS = [
    _Paradigm("ます", _MASU, {_FINAL: "ました ません ませんでした ましょう まして ましたら ませ ますれば ますまい"}),
    _Paradigm(
        "だ",
        _COPULA,
        {
            ADJECTIVE: "ではない じゃない でない",
            GODAN: "である ではある じゃある",
            _FINAL: "だった だったら だったり です でした でしたら で なら ならば だろう でしょう",
        },
    ),
    _Paradigm("", NOUN, {_COPULA: "だ"}),
    _Paradigm("", NA_ADJECTIVE, {_FINAL: "な に さ そう", GODAN: "になる", ICHIDAN: "すぎる"}),
    _Paradigm("", SURU_NOUN, {SURU: "する", GODAN: "いたす なさる"}),
    _Paradigm("", _ANY, {ICHIDAN: "ことができる ことが出来る", GODAN: "ようになる ことがある"}),
    _Paradigm("ある", GODAN, {ADJECTIVE: "ない"}),
    _Paradigm("れる", ICHIDAN, {_FINAL: "れ"}),
    # わからない is often said わかんない.
    _Paradigm("る", GODAN, {ADJECTIVE: "んない", _FINAL: "んねえ"}),
    _Paradigm("い", ADJECTIVE, _ADJECTIVE_ENDINGS),
    _Paradigm("いい", ADJECTIVE, _ADJECTIVE_ENDINGS, head="よ"),
]
# These follow a finished verb or adjective without changing it.
_CLOSERS = (
    "です でした でしょう だろう だ ん の じゃん っけ って かな し が んだ んです のだ のです か な よ ね わ ぞ "
    "と なら から けど ので のに も は まい そう らしい みたい よう べき かもしれない かもしれません "
    "いい いけない いけません ならない なりません だめ"
)
_TE_FORM_BY_GODAN_ROW = {
    "かきくけこ": "いて",
    "がぎぐげご": "いで",
    "さしすせそ": "して",
    "たちつてと": "って",
    "なにぬねの": "んで",
    "ばびぶべぼ": "んで",
    "まみむめも": "んで",
    "らりるれろ": "って",
    "わいうえお": "って",
}


def _godan(row: str, te: str) -> _Verb:
    a, i, u, e, o = tuple(row)
    spoken = "や" if i == "い" else i + "ゃ"
    forms = {
        "negative": a,
        "stem": i,
        "te": te,
        "conditional": f"{e}ば {spoken}",
        "volitional": f"{o}う",
        "imperative": e,
        "derived": f"{e}る {a}れる {a}せる",
        "short causative": f"{a}す",
    }
    return _Verb(u, GODAN, forms)


def _forms(row: str) -> dict[str, str]:
    """A row of a conjugation table, with a cell for each of `_FORM_NAMES`."""
    return dict(zip(_FORM_NAMES, row.split("|"), strict=True))


def _verbs() -> Iterator[_Verb]:
    for row, te in _TE_FORM_BY_GODAN_ROW.items():
        yield _godan(row, te)
    for go in ("行", "逝", "い", "ゆ"):
        yield _Verb(go + "く", GODAN, {"te": go + "って"})
    for ask in ("問", "請", "乞", "と", "こ"):
        yield _Verb(ask + "う", GODAN, {"te": ask + "うて"})
    for honorific in ("しゃ", "ださ", "下さ", "なさ", "ござ", "仰"):
        yield _Verb(honorific + "る", GODAN, {"stem": honorific + "い"})
    yield _Verb("らっしゃる", GODAN, {"te": "らして"})
    yield _Verb("る", ICHIDAN, _forms("- | - | て | れば りゃ | よう | ろ よ | られる れる させる | さす"))
    yield _Verb("する", SURU, _forms("し せ | し | して | すれば すりゃ | しよう | しろ せよ | される させる | さす"))
    yield _Verb("する", SURU, {"derived": "できる 出来る せられる"})
    # 愛する and its kind borrow these from 愛す.
    yield _Verb("する", SURU, {"negative": "さ", "volitional": "そう", "derived": "せる", "imperative": "せ"})
    yield _Verb("ずる", SURU, _forms("じ ぜ | じ | じて | ずれば | じよう | じろ ぜよ | じられる じさせる | じさす"))
    yield _Verb(
        "くる", KURU, _forms("こ | き | きて | くれば くりゃ | こよう | こい | こられる これる こさせる | こさす")
    )
    yield _Verb(
        "来る", KURU, _forms("来 | 来 | 来て | 来れば 来りゃ | 来よう | 来い | 来られる 来れる 来させる | 来さす")
    )


def _listed(text: str) -> list[str]:
    return [entry.strip("-") for entry in text.split()]


def _paradigms_of(verb: _Verb) -> Iterator[_Paradigm]:
    for form, heads in verb.forms.items():
        for head in _listed(heads):
            yield _Paradigm(verb.ending, verb.word_class, _AFTER_VERB[form], head)
            if form == "te":
                stem = head[:-1]
                te = head[-1]
                yield _Paradigm(verb.ending, verb.word_class, _CONTRACTIONS[te], stem)
                yield _Paradigm(verb.ending, verb.word_class, _AFTER_VERB["past"], stem + _PAST_OF_TE[te])


def _paradigms() -> Iterator[_Paradigm]:
    for verb in _verbs():
        yield from _paradigms_of(verb)
    yield from _OTHER_ENDINGS


@cache
def _rules() -> dict[str, list[_Rule]]:
    """By the suffix that they undo."""
    rules = {closer: [_Rule(_FINAL, "", _ANY)] for closer in _listed(_CLOSERS)}
    for paradigm in _paradigms():
        for result_class, tails in paradigm.tails.items():
            rule = _Rule(result_class, paradigm.ending, paradigm.word_class)
            for tail in _listed(tails):
                rules.setdefault(paradigm.head + tail, []).append(rule)
    return rules


def deinflect(word: str) -> list[Guess]:
    """Guesses for a word whose kana are hiragana, the nearest first. The word itself is not among them."""
    if len(word) > _LONGEST_WORD:
        return []
    guesses = []
    for base, word_class in _undo_all_steps(word):
        if base == word:
            continue
        possible = classes_by_shape(base)
        if word_class == _ANY:
            # A closer tells nothing of the class, except that what it follows conjugates.
            guesses += [Guess(base, each) for each in _CONJUGATING if each in possible]
        elif word_class in possible:
            guesses.append(Guess(base, word_class))
    return list(dict.fromkeys(guesses))


def _undo_all_steps(word: str) -> list[Guess]:
    """Breadth first: the list grows while it is walked."""
    pending = [Guess(word, _ANY)]
    polite = _HONORIFIC.match(word)
    if polite:
        pending += [Guess(polite[1] + "ます", _MASU), Guess(polite[1], SURU_NOUN)]
    seen = set(pending)
    for current in pending:
        if len(pending) > _MOST_GUESSES:
            break
        for guess in _undo_one_step(current):
            if guess not in seen:
                seen.add(guess)
                pending.append(guess)
    return pending


def _undo_one_step(current: Guess) -> Iterator[Guess]:
    text, word_class = current
    for cut in range(len(text), -1, -1):
        for rule in _rules().get(text[cut:], ()):
            if word_class in (_ANY, rule.result_class) and (cut or len(rule.ending) > 1):
                yield Guess(text[:cut] + rule.ending, rule.base_class)


def classes_by_shape(word: str) -> set[str]:
    """The classes that a dictionary form could belong to, going by its spelling alone."""
    is_one_kana = len(word) == 1 and "ぁ" <= word <= "ゖ"
    if is_one_kana or not word:
        return set()
    classes = {NOUN, NA_ADJECTIVE, SURU_NOUN}
    if word.endswith("い"):
        classes.add(ADJECTIVE)
    if word[-1] in "くぐすつぬぶむるう":
        classes.add(GODAN)
    if word[-1] == "る" and word[-2:-1] not in _NEVER_BEFORE_ICHIDAN_RU:
        classes.add(ICHIDAN)
    if word.endswith(("する", "ずる")):
        classes.add(SURU)
    if word.endswith(("くる", "来る")):
        classes.add(KURU)
    return classes
