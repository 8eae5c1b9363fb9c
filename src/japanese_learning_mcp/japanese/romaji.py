"""Romaji as learners type it: Hepburn, Kunrei or keyboard style, with or without long-vowel marks."""

import re
import unicodedata
from collections.abc import Iterator

_MOST_READINGS = 32
_ROWS = {
    "": "あいうえお",
    "k": "かきくけこ",
    "g": "がぎぐげご",
    "s": "さしすせそ",
    "z": "ざじずぜぞ",
    "t": "たちつてと",
    "d": "だぢづでど",
    "n": "なにぬねの",
    "h": "はひふへほ",
    "b": "ばびぶべぼ",
    "p": "ぱぴぷぺぽ",
    "m": "まみむめも",
    "r": "らりるれろ",
}
_PALATAL = {consonant + "y": row[1] for consonant, row in _ROWS.items() if consonant}
_PALATAL |= {"sh": "し", "ch": "ち", "j": "じ", "jy": "じ"}
_FURTHER = (
    "ya:や yu:ゆ yo:よ wa:わ wi:うぃ we:うぇ wo:を wo:うぉ shi:し chi:ち tsu:つ fu:ふ ji:じ ji:ぢ zu:づ dzu:づ "
    "fa:ふぁ fi:ふぃ fe:ふぇ fo:ふぉ va:ゔぁ vi:ゔぃ vu:ゔ ve:ゔぇ vo:ゔぉ ti:てぃ di:でぃ tu:とぅ -:ー"
)
_LONG_VOWELS = {"a": "あー", "i": "いー", "u": "うー", "e": "えいー", "o": "うおー"}
_SMALL_KANA_AFTER_PALATAL = {"a": "ゃ", "u": "ゅ", "e": "ぇ", "o": "ょ"}
_VOWELS_OUTSIDE_THE_ROWS = dict(zip("やゆよゃゅょわをぁぃぅぇぉ", "auoauoaoaiueo", strict=True))
_ALSO_WRITTEN = {"を": ["o"], "ん": ["n", "nn"], "ぢ": ["zi"]}
SAME_SOUND = str.maketrans("ぢづを", "じずお")


def _syllables() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for consonant, row in _ROWS.items():
        for vowel, kana in zip("aiueo", row, strict=True):
            table.setdefault(consonant + vowel, []).append(kana)
    for consonant, kana in _PALATAL.items():
        for vowel, small in _SMALL_KANA_AFTER_PALATAL.items():
            table.setdefault(consonant + vowel, []).append(kana + small)
    for entry in _FURTHER.split():
        letters, kana = entry.split(":")
        table.setdefault(letters, []).append(kana)
    return table


def _vowels() -> dict[str, str]:
    table = dict(_VOWELS_OUTSIDE_THE_ROWS)
    for row in _ROWS.values():
        table.update(zip(row, "aiueo", strict=True))
    return table


_SYLLABLES = _syllables()
_VOWEL_OF = _vowels()


def tables() -> dict[str, object]:
    """What a page needs to read romaji and to ignore vowel length by itself."""
    return {
        "syllables": _SYLLABLES,
        "longVowels": _LONG_VOWELS,
        "vowels": _VOWEL_OF,
        "sameSound": {chr(kana): chr(same) for kana, same in SAME_SOUND.items()},
    }


def kana_readings(text: str) -> list[str]:
    """Each way to read `text` as romaji, the likeliest first. Empty if it is not romaji."""
    letters = re.sub("[\u0302\u0304]", "^", unicodedata.normalize("NFD", text.lower())).replace("’", "'")
    if not re.fullmatch(r"[a-z][a-z^' -]{0,59}", letters):
        return []
    # endings[i] holds the readings of letters[i:].
    endings: dict[int, list[str]] = {len(letters): [""]}
    for start in reversed(range(len(letters))):
        found = []
        for kana, size in _steps(letters, start):
            for rest in endings[start + size]:
                found.append(kana + rest)
        endings[start] = list(dict.fromkeys(found))[:_MOST_READINGS]
    return endings[0]


def _steps(letters: str, start: int) -> Iterator[tuple[str, int]]:
    """The kana that could stand at `start`, each with the number of letters it takes."""
    rest = letters[start:]
    for size in (3, 2, 1):
        if size <= len(rest):
            for kana in _SYLLABLES.get(rest[:size], ()):
                yield kana, size
    if start and rest[0] in _LONG_VOWELS and rest[0] == letters[start - 1]:
        yield "ー", 1
    if rest[0] in " '-":
        yield "", 1
    if rest[0] == "^":
        for kana in _LONG_VOWELS.get(letters[start - 1], ""):
            yield kana, 1
    if start and (rest[0] == "n" or rest[:2] in ("mb", "mp", "mm")):
        yield "ん", 1
    if start and rest[:2] == "nn":
        yield "ん", 2
    if rest.startswith("tch") or (rest[0] in "kgsztdhfbpcj" and rest[1:2] == rest[0]):
        yield "っ", 1
    if start and rest.split(" ")[0] == "wa":
        yield "は", 2


def romanisations(syllable: str) -> list[str]:
    """Each way to write one syllable of hiragana: shi and si for し."""
    found = [letters for letters, kana in _SYLLABLES.items() if syllable in kana]
    return found + _ALSO_WRITTEN.get(syllable, [])


def short_sound(hiragana: str) -> str:
    """A reading without vowel length, which is what `tokyo` still tells of とうきょう."""
    kept = ""
    vowel = ""
    for kana in hiragana.translate(SAME_SOUND):
        lengthens = kana in _LONG_VOWELS.get(vowel, "ー")
        # Romaji spells out the い of せんせい.
        if not lengthens or (vowel == "e" and kana == "い"):
            kept += kana
            vowel = _VOWEL_OF.get(kana, "")
    return kept


def vowel_of(hiragana: str) -> str:
    """The vowel of one kana as a letter, or nothing for ん, っ and whatever is not hiragana."""
    return _VOWEL_OF.get(hiragana, "")
