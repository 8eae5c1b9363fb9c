"""From an inflected word back to each dictionary form that could have produced it.

The tables say how words conjugate and what may follow each form; undoing them yields guesses. A guess counts only
once it meets a saved item of the same word class, so it does no harm that most are not words.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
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
MASU = "masu"
COPULA = "copula"
FINAL = "final"
ANY = "any"
CONJUGATING = (GODAN, ICHIDAN, SURU, KURU, ADJECTIVE)

_LONGEST_WORD = 60
_MOST_GUESSES = 400
# お待ちください, お読みになる and ご案内します wrap a stem from both sides.
_HONORIFIC = re.compile("[おご御](.{2,}?)(?:にな[らりるれっ]|する|し[たてま]|いた[しす]|いただ|くださ|下さ)")
_NEVER_BEFORE_ICHIDAN_RU = "あかがさざただなはばまやらわうくぐすずつぬふぶむゆおこごそぞとどのほぼもよろ"


class Guess(NamedTuple):
    """A dictionary form, and the class that it must have to give the inflected word."""

    base: str
    word_class: str


class Rule(NamedTuple):
    """How to undo a suffix: in a word of `result_class`, put `ending` in its place to get one of `base_class`."""

    result_class: str
    ending: str
    base_class: str


class Verb(NamedTuple):
    """The verbs of one ending and class, and what replaces that ending in each of their forms."""

    ending: str
    word_class: str
    forms: dict[str, str]


class Paradigm(NamedTuple):
    """The suffixes that can replace an ending: `head` and any of `tails`, which are grouped by the result's class."""

    ending: str
    word_class: str
    tails: dict[str, str]
    head: str = ""


# What can follow each form or syllable, grouped by the class of the result.
Tails = Mapping[str, dict[str, str]]


class Endings(NamedTuple):
    """A way of speaking: its verbs, what follows their forms, its other endings, and what may close a word."""

    verbs: Sequence[Verb]
    after_verb: Tails
    contractions: Tails
    others: Sequence[Paradigm]
    closers: str


# By the suffix that they undo.
Rules = dict[str, list[Rule]]

_FORM_NAMES = ("negative", "stem", "te", "conditional", "volitional", "imperative", "derived", "short causative")
# What can follow each form, grouped by how the result itself conjugates. A lone "-" is the bare form.
_AFTER_VERB = {
    "negative": {
        ADJECTIVE: "ない",
        ICHIDAN: "ないでいる",
        FINAL: "ず ずに ぬ ねえ ねー なくって ん んかった ねば ないで なきゃ なくちゃ ざる ざるを得ない ないでください へん",
    },
    "stem": {
        MASU: "ます",
        ADJECTIVE: "たい やすい にくい づらい がたい",
        ICHIDAN: "すぎる 過ぎる 始める はじめる 続ける つづける かける かねる",
        GODAN: "なさる 終わる",
        FINAL: "- なさい たまえ ながら つつ そう がち っぱなし に な",
    },
    "te": {
        ICHIDAN: "いる 居る る みる 見る あげる くれる",
        GODAN: "ある おく おる しまう いく 行く く もらう いただく くださる やる いらっしゃる ござる",
        KURU: "くる 来る",
        ADJECTIVE: "ほしい 欲しい",
        FINAL: "- ください 下さい から ん ごらん った って",
    },
    "past": {FINAL: "- ら り", SURU: "りする"},
    "conditional": {FINAL: "-"},
    "volitional": {FINAL: "-", SURU: "とする", GODAN: "と思う"},
    "imperative": {FINAL: "-"},
    "derived": {ICHIDAN: "-"},
    "short causative": {GODAN: "-"},
}
# Spoken contractions replace the て or で of the te-form.
_CONTRACTIONS = {
    "て": {GODAN: "ちゃう ちまう とく とる", FINAL: "ちゃ"},
    "で": {GODAN: "じゃう じまう どく どる", FINAL: "じゃ"},
}
_PAST_OF_TE = {"て": "た", "で": "だ"}
_ADJECTIVE_ENDINGS = {
    ADJECTIVE: "くない くはない くもない",
    GODAN: "くなる がる くある くはある",
    SURU: "くする",
    ICHIDAN: "すぎる 過ぎる さすぎる",
    FINAL: "く くて くって くちゃ かった かったら かったり ければ けりゃ きゃ かろう さ そう さそう げ",
}
_OTHER_ENDINGS = [
    Paradigm("ます", MASU, {FINAL: "ました ません ませんでした ましょう まして ましたら ませ ますれば ますまい"}),
    Paradigm(
        "だ",
        COPULA,
        {
            ADJECTIVE: "ではない じゃない でない",
            GODAN: "である ではある じゃある",
            FINAL: "だった だったら だったり です でした でしたら で なら ならば だろう でしょう",
        },
    ),
    Paradigm("", NOUN, {COPULA: "だ"}),
    Paradigm("", NA_ADJECTIVE, {FINAL: "な に さ そう", GODAN: "になる", ICHIDAN: "すぎる"}),
    Paradigm("", SURU_NOUN, {SURU: "する", GODAN: "いたす なさる"}),
    Paradigm("", ANY, {ICHIDAN: "ことができる ことが出来る", GODAN: "ようになる ことがある"}),
    Paradigm("ある", GODAN, {ADJECTIVE: "ない"}),
    Paradigm("れる", ICHIDAN, {FINAL: "れ"}),
    # わからない is often said わかんない.
    Paradigm("る", GODAN, {ADJECTIVE: "んない", FINAL: "んねえ"}),
    Paradigm("い", ADJECTIVE, _ADJECTIVE_ENDINGS),
    Paradigm("いい", ADJECTIVE, _ADJECTIVE_ENDINGS, head="よ"),
]
# These follow a finished verb or adjective without changing it.
_CLOSERS = (
    "です でした でしょう だろう だ ん の じゃん っけ って かな し が んだ んです のだ のです か な よ ね わ ぞ "
    "と なら から けど ので のに も は まい そう らしい みたい よう べき かもしれない かもしれません "
    "いい いけない いけません ならない なりません だめ"
)
TE_FORM_BY_GODAN_ROW = {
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


def _godan(row: str, te: str) -> Verb:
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
    return Verb(u, GODAN, forms)


def verb_forms(row: str) -> dict[str, str]:
    """A row of a conjugation table, with a cell for each of `_FORM_NAMES`."""
    return dict(zip(_FORM_NAMES, row.split("|"), strict=True))


def _verbs() -> Iterator[Verb]:
    for row, te in TE_FORM_BY_GODAN_ROW.items():
        yield _godan(row, te)
    for go in ("行", "逝", "い", "ゆ"):
        yield Verb(go + "く", GODAN, {"te": go + "って"})
    for ask in ("問", "請", "乞", "と", "こ"):
        yield Verb(ask + "う", GODAN, {"te": ask + "うて"})
    for honorific in ("しゃ", "ださ", "下さ", "なさ", "ござ", "仰"):
        yield Verb(honorific + "る", GODAN, {"stem": honorific + "い"})
    yield Verb("らっしゃる", GODAN, {"te": "らして"})
    yield Verb("る", ICHIDAN, verb_forms("- | - | て | れば りゃ | よう | ろ よ | られる れる させる | さす"))
    yield Verb(
        "する", SURU, verb_forms("し せ | し | して | すれば すりゃ | しよう | しろ せよ | される させる | さす")
    )
    yield Verb("する", SURU, {"derived": "できる 出来る せられる"})
    # 愛する and its kind borrow these from 愛す.
    yield Verb("する", SURU, {"negative": "さ", "volitional": "そう", "derived": "せる", "imperative": "せ"})
    yield Verb("ずる", SURU, verb_forms("じ ぜ | じ | じて | ずれば | じよう | じろ ぜよ | じられる じさせる | じさす"))
    yield Verb(
        "くる", KURU, verb_forms("こ | き | きて | くれば くりゃ | こよう | こい | こられる これる こさせる | こさす")
    )
    yield Verb(
        "来る", KURU, verb_forms("来 | 来 | 来て | 来れば 来りゃ | 来よう | 来い | 来られる 来れる 来させる | 来さす")
    )


def _listed(text: str) -> list[str]:
    return [entry.strip("-") for entry in text.split()]


def _paradigms_of(verb: Verb, endings: Endings) -> Iterator[Paradigm]:
    for form, heads in verb.forms.items():
        for head in _listed(heads):
            yield Paradigm(verb.ending, verb.word_class, endings.after_verb[form], head)
            if form == "te":
                stem = head[:-1]
                te = head[-1]
                yield Paradigm(verb.ending, verb.word_class, endings.contractions[te], stem)
                yield Paradigm(verb.ending, verb.word_class, endings.after_verb["past"], stem + _PAST_OF_TE[te])


def _paradigms(endings: Endings) -> Iterator[Paradigm]:
    for verb in endings.verbs:
        yield from _paradigms_of(verb, endings)
    yield from endings.others


def standard_endings() -> Endings:
    """Standard Japanese and its everyday contractions."""
    return Endings(list(_verbs()), _AFTER_VERB, _CONTRACTIONS, _OTHER_ENDINGS, _CLOSERS)


@cache
def _standard_rules() -> Rules:
    return rules_of(standard_endings())


def rules_of(endings: Endings) -> Rules:
    rules = {closer: [Rule(FINAL, "", ANY)] for closer in _listed(endings.closers)}
    for paradigm in _paradigms(endings):
        for result_class, tails in paradigm.tails.items():
            rule = Rule(result_class, paradigm.ending, paradigm.word_class)
            for tail in _listed(tails):
                rules.setdefault(paradigm.head + tail, []).append(rule)
    return rules


def deinflect(word: str, rules: Rules | None = None) -> list[Guess]:
    """Guesses for a word whose kana are hiragana, the nearest first. The word itself is not among them."""
    if len(word) > _LONGEST_WORD:
        return []
    guesses = []
    for base, word_class in _undo_all_steps(word, rules or _standard_rules()):
        if base == word:
            continue
        possible = classes_by_shape(base)
        if word_class == ANY:
            # A closer tells nothing of the class, except that what it follows conjugates.
            guesses += [Guess(base, each) for each in CONJUGATING if each in possible]
        elif word_class in possible:
            guesses.append(Guess(base, word_class))
    return list(dict.fromkeys(guesses))


def _undo_all_steps(word: str, rules: Rules) -> list[Guess]:
    """Breadth first: the list grows while it is walked."""
    pending = [Guess(word, ANY)]
    polite = _HONORIFIC.match(word)
    if polite:
        pending += [Guess(polite[1] + "ます", MASU), Guess(polite[1], SURU_NOUN)]
    seen = set(pending)
    for current in pending:
        if len(pending) > _MOST_GUESSES:
            break
        # 指さされる is the passive of 指さす, but the short causative 食べさす has none.
        if current.base.endswith("さす") and "さされ" in word:
            continue
        for guess in _undo_one_step(current, rules):
            if guess not in seen:
                seen.add(guess)
                pending.append(guess)
    return pending


def _undo_one_step(current: Guess, rules: Rules) -> Iterator[Guess]:
    text, word_class = current
    for cut in range(len(text), -1, -1):
        for rule in rules.get(text[cut:], ()):
            if word_class in (ANY, rule.result_class) and (cut or len(rule.ending) > 1):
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
    if word.endswith(("する", "ずる", "為る")):
        classes.add(SURU)
    if word.endswith(("くる", "来る", "來る")):
        classes.add(KURU)
    return classes
