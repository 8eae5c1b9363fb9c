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
_CLASS_BY_CONJUGATION = {
    "五段": inflection.GODAN,
    "上一段": inflection.ICHIDAN,
    "下一段": inflection.ICHIDAN,
    "サ行変格": inflection.SURU,
    "カ行変格": inflection.KURU,
    "形容詞": inflection.ADJECTIVE,
}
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


class Token(NamedTuple):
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


def available() -> bool:
    return _dictionary() is not None


def _tokens(
    text: str, offset: int = 0, mode: str = "C", seen: dict[tuple[int, str], Token] | None = None
) -> list[Token]:
    """`seen` spares asking the dictionary about the same word twice."""
    if not hasattr(_per_thread, mode):
        setattr(_per_thread, mode, _dictionary().tokenizer(mode=mode))
    seen, tokens = {} if seen is None else seen, []
    for m in getattr(_per_thread, mode).tokenize(text):
        if surface := m.surface():
            if (key := (m.word_id(), surface)) not in seen:
                forms = m.dictionary_form(), m.normalized_form(), to_hiragana(m.reading_form())
                seen[key] = Token(0, surface, *forms, PartOfSpeech(*m.part_of_speech()), not m.is_oov())
            tokens.append(Token(offset + m.begin(), *seen[key][1:]))
    return tokens


def tokenize(text: str) -> Iterator[Token]:
    """The words of a text of any length, or none without the dictionary."""
    start = 0
    seen: dict[tuple[int, str], Token] = {}
    while start < len(text) and available():
        tokens = _tokens(text[start : start + _WINDOW], start, seen=seen)
        if start + _WINDOW < len(text):
            # The window may have cut a word, so its end is read again as the start of the next one.
            stops = [index + 1 for index, token in enumerate(tokens) if token.surface in "。、\n"]
            tokens = tokens[: stops[-1] if stops else max(1, len(tokens) - _UNSURE_TAIL)]
        yield from tokens
        start = tokens[-1].end if tokens else start + _WINDOW


def parts_of(compound: Token) -> list[Token]:
    return _tokens(compound.surface, compound.start, "A")


class _Entry(NamedTuple):
    base: str
    standard: str
    reading: str
    part_of_speech: PartOfSpeech
    has_synonyms: bool


@lru_cache(maxsize=4096)
def _entries(word: str) -> tuple[_Entry, ...]:
    found = _dictionary().lookup(word) if available() and 0 < len(word) <= _WINDOW else ()
    return tuple(
        _Entry(
            m.dictionary_form(),
            m.normalized_form(),
            to_hiragana(m.reading_form()),
            PartOfSpeech(*m.part_of_speech()),
            bool(m.synonym_group_ids()),
        )
        for m in found
    )


def _headwords(word: str) -> list[_Entry]:
    return [entry for entry in _entries(word) if fold(entry.base) == fold(word)]


@lru_cache(maxsize=1024)
def _words_of(phrase: str) -> list[Token]:
    return _tokens(phrase[:_WINDOW]) if available() else []


def is_dictionary_form(text: str) -> bool:
    return bool(_headwords(text))


def is_mostly_a_name(word: str) -> bool:
    """Nearly every loanword is also someone's name, but the everyday ones have synonyms listed."""
    entries = _entries(word)
    return any(entry.part_of_speech[2] == "人名" for entry in entries) and not any(
        entry.has_synonyms for entry in entries
    )


def standard_spellings(word: str) -> set[str]:
    """How the dictionary would spell `word`. It joins more than learners should: 遭う comes back as 会う."""
    if entries := _headwords(word):
        return {entry.standard for entry in entries}
    tokens = _words_of(word)
    if not tokens or tokens[-1].surface != tokens[-1].base:
        return set()
    return {"".join(token.standard if token.surface == token.base else token.surface for token in tokens)}


def likely_readings(word: str) -> set[str]:
    """Guesses, good for finding candidates and never for storing."""
    if is_kana(word) or not available():
        return {to_hiragana(word)}
    return {entry.reading for entry in _entries(word)} or {"".join(token.reading for token in _words_of(word))}


def word_classes(word: str) -> set[str]:
    """How a dictionary form conjugates: a phrase as its last word does, an unknown word as it looks."""
    listed = _listed_classes(word) or {
        found for last in _words_of(word)[-1:] for found in _listed_classes(last.surface)
    }
    return listed or inflection.classes_by_shape(to_hiragana(word))


def conjugates_as(guess: str, classes: set[str]) -> bool:
    """Whether a guessed dictionary form is a real word, or an idiom that ends in one, of one of these classes."""
    return not _listed_classes(re.sub(f"^[{KANJI}]+を|^.+[てで](?=くる$|いく$)", "", guess)).isdisjoint(classes)


def _listed_classes(word: str) -> set[str]:
    return {found for entry in _headwords(word) for found in _classes(entry)}


def _classes(entry: _Entry) -> Iterator[str]:
    kind, _, use, _, conjugation, _ = entry.part_of_speech
    if word_class := _CLASS_BY_CONJUGATION.get(conjugation.split("-")[0]):
        yield word_class
    elif conjugation in ("助動詞-ナイ", "助動詞-タイ"):
        yield inflection.ADJECTIVE
    elif kind in ("名詞", "代名詞", "形状詞", "副詞", "接尾辞"):
        yield inflection.NOUN
        if kind == "形状詞" or "形状詞" in use:
            yield inflection.NA_ADJECTIVE
        if kind != "代名詞":
            yield inflection.SURU_NOUN
