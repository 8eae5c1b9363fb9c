"""The endings of rough, dialect and literary speech, which join those of `inflection` for a search.

These tables hold what changes a word's own ending, and the commonest auxiliaries, so that those need no dictionary.
"""

from collections.abc import Iterator
from functools import cache

from . import inflection
from .inflection import (
    ADJECTIVE,
    ANY,
    COPULA,
    FINAL,
    GODAN,
    ICHIDAN,
    KURU,
    MASU,
    NA_ADJECTIVE,
    SURU,
    SURU_NOUN,
    Endings,
    Paradigm,
    Rules,
    Tails,
    Verb,
    verb_forms,
)

_AFTER_VERB = {
    "negative": {
        ICHIDAN: "ずにいる んでいる ざるを得る ざるをえる ざる得る",
        GODAN: "ずにおく ずにすむ ずに済む んとく んどく",
        SURU: "んとする むとする",
        ADJECTIVE: "んくない",
        FINAL: "んで んばかり んがため んかったら んくて へんかった へんかったら ひん ひんかった にゃ なあかん なんだ "
        "ずして ずとも ずんば ざれば ざらん まい",
    },
    "stem": {
        GODAN: "やがる なはる まくる たまう 給う もうす 申す いたす 致す になる くださる 下さる いただく 頂く あそばす",
        ICHIDAN: "得る",
        SURU: "はする やする もする さえする",
        ADJECTIVE: "っこない",
        FINAL: "なんし んさい なされ なすった なすって たもう 候",
    },
    "te": {
        GODAN: "やがる はる たまる まう まいる 参る つかわす",
        ICHIDAN: "みせる おくれる さしあげる",
        FINAL: "へん へんかった ちょうだい たも こそ ばかり ばっか",
    },
    "past": {GODAN: "る", ICHIDAN: "げる"},
    "conditional": {FINAL: "あ"},
}
_CONTRACTIONS = {"て": {GODAN: "ちょる ちょく", FINAL: "とん"}, "で": {GODAN: "じょる じょく", FINAL: "どん"}}
_CLOSERS = (
    "ぜ ねん やん やろ やで やな じゃろ だろ でしょ わい ぞい かい っす っしょ だべ さかい ってば かしら かも けれど "
    "けれども もんか ものか べし べく べからず べからざる まじき なかれ あかん いかん ならん ならぬ"
)
_OTHER_ENDINGS = [
    Paradigm("ます", MASU, {FINAL: "ませんかった ませぬ まへん まする まっせ まっか まっしゃろ ましょ まっす ませう"}),
    Paradigm(
        "だ",
        COPULA,
        {
            ADJECTIVE: "やない",
            GODAN: "でござる",
            FINAL: "やな やね やで やねん やった やったら やろう じゃった じゃろう っす どす でんな でっせ ざます でせう",
        },
    ),
    Paradigm("い", ADJECTIVE, {ADJECTIVE: "かない", FINAL: "けれ からず からぬ からん かりけり かれ 気 っ"}),
    Paradigm("", SURU_NOUN, {GODAN: "致す くださる 下さる いただく 頂く"}),
    Paradigm("しい", ADJECTIVE, {FINAL: "しき"}),
    Paradigm("いい", ADJECTIVE, {FINAL: "ええ"}),
    Paradigm("する", SURU, {FINAL: "すべき すべし すべく すべからず すまい せえへん しいひん"}),
    Paradigm("くる", KURU, {FINAL: "けえへん こおへん きいひん きやへん"}),
    Paradigm("来る", KURU, {FINAL: "来えへん 来おへん 来いひん 来やへん"}),
]

# These also end a great many nouns, so they count only in a text whose kanji shows the word: 焼き and not やき.
_AFTER_KANJI_VERB = {
    "negative": {ICHIDAN: "しめる", GODAN: "はる", FINAL: "ざり ざれ"},
    "old te": {FINAL: "-"},
    "stem": {
        GODAN: "くさる よる おる はる",
        ICHIDAN: "える",
        FINAL: "うる やす たげ つ ぬ ぬる ぬれ けり ける けれ けむ たる たり たれ たし そうろう",
    },
}
_KANJI_CONTRACTIONS = {"て": {FINAL: "とう ちゅう"}, "で": {FINAL: "どう じゅう"}}
_KANJI_CLOSERS = "さ や で のう だい べ けん とも まじ"
_OTHER_KANJI_ENDINGS = [
    Paradigm("だ", COPULA, {FINAL: "や じゃ なり"}),
    Paradigm("", NA_ADJECTIVE, {FINAL: "なる なれ ならず ならぬ たる"}),
    Paradigm("い", ADJECTIVE, {FINAL: "き し かり かる くば え"}),
    Paradigm("しい", ADJECTIVE, {FINAL: "し"}),
    Paradigm("する", SURU, {FINAL: "せり せし せい せば しうる"}),
    Paradigm("る", ICHIDAN, {FINAL: "い"}),
    Paradigm("う", GODAN, {FINAL: "ふ"}),
]

_AFTER_LONG_ADVERB = {ADJECTIVE: "ない", GODAN: "なる ござる", SURU: "する", FINAL: "- て おます"}
# Each row is a consonant with a, i, u, e and o.
_ROWS = (
    *inflection.TE_FORM_BY_GODAN_ROW,
    "あいうえお",
    "ざじずぜぞ",
    "だぢづでど",
    "はひふへほ",
    "ぱぴぷぺぽ",
    "やいゆえよ",
)
_FURTHER_FUSIONS = {"ちゃい": "ちぇえ", "しゃい": "しぇえ", "つい": "ちぇえ", "わい": "うぇえ", "よい": "いぇえ"}


def _verbs() -> Iterator[Verb]:
    yield Verb("為る", SURU, verb_forms("為 | 為 | 為て | 為れば 為りゃ | 為よう | 為ろ 為よ | 為れる 為られる | 為す"))
    yield Verb("為る", SURU, {"derived": "為せる 為させる"})
    yield Verb("來る", KURU, verb_forms("來 | 來 | 來て | 來れば 來りゃ | 來よう | 來い | 來られる 來させる | 來さす"))
    yield Verb("ずる", SURU, {"conditional": "ずりゃ", "derived": "ぜられる ぜさせる", "short causative": "ぜさす"})
    yield Verb("往く", GODAN, {"te": "往って"})
    for honorific in ("仰有", "座"):
        yield Verb(honorific + "る", GODAN, {"stem": honorific + "い"})
    # In the west, and in old prose, 買って is 買うて and もらって もろうて or もろて.
    yield Verb("う", GODAN, {"te": "うて"})
    yield Verb("いう", GODAN, {"te": "ゆうて ゆって"})
    yield Verb("らう", GODAN, {"te": "ろて"})
    yield Verb("まう", GODAN, {"te": "もて"})
    for a, _, _, _, o in map(tuple, _ROWS):
        yield Verb(a + "う", GODAN, {"te": o + "うて"})


def _verbs_in_old_spelling() -> Iterator[Verb]:
    """思はず, 言つた, 行かう and 書きて."""
    yield Verb("う", GODAN, verb_forms("は | ひ | ひて | へば | はう | へ | へる はれる はせる | はす"))
    for ending in "うつる":
        yield Verb(ending, GODAN, {"te": "つて"})
    for a, i, u, _, _ in map(tuple, inflection.TE_FORM_BY_GODAN_ROW):
        yield Verb(u, GODAN, {"volitional": a + "う", "old te": i + "て"})


def _fused_vowels() -> Iterator[Paradigm]:
    """たけえ, すげえ and さみい. The vowels also fuse in ない, たい and なさい, so the class is left open."""
    for a, i, u, e, o in map(tuple, _ROWS):
        for kana in (a, u, o):
            yield Paradigm(kana + "い", ANY, {FINAL: e + "え"})
        yield Paradigm(u + "い", ANY, {FINAL: i + "い"})
    for ending, fused in _FURTHER_FUSIONS.items():
        yield Paradigm(ending, ANY, {FINAL: fused})


def _long_adverbs() -> Iterator[Paradigm]:
    """早く as 早う or はよう, and よろしく as よろしゅう."""
    yield Paradigm("い", ADJECTIVE, _AFTER_LONG_ADVERB, head="う")
    for a, i, _, _, o in map(tuple, _ROWS):
        yield Paradigm(a + "い", ADJECTIVE, _AFTER_LONG_ADVERB, head=o + "う")
        yield Paradigm(i + "い", ADJECTIVE, _AFTER_LONG_ADVERB, head=i + "ゅう")


def _joined(first: Tails, second: Tails) -> Tails:
    joined = {form: dict(tails) for form, tails in first.items()}
    for form, tails_by_class in second.items():
        for word_class, tails in tails_by_class.items():
            known = joined.setdefault(form, {})
            known[word_class] = f"{known.get(word_class, '')} {tails}"
    return joined


def _together(first: Endings, second: Endings) -> Endings:
    return Endings(
        verbs=[*first.verbs, *second.verbs],
        after_verb=_joined(first.after_verb, second.after_verb),
        contractions=_joined(first.contractions, second.contractions),
        others=[*first.others, *second.others],
        closers=f"{first.closers} {second.closers}",
    )


@cache
def rules(*, has_kanji: bool) -> Rules:
    """The standard rules and these, which may follow one another in any order."""
    others = [*_OTHER_ENDINGS, *_fused_vowels(), *_long_adverbs()]
    loose = Endings(list(_verbs()), _AFTER_VERB, _CONTRACTIONS, others, _CLOSERS)
    endings = _together(inflection.standard_endings(), loose)
    if has_kanji:
        old_verbs = list(_verbs_in_old_spelling())
        ambiguous = Endings(old_verbs, _AFTER_KANJI_VERB, _KANJI_CONTRACTIONS, _OTHER_KANJI_ENDINGS, _KANJI_CLOSERS)
        endings = _together(endings, ambiguous)
    # ないで takes whatever a te-form takes: 待たないでおく, 待たないどく.
    negative_te = [
        Paradigm("ない", ADJECTIVE, endings.after_verb["te"], head="ないで"),
        Paradigm("ない", ADJECTIVE, endings.contractions["で"], head="ない"),
    ]
    return inflection.rules_of(endings._replace(others=[*endings.others, *negative_te]))
