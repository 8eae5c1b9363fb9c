"""Matches by sound: kana in the text, and a saved item that is spelled otherwise."""

from japanese_learning_mcp.japanese import dictionary, inflection, passage
from japanese_learning_mcp.japanese.dictionary import Token
from japanese_learning_mcp.japanese.normalize import TILDES, fold, kanji_in
from japanese_learning_mcp.store import keys
from japanese_learning_mcp.store.rows import Headword


def is_by_sound(item: Headword, written: str) -> bool:
    """Whether the text has only kana where the item has kanji."""
    return not kanji_in(written) and all(map(kanji_in, keys.spellings_of(item)))


def is_spelled_otherwise(item: Headword, token: Token) -> bool:
    """Whether a word in kana is no spelling of the item, in any of its forms."""
    if kanji_in(token.surface):
        return False
    forms = {fold(form) for form in (token.surface, *passage.lemmas(token))}
    return forms.isdisjoint(map(fold, keys.spellings_of(item)))


def may_be(item: Headword, token: Token) -> bool:
    """Whether a word that sounds like the item is of its kind: the まっ of まって may be 待つ, and is not 松."""
    part_of_speech = token.part_of_speech
    spellings = keys.spellings_of(item)
    if item.item_type == "grammar" and is_by_sound(item, token.surface):
        return True
    if part_of_speech.is_proper_noun or part_of_speech.subkind == "助動詞語幹":
        return False
    if token.standard in spellings:
        return True
    is_too_slight = len(token.surface) == 1 and not part_of_speech.inflects
    if is_too_slight or part_of_speech.is_affix or is_affix(item):
        return False
    if part_of_speech.kind == "感動詞":
        return not any(map(kanji_in, spellings))
    if passage.is_light_word(token):
        return any(dictionary.standard_spellings(spelling) == {token.standard} for spelling in spellings)
    if not part_of_speech.inflects:
        return True
    return any(_conjugates_like(spelling, token) for spelling in spellings)


def is_affix(item: Headword) -> bool:
    """Whether it was saved as one, like ～内 and 御～."""
    return item.expression.strip(TILDES) != item.expression


def _conjugates_like(spelling: str, token: Token) -> bool:
    theirs = dictionary.word_classes(spelling) - {inflection.NOUN, inflection.NA_ADJECTIVE, inflection.SURU_NOUN}
    ours = set(dictionary.classes_of(token.part_of_speech))
    # A literary form has no class here, and the potential かける conjugates unlike its 書く.
    if not ours or len(passage.lemmas(token)) > 1:
        return bool(theirs)
    return not ours.isdisjoint(theirs)
