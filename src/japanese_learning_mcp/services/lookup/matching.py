"""Which saved items a piece of Japanese could be. Matching only ever suggests; `identity` decides."""

from collections.abc import Collection, Iterable

from japanese_learning_mcp.japanese import dictionary, grammar, inflection, romaji, variants
from japanese_learning_mcp.japanese.characters import fold_characters
from japanese_learning_mcp.japanese.normalize import bare, fold, has_japanese, is_kana, readings_conflict, spelling_key
from japanese_learning_mcp.store import items, keys
from japanese_learning_mcp.store.rows import Headword, Item
from japanese_learning_mcp.store.tables import HEADWORDS
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

_LONGEST_VARIANT = 40
_MOST_CANDIDATES = 300


def by_spelling(txn: Txn, text: str) -> list[int]:
    return keys.find(txn, keys.SPELLING, [spelling_key(text)])


def by_reading(txn: Txn, text: str) -> list[int]:
    return keys.find(txn, keys.READING, [spelling_key(text)])


def by_characters(txn: Txn, text: str) -> list[int]:
    """Items spelled like `text` in simplified, old or Japanese characters."""
    return keys.find(txn, keys.CHARACTERS, [fold_characters(spelling_key(text))])


def by_form(txn: Txn, text: str) -> list[int]:
    """Items of which `text` is a variant spelling, an inflection, or both."""
    return list(dict.fromkeys([*by_variant(txn, text), *by_inflection(txn, text)]))


def by_variant(txn: Txn, text: str, reading: str | None = None) -> list[int]:
    """Items of which `text` is another spelling, as わかる is of 分かる."""
    word = bare(text)
    if len(word) > _LONGEST_VARIANT or not has_japanese(word):
        return []
    seqs = keys.find(txn, keys.OUTLINE, variants.variant_outlines(word), or_kind=keys.READING)
    if not seqs:
        return []
    candidates = txn.select(
        HEADWORDS, f"WHERE seq {IN_LIST} AND item_type NOT IN ('kanji', 'kana')", (as_json(seqs[:_MOST_CANDIDATES]),)
    )
    return [item.seq for item in candidates if is_variant(word, reading, item)]


def is_variant(text: str, reading: str | None, item: Headword) -> bool:
    """Whether `text` is another spelling of this item."""
    word = bare(text)
    return any(variants.are_variants(word, reading, spelling, item.reading) for spelling in keys.spellings_of(item))


def by_inflection(txn: Txn, text: str) -> list[int]:
    """Items of which `text` is an inflected form, in any spelling."""
    word = spelling_key(text)
    if not has_japanese(word):
        return []
    plain = keys.find(txn, keys.SPELLING, grammar.plain_forms(word))
    found = [seq for seq in plain if txn.get(HEADWORDS, seq).item_type in ("grammar", "phrase")]
    found += _by_guesses(txn, inflection.deinflect(word))
    return list(dict.fromkeys(found))


def by_loose_form(txn: Txn, text: str) -> list[int]:
    """Items of which `text` may be a rough, drawn-out, dialect or literary form, the likeliest first.

    Only search asks. 書きて is classical Japanese, but in an answer it is a slip, and not the item itself.
    """
    if not has_japanese(text) or by_spelling(txn, text) or keys.find(txn, keys.READING, [fold(text)]):
        return []
    # Its tables take 12 ms to compile, which no start should wait for.
    from japanese_learning_mcp.japanese import loose_forms

    return list(dict.fromkeys(_by_guesses(txn, loose_forms.guesses(text))))


def _by_guesses(txn: Txn, guesses: Iterable[inflection.Guess]) -> list[int]:
    classes_by_base: dict[str, set[str]] = {}
    for base, word_class in guesses:
        classes_by_base.setdefault(base, set()).add(word_class)
    found = []
    for base, classes in classes_by_base.items():
        candidates = keys.find(txn, keys.READING if is_kana(base) else keys.SPELLING, [base])
        if dictionary.conjugates_as(base, classes):
            candidates += by_variant(txn, base)
        found += [seq for seq in candidates if _conjugates_as(txn, seq, classes)]
    return found


def named_by(txn: Txn, text: str) -> list[int]:
    """The items that `text` most directly names: by spelling, else by sound, else in another form."""
    return by_spelling(txn, text) or by_reading(txn, text) or _in_another_form(txn, text)


def rivals_named_by(txn: Txn, text: str, wanted: Item) -> list[int]:
    """Like `named_by`, for an answer. It is never a kana, and its sound names a kanji only if a kanji was wanted."""
    spelled = [seq for seq in by_spelling(txn, text) if not txn.get(HEADWORDS, seq).is_kana]
    if spelled:
        return spelled
    sounded = []
    for seq in by_reading(txn, text):
        item = txn.get(HEADWORDS, seq)
        if not item.is_character or (item.is_kanji and wanted.is_kanji):
            sounded.append(seq)
    return sounded or [seq for seq in _in_another_form(txn, text) if not txn.get(HEADWORDS, seq).is_kana]


def _in_another_form(txn: Txn, text: str) -> list[int]:
    found = _nearest(txn, by_form(txn, text))
    if found or not dictionary.available() or dictionary.is_dictionary_form(bare(text)):
        return found
    return by_characters(txn, text)


def is_form_of(txn: Txn, text: str, item: Item) -> bool:
    """Whether `text` is this item, however it is written. Another item's own spelling is that item."""
    spelled = by_spelling(txn, text)
    sounded = keys.find(txn, keys.READING, [spelling_key(text), *romaji.kana_readings(text)])
    if item.seq in spelled or item.seq in sounded:
        return True
    if len(text) <= _LONGEST_VARIANT and is_variant(text, None, item):
        return True
    return not spelled and item.seq in _nearest(txn, by_inflection(txn, text))


def similar_to(txn: Txn, item: Item) -> list[Item]:
    """Other items that may be the same word, for a person to decide."""
    if item.is_character:
        return []
    key = spelling_key(item.expression)
    found = keys.find(txn, keys.SPELLING, [key, key + "する"])
    found += by_variant(txn, item.expression, item.reading)
    # 見せる and 光 are words in their own right, whatever they could also be a form of.
    if not _is_dictionary_word(item):
        found += by_inflection(txn, item.expression)
    found += _in_other_characters(txn, item)
    others = items.load_many(txn, dict.fromkeys(seq for seq in found if seq != item.seq))
    return [other for other in others if not other.is_character]


def _in_other_characters(txn: Txn, item: Item) -> list[int]:
    """经济 and 経済, in either order. Folding also joins 制作 with 製作, but those are both Japanese words."""
    found = []
    for seq in by_characters(txn, item.expression):
        if seq == item.seq or not dictionary.available():
            continue
        other = txn.get(HEADWORDS, seq)
        are_two_words = _is_dictionary_word(item) and _is_dictionary_word(other)
        if not are_two_words and not readings_conflict(item.reading, other.reading):
            found.append(seq)
    return found


def _is_dictionary_word(item: Headword) -> bool:
    return dictionary.is_dictionary_form(bare(item.expression))


def _nearest(txn: Txn, seqs: list[int]) -> list[int]:
    """開けた is 開ける if that is saved, though it could also be the potential of 開く."""
    if len(seqs) < 2:
        return seqs
    farther: set[int] = set()
    for item in items.load_many(txn, seqs):
        farther |= set(by_inflection(txn, item.expression)) - {item.seq}
    return [seq for seq in seqs if seq not in farther] or seqs


def _conjugates_as(txn: Txn, seq: int, classes: Collection[str]) -> bool:
    for member in items.members(txn, seq):
        if member.is_character:
            continue
        for spelling in keys.spellings_of(member):
            if not dictionary.word_classes(spelling).isdisjoint(classes):
                return True
    return False
