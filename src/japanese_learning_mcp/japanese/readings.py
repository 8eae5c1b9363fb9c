"""Whether a word needs a reading, and whether the dictionary agrees with the one that it has."""

import re
import unicodedata

from . import dictionary
from .normalize import bare, fold, is_kana, kanji_in, reading_alternatives, spellings_in, starts_with_tilde
from .romaji import SAME_SOUND

_LONGEST_WORD = 12
_SENTENCE = re.compile(r"[。!?、]|.(?:です|でした|ます|ました|ません|ましょう|ください|下さい)[かねよ]?$")
# What lists add to a word, to its reading or to both.
_ENDINGS = ("する", "な", "に", "と", "だ", "の", "たる")
_HONORIFICS = ("お", "ご")
_NUMBERS = {
    "一": "いち いっ ひと",
    "二": "に ふた",
    "三": "さん み",
    "四": "よん よ し",
    "五": "ご",
    "六": "ろく ろっ",
    "七": "なな しち",
    "八": "はち はっ",
    "九": "きゅう く",
    "十": "じゅう じゅっ じっ",
    "百": "ひゃく ひゃっ",
    "千": "せん",
    "何": "なん",
}
_VOICING_MARKS = dict.fromkeys((0x3099, 0x309A))
# A long-vowel mark after one of these kana stands for one of these vowels.
_LENGTHENED_BY = {
    "あかさたなはまやらわがざだばぱぁゃ": "あ",
    "いきしちにひみりぎじぢびぴぃ": "い",
    "うくすつぬふむゆるぐずづぶぷぅゅゔ": "う",
    "えけせてねへめれげぜでべぺぇ": "いえ",
    "おこそとのほもよろをごぞどぼぽぉょ": "うお",
}


def needs_reading(expression: str) -> bool:
    """Whether it has kanji, and is a word or short phrase rather than a sentence."""
    text = bare(expression)
    is_sentence = len(text) > _LONGEST_WORD or _SENTENCE.search(unicodedata.normalize("NFKC", expression))
    return bool(kanji_in(text)) and not is_sentence


def guesses(expression: str) -> list[str]:
    """The dictionary's readings of a word that it lists. They are guesses, never to be stored unchecked."""
    found = []
    for spelling in spellings_in(expression):
        found += _listed(spelling)
    return list(dict.fromkeys(found))


def instead_of(expression: str, reading: str | None) -> list[str]:
    """The dictionary's readings of a word, if `reading` fits none of them.

    Empty if it fits, and also where there is no verdict: the word is not listed, or Sudachi is absent.
    One fitting alternative is enough. The dictionary lists words, so this cannot judge the readings of a kanji item.
    """
    given = _alternatives(reading or "")
    if not given or not dictionary.available():
        return []
    is_suffix = starts_with_tilde(expression) or starts_with_tilde(reading or "")
    for spelling in spellings_in(expression):
        listed = _listed(spelling)
        if not listed:
            return []
        for ours in given:
            if any(_fits(ours, theirs, is_suffix) for theirs in listed):
                return []
            if _counts(ours, spelling) or (_is_filed_under(ours, spelling) and not _is_slip_for(ours, listed)):
                return []
    return guesses(expression)


def _alternatives(reading: str) -> set[str]:
    """Spaces may part two readings, and brackets may hold the end of one, as in あたたか(い)."""
    found = set(reading_alternatives(reading))
    if found:
        found |= reading_alternatives(re.sub(r"\s+", ";", reading))
        found |= reading_alternatives(re.sub("[()（）]", "", reading))
    return found


def _listed(spelling: str) -> list[str]:
    """Its own readings, and those that it has as a listed word with an honorific or an ending."""
    if is_kana(spelling):
        return [fold(spelling)]
    if not kanji_in(spelling):
        return []
    found = _standing_alone(spelling)
    for ending in _ENDINGS:
        stem = spelling.removesuffix(ending)
        # 実に is listed as げに only, and one kanji before に can be read in any way at all, as 直に is.
        if stem != spelling and (found or len(stem) > 1):
            found += [reading + ending for reading in _standing_alone(stem)]
    for honorific in _HONORIFICS:
        if spelling.startswith((honorific, "御")):
            found += [honorific + reading for reading in _standing_alone(spelling[1:])]
    return found


def _standing_alone(spelling: str) -> list[str]:
    """The dictionary follows 傘 かさ with the がさ of compounds. What it knows only as a name may be a word too."""
    entries = dictionary.entries_of(spelling)
    if not entries or entries[0].part_of_speech.is_proper_noun:
        return []
    readings: list[str] = []
    seen = set()
    for entry in entries:
        part = entry.part_of_speech
        unvoiced = _unvoiced_at_start(entry.reading)
        is_voiced_twin = unvoiced != entry.reading and (unvoiced, part) in seen
        seen.add((entry.reading, part))
        if entry.reading not in readings and (part.may_be_counter or not is_voiced_twin):
            readings.append(entry.reading)
    return readings


def _fits(given: str, listed: str, is_suffix: bool) -> bool:
    if is_suffix:
        # ～会社 is がいしゃ.
        given = _unvoiced_at_start(given)
        listed = _unvoiced_at_start(listed)
    # こんにちは ends in the sound わ.
    if listed.endswith(("は", "わ")) and len(listed) > 2 and given in (listed[:-1] + "は", listed[:-1] + "わ"):
        return True
    return any(_sound_alike(ours, listed) for ours in (*_bare_forms(given), given + "する"))


def _is_filed_under(reading: str, spelling: str) -> bool:
    """Some readings are listed only in kana, with the spelling as their standard one: あんまり under 余り."""
    return any(entry.standard == spelling and entry.base == reading for entry in dictionary.entries_of(reading))


def _is_slip_for(reading: str, listed: list[str]) -> bool:
    """Whether only voicing or the length of a vowel parts it from one of them. The dictionary also files せんせ."""
    return _roughly(reading) in map(_roughly, listed)


def _roughly(reading: str) -> str:
    return re.sub("(?<=.)[あいうえおー]", "", _unvoiced(reading))


def _counts(reading: str, spelling: str) -> bool:
    """Whether it is a number and a counter. 十分 is listed as じゅうぶん, and left to be put together as じゅっぷん."""
    counter = [entry.reading for entry in dictionary.entries_of(spelling[1:]) if entry.part_of_speech.may_be_counter]
    for number in _NUMBERS.get(spelling[0], "").split():
        if reading.startswith(number):
            rest = reading.removeprefix(number)
            # 三階 is さんがい, and 一杯 いっぱい.
            may_be_voiced = number.endswith("ん") or (number.endswith("っ") and rest.startswith(tuple("ぱぴぷぺぽ")))
            if rest in counter or (may_be_voiced and _unvoiced_at_start(rest) in counter):
                return True
    return False


def _unvoiced_at_start(reading: str) -> str:
    return _unvoiced(reading[:1]) + reading[1:]


def _unvoiced(kana: str) -> str:
    return unicodedata.normalize("NFD", kana).translate(_VOICING_MARKS)


def _bare_forms(reading: str) -> set[str]:
    forms = {reading, *(reading.removesuffix(ending) for ending in _ENDINGS)}
    return forms | {reading.removeprefix(honorific) for honorific in _HONORIFICS}


def _sound_alike(first: str, second: str) -> bool:
    if len(first) != len(second):
        return False
    before = ""
    for ours, theirs in zip(first.translate(SAME_SOUND), second.translate(SAME_SOUND), strict=True):
        if ours != theirs and not _are_one_long_vowel(before, {ours, theirs}):
            return False
        before = ours
    return True


def _are_one_long_vowel(before: str, pair: set[str]) -> bool:
    vowels = next((vowels for kana, vowels in _LENGTHENED_BY.items() if before and before in kana), "")
    return "ー" in pair and pair <= {"ー", *vowels}
