"""What the Sudachi dictionary knows about words. It loads on first use, and may be absent."""

import logging
import re
import threading
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from . import inflection
from .normalize import KANJI, fold, is_kana, to_hiragana

MISSING = (
    "The Sudachi dictionary is not installed on this computer, so some variant spellings are missed, "
    "inflections are matched by their shape alone, and unsaved words in a text cannot be listed."
)

# Sudachi refuses long input, and one character can grow to 33 bytes as it normalises.
_WINDOW = 1_000
_UNSURE_TAIL = 8
_MOST_WORDS_REMEMBERED = 20_000
# Sudachi's split modes.
_SHORTEST_WORDS = "A"
_LONGEST_WORDS = "C"
_CLASS_BY_CONJUGATION = {
    "五段": inflection.GODAN,
    "上一段": inflection.ICHIDAN,
    "下一段": inflection.ICHIDAN,
    "サ行変格": inflection.SURU,
    "カ行変格": inflection.KURU,
    "形容詞": inflection.ADJECTIVE,
}
_CONJUGATED_AS_ADJECTIVES = ("助動詞-ナイ", "助動詞-タイ")
_USED_AS_NOUNS = ("名詞", "代名詞", "形状詞", "副詞", "接尾辞")
_BEFORE_AN_IDIOMS_VERB = re.compile(f"^[{KANJI}]+を|^.+[てで](?=くる$|いく$)")
_loading = threading.Lock()
_per_thread = threading.local()


class PartOfSpeech(NamedTuple):
    """Sudachi's six fields, such as 動詞, 一般, *, *, 五段-カ行, 連用形-イ音便. One that does not apply is `*`."""

    kind: str
    subkind: str
    detail: str
    finer_detail: str
    conjugation: str
    form: str

    @property
    def inflects(self) -> bool:
        return self.conjugation != "*"

    @property
    def is_noun(self) -> bool:
        return self.kind == "名詞"

    @property
    def is_common_noun(self) -> bool:
        return self.kind == "名詞" and self.subkind == "普通名詞"

    @property
    def is_proper_noun(self) -> bool:
        return self.subkind == "固有名詞"

    @property
    def is_personal_name(self) -> bool:
        return self.detail == "人名"

    @property
    def is_pronoun(self) -> bool:
        return self.kind == "代名詞"

    @property
    def is_numeral(self) -> bool:
        return self.subkind == "数詞"

    @property
    def is_affix(self) -> bool:
        return self.kind in ("接頭辞", "接尾辞")

    @property
    def may_be_adverb(self) -> bool:
        """A noun such as 今 or 毎日, which needs no particle."""
        return self.detail == "副詞可能"

    @property
    def may_be_counter(self) -> bool:
        return "助数詞" in self.detail

    @property
    def is_verb(self) -> bool:
        return self.kind == "動詞"

    @property
    def is_godan(self) -> bool:
        return self.conjugation.startswith("五段")

    @property
    def is_i_adjective(self) -> bool:
        return self.kind == "形容詞"

    @property
    def may_be_na_adjective(self) -> bool:
        """静か always is one, and the noun 健康 can be."""
        return self.kind == "形状詞" or "形状詞" in self.detail

    @property
    def is_auxiliary(self) -> bool:
        """An ending such as ます, た or ない."""
        return self.kind == "助動詞"

    @property
    def is_conjunctive_particle(self) -> bool:
        """One that links clauses, such as て or ば."""
        return self.subkind == "接続助詞"

    @property
    def is_adverbial_particle(self) -> bool:
        return self.subkind == "副助詞"

    @property
    def may_be_dependent(self) -> bool:
        """A word of its own that can also serve the one before it, as しまう does."""
        return self.subkind == "非自立可能"


class Token(NamedTuple):
    """A word in a text. The `surface` わかっ has the `base` わかる, whose `standard` spelling is 分かる."""

    start: int
    surface: str
    base: str
    standard: str
    reading: str
    part_of_speech: PartOfSpeech
    known: bool

    @property
    def end(self) -> int:
        return self.start + len(self.surface)

    @property
    def is_inflected(self) -> bool:
        """Whether the text has it in anything but its dictionary form."""
        return self.surface != self.base

    def at(self, start: int) -> "Token":
        """The same word in another place. `_replace` is slower, and this runs for each word of a passage."""
        return Token(start, self.surface, self.base, self.standard, self.reading, self.part_of_speech, self.known)


@cache
def _load() -> Any:
    try:
        import sudachipy

        return sudachipy.Dictionary(dict="core")
    except Exception as error:  # A broken native library or data file raises whatever it likes.
        logging.getLogger(__name__).warning("Running without Sudachi: %s", error)
        return None


def _dictionary() -> Any:
    with _loading:
        return _load()


def release() -> None:
    """For a command that is done with it: about 100 MB of its file count as the process's memory. Any use loads it again."""
    with _loading:
        vars(_per_thread).clear()
        _load.cache_clear()


def is_loaded() -> bool:
    """Whether the first use, which may wait for a slow disk, is over."""
    return _load.cache_info().currsize > 0


def available() -> bool:
    """Whether Sudachi works here. Asking loads it."""
    return _dictionary() is not None


class _Reader:
    """Splits text into tokens, and asks the dictionary about each word only once."""

    def __init__(self, mode: str) -> None:
        self._tokenizer = _dictionary().tokenizer(mode=mode)
        self._seen: dict[tuple[int, str], Token] = {}

    def tokens(self, text: str, offset: int = 0) -> list[Token]:
        if len(self._seen) > _MOST_WORDS_REMEMBERED:
            self._seen.clear()
        tokens = []
        for morpheme in self._tokenizer.tokenize(text):
            surface = morpheme.surface()
            if not surface:
                continue
            key = (morpheme.word_id(), surface)
            word = self._seen.get(key)
            # A number is in no dictionary, and has one id whether its 一 is read いち or ひと.
            if word is None or not word.known:
                word = self._seen[key] = _token_of(morpheme)
            tokens.append(word.at(offset + morpheme.begin()))
        return tokens


def _reader(mode: str) -> _Reader:
    if not hasattr(_per_thread, mode):
        setattr(_per_thread, mode, _Reader(mode))
    reader: _Reader = getattr(_per_thread, mode)
    return reader


def _token_of(morpheme: Any) -> Token:
    return Token(
        start=0,
        surface=morpheme.surface(),
        base=morpheme.dictionary_form(),
        standard=morpheme.normalized_form(),
        reading=to_hiragana(morpheme.reading_form()),
        part_of_speech=PartOfSpeech(*morpheme.part_of_speech()),
        known=not morpheme.is_oov(),
    )


def tokenize(text: str) -> Iterator[Token]:
    """The words of a text of any length, or none without the dictionary."""
    if not text or not available():
        return
    reader = _reader(_LONGEST_WORDS)
    start = 0
    while start < len(text):
        tokens = reader.tokens(text[start : start + _WINDOW], start)
        if start + _WINDOW < len(text):
            tokens = _without_unsure_tail(tokens)
        yield from tokens
        start = tokens[-1].end if tokens else start + _WINDOW


def _without_unsure_tail(tokens: list[Token]) -> list[Token]:
    """The window may have cut a word, so its end is read again as the start of the next one."""
    for index in reversed(range(len(tokens))):
        if tokens[index].surface in "。、\n":
            return tokens[: index + 1]
    return tokens[: max(1, len(tokens) - _UNSURE_TAIL)]


def parts_of(compound: Token) -> list[Token]:
    """The shortest words that a token is made of, each with its place in the text."""
    return _reader(_SHORTEST_WORDS).tokens(compound.surface, compound.start)


class Entry(NamedTuple):
    """One of the words that the dictionary lists under a spelling."""

    base: str
    standard: str
    reading: str
    part_of_speech: PartOfSpeech
    has_synonyms: bool


@lru_cache(maxsize=4096)
def _entries(word: str) -> tuple[Entry, ...]:
    if not available() or not 0 < len(word) <= _WINDOW:
        return ()
    return tuple(map(_entry_of, _dictionary().lookup(word)))


def _entry_of(morpheme: Any) -> Entry:
    return Entry(
        base=morpheme.dictionary_form(),
        standard=morpheme.normalized_form(),
        reading=to_hiragana(morpheme.reading_form()),
        part_of_speech=PartOfSpeech(*morpheme.part_of_speech()),
        has_synonyms=bool(morpheme.synonym_group_ids()),
    )


def _headwords(word: str) -> list[Entry]:
    return [entry for entry in _entries(word) if fold(entry.base) == fold(word)]


@lru_cache(maxsize=1024)
def _words_of(phrase: str) -> list[Token]:
    if not available():
        return []
    return _reader(_LONGEST_WORDS).tokens(phrase[:_WINDOW])


def is_dictionary_form(text: str) -> bool:
    return bool(_headwords(text))


def may_be_a_name(word: str) -> bool:
    """Whether some person is called so."""
    return any(entry.part_of_speech.is_personal_name for entry in _entries(word))


def is_mostly_a_name(word: str) -> bool:
    """Nearly every loanword is also someone's name, but the everyday ones have synonyms listed."""
    return may_be_a_name(word) and not any(entry.has_synonyms for entry in _entries(word))


def standard_spellings(word: str) -> set[str]:
    """How the dictionary would spell `word`. It joins more than learners should: 遭う comes back as 会う."""
    entries = _headwords(word)
    if entries:
        return {entry.standard for entry in entries}
    tokens = _words_of(word)
    if not tokens or tokens[-1].is_inflected:
        return set()
    spelling = ""
    for token in tokens:
        spelling += token.surface if token.is_inflected else token.standard
    return {spelling}


def entries_of(spelling: str) -> list[Entry]:
    """All that is listed under exactly this spelling, in the dictionary's order but with names last."""
    return sorted(_entries(spelling), key=lambda entry: entry.part_of_speech.is_proper_noun)


def likely_readings(word: str) -> set[str]:
    """Guesses, good for finding candidates and never for storing."""
    if is_kana(word) or not available():
        return {to_hiragana(word)}
    entries = _entries(word)
    if entries:
        return {entry.reading for entry in entries}
    return {"".join(token.reading for token in _words_of(word))}


def word_classes(word: str) -> set[str]:
    """How a dictionary form conjugates: a phrase as its last word does, an unknown word as it looks."""
    listed = _listed_classes(word)
    if not listed and _words_of(word):
        listed = _listed_classes(_words_of(word)[-1].surface)
    return listed or inflection.classes_by_shape(to_hiragana(word))


def conjugates_as(guess: str, classes: set[str]) -> bool:
    """Whether a guessed dictionary form is a real word, or an idiom that ends in one, of one of these classes."""
    last_word = _BEFORE_AN_IDIOMS_VERB.sub("", guess)
    return not _listed_classes(last_word).isdisjoint(classes)


def _listed_classes(word: str) -> set[str]:
    classes: set[str] = set()
    for entry in _headwords(word):
        classes.update(classes_of(entry.part_of_speech))
    return classes


def classes_of(part_of_speech: PartOfSpeech) -> Iterator[str]:
    """The classes of `inflection` that such a word has."""
    family = part_of_speech.conjugation.split("-")[0]
    if family in _CLASS_BY_CONJUGATION:
        yield _CLASS_BY_CONJUGATION[family]
    elif part_of_speech.conjugation in _CONJUGATED_AS_ADJECTIVES:
        yield inflection.ADJECTIVE
    elif part_of_speech.kind in _USED_AS_NOUNS:
        yield inflection.NOUN
        if part_of_speech.may_be_na_adjective:
            yield inflection.NA_ADJECTIVE
        if not part_of_speech.is_pronoun:
            yield inflection.SURU_NOUN
