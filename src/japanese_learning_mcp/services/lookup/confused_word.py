"""Which word a `confused_with` names. It is asked again at each read, since words are saved and merged later."""

import re

from japanese_learning_mcp.japanese import dictionary, inflection, romaji, variants
from japanese_learning_mcp.japanese.characters import fold_characters
from japanese_learning_mcp.japanese.normalize import (
    bare,
    is_kana,
    kanji_in,
    normalize_expression,
    reading_alternatives,
    share_a_reading,
    spelling_key,
)
from japanese_learning_mcp.store import confused_texts, items, keys
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import Txn

from . import identity, matching

_LABEL = re.compile(r"[(\[【〔〈](.+)[)\]】〕〉]$")
_INFLECTED_END = re.compile("(?<=.)(?:する|[うくぐすつぬぶむるいだ])$")
_VERBS = (inflection.GODAN, inflection.ICHIDAN)
_LONGEST_WORD = 40
_ROMAJI_READINGS = 4


def item_named(txn: Txn, wanted_seq: int | None, text: str) -> Item | None:
    """The one saved item that `text` is, in any form or spelling. That may be the wanted item itself."""
    wanted = items.load(txn, wanted_seq) if wanted_seq else None
    named = identity.candidates(txn, text, wanted.item_type if wanted else None)
    named = [item for item in named if may_be_meant(item, text, wanted)]
    if wanted and wanted.seq in [item.seq for item in named]:
        return wanted
    if wanted and wanted.is_kana and not named:
        # ア sounds like あ, and is still another kana.
        return None
    if not named:
        forms = matching.by_form(txn, text)
        if wanted and _is_itself(txn, wanted, text, forms):
            return wanted
        named = [item for item in items.load_many(txn, forms) if not _is_another_word(txn, item, text)]
    return named[0] if len(named) == 1 else None


def may_be_meant(item: Item, text: str, wanted: Item | None) -> bool:
    """A bare で is the particle and not the kana, unless a kana was wanted."""
    is_bare = not identity.is_id(text) and not identity.split(text).item_type
    return not (item.is_kana and is_bare) or (wanted is not None and wanted.is_kana)


def openings_of(txn: Txn, item: Item) -> set[str]:
    """How the key of a text that names this item can begin."""
    words: set[str] = set()
    for member in items.members(txn, item.seq):
        words.update(reading_alternatives(member.reading))
        words.update(member.names)
        for spelling in keys.spellings_of(member):
            words.add(spelling)
            words.update(variants.variant_outlines(spelling))
    return {_INFLECTED_END.sub("", confused_texts.key_of(word)) for word in words}


def _is_itself(txn: Txn, wanted: Item, text: str, forms: list[int]) -> bool:
    item_type, _, _ = identity.split(text)
    if item_type or len(text) > _LONGEST_WORD:
        return False
    is_alike = wanted.seq in forms or _is_written_otherwise(txn, wanted, text)
    return is_alike and not _is_another_word(txn, wanted, text)


def _is_written_otherwise(txn: Txn, item: Item, text: str) -> bool:
    """Whether `text` is the item or a form of it in kana, in romaji or in Chinese characters."""
    word = spelling_key(text)
    if not variants.kanji_agree(word, item.expression):
        return False
    sounds = romaji.kana_readings(text)[:_ROMAJI_READINGS]
    if item.seq in keys.find(txn, keys.SPELLING, [word, word + "する", *sounds], or_kind=keys.READING):
        return True
    if any(item.seq in matching.by_inflection(txn, sound) for sound in sounds):
        return True
    spellings = {fold_characters(spelling_key(spelling)) for spelling in keys.spellings_of(item)}
    for base in _bases(word):
        # Folding also joins 制作 with 製作, but those are both Japanese words.
        if fold_characters(base) in spellings and dictionary.available() and not dictionary.is_dictionary_form(base):
            return True
    return False


def _is_another_word(txn: Txn, item: Item, text: str) -> bool:
    """Whether a text that looks like a form of the item is a word in its own right."""
    if spelling_key(text) == spelling_key(item.expression):
        return _has_another_label(item, text)
    word = bare(text)
    filed_under = dictionary.standard_spellings(bare(item.expression))
    # はし could be 橋 or 箸, and the tutor said that this one is not it.
    if is_kana(bare(item.expression)) and kanji_in(word) and len(filed_under) > 1:
        return True
    if _conjugates(item) and item.seq in matching.by_inflection(txn, word):
        return any(_is_derived_verb(txn, item, base, filed_under) for base in _bases(spelling_key(word)))
    if not dictionary.is_dictionary_form(word) or share_a_reading(word, item.reading):
        return False
    # 風邪 sounds like 風 and holds its kanji.
    return filed_under.isdisjoint(dictionary.standard_spellings(word)) or _are_both_standard(
        word, bare(item.expression)
    )


def _are_both_standard(first: str, second: str) -> bool:
    """Whether they are two spellings with kanji, each of which the dictionary files under itself."""
    return first != second and all(
        kanji_in(word) and word in dictionary.standard_spellings(word) for word in (first, second)
    )


def _conjugates(item: Item) -> bool:
    classes = dictionary.word_classes(bare(item.expression))
    return not classes.isdisjoint(inflection.CONJUGATING)


def _is_derived_verb(txn: Txn, item: Item, base: str, filed_under: set[str]) -> bool:
    """開ける is shaped like the potential of 開く, as 書ける is of 書く, but the dictionary also has it as a verb apart."""
    if not dictionary.conjugates_as(base, set(_VERBS)):
        return False
    spellings = dictionary.standard_spellings(base)
    # The dictionary also files the literary 付く under 付ける.
    is_apart = spellings.isdisjoint(filed_under) or _are_both_standard(base, bare(item.expression))
    return is_apart and item.seq in matching.by_inflection(txn, base)


def _has_another_label(item: Item, text: str) -> bool:
    """〜そうだ（様態） is not 〜そうだ（伝聞）, nor 空[から] 空[そら]. A label that is the item's reading says nothing."""
    label = _LABEL.search(normalize_expression(text))
    if label is None or share_a_reading(label[1], item.reading):
        return False
    if is_kana(label[1]):
        return label[1] != "する" and item.reading is not None
    return item.item_type == "grammar" or _LABEL.search(normalize_expression(item.expression)) is not None


def _bases(word: str) -> list[str]:
    """The word, and each dictionary form that it could be an inflection of."""
    return list(dict.fromkeys([word, *(guess.base for guess in inflection.deinflect(word))]))
