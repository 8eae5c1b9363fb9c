"""A saved item or a row of a built-in list, as a question sees it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from japanese_learning_mcp.japanese.normalize import bare, fold, is_kana, reading_alternatives, spellings_in
from japanese_learning_mcp.models.terms import CHARACTER_TYPES

_BRACKETED = re.compile(r"\s*[(（]([ぁ-ゖ]+)[)）]")
_SURU = "する"
# With fewer left, a second kana would tell most of the word.
_LEFT_AFTER_ONE_KANA = 3
_SMALL_KANA = "ゃゅょぁぃぅぇぉャュョァィゥェォ"


class Word(NamedTuple):
    item_type: str
    expression: str
    # Bare, and the usual one first.
    spellings: tuple[str, ...]
    # As the key prints it.
    reading: str | None
    # In hiragana, and the usual one first.
    sounds: tuple[str, ...]
    # The one that this learner is shown.
    meaning: str | None
    # The built-in lists can be compared only in English.
    english: str | None
    is_saved: bool = False

    @property
    def is_character(self) -> bool:
        return self.item_type in CHARACTER_TYPES

    @property
    def family(self) -> str:
        """The items that could answer the same question. It says whether it wants a kanji, a kana or a pattern."""
        return "vocabulary" if self.item_type == "phrase" else self.item_type

    @property
    def label(self) -> str:
        """How the key names it."""
        if self.reading and not self.is_character and not is_kana(self.spellings[0]):
            return f"{self.expression}（{self.reading}）"
        return self.expression

    def sounds_like(self, other: "Word") -> bool:
        return not set(self.sounds).isdisjoint(other.sounds)

    def is_same_as(self, other: "Word") -> bool:
        if set(self.spellings).isdisjoint(other.spellings):
            return False
        return self.sounds_like(other) or not (self.sounds and other.sounds)

    def openings(self) -> list[str]:
        """Its first kana, and then its first two, as far as they leave most of it unsaid."""
        sound = _leading_kana(self.spellings[0])
        if self.sounds and sound != self.spellings[0]:
            sound = self.sounds[0]
        first = 2 if sound[1:2] and sound[1] in _SMALL_KANA else 1
        sizes = [first, first + 1] if len(sound) >= first + _LEFT_AFTER_ONE_KANA else [first]
        whole = min(map(len, self.sounds or self.spellings))
        return [sound[:size] for size in sizes if size <= len(sound) and size < whole]

    def may_open_with(self, opening: str) -> bool:
        """One whose reading is not known may."""
        if not self.sounds and not is_kana(self.spellings[0][0]):
            return True
        return any(fold(each).startswith(fold(opening)) for each in (*self.sounds, *self.spellings))


def word_from(
    item_type: str, names: Sequence[str], reading: str | None, meaning: str | None, english: str | None
) -> Word:
    """`names` is the expression, and then its further spellings."""
    spellings: list[str] = []
    for name in names:
        spellings += spellings_in(name) or [name]
    if reading:
        # あたたか(い) is read in full for 暖かい.
        reading = _BRACKETED.sub(lambda part: part[1] if spellings[0].endswith(part[1]) else part[0], reading)
    written = fold(reading or "").replace(".", "")
    listed = sorted(filter(is_kana, reading_alternatives(reading)), key=lambda each: (written.find(each), each))
    sounds = [_fitted(sound, bare(names[0])) for sound in listed]
    if sounds != listed:
        reading = "、".join(sounds)
    sounds += [fold(spelling) for spelling in spellings if is_kana(spelling)]
    return Word(
        item_type, names[0], tuple(dict.fromkeys(spellings)), reading, tuple(dict.fromkeys(sounds)), meaning, english
    )


def _fitted(sound: str, spelling: str) -> str:
    """Lists give 運動 the reading うんどうする, and 勉強する the reading べんきょう."""
    if spelling.endswith(_SURU) and not sound.endswith(_SURU):
        return sound + _SURU
    if not spelling.endswith("る") and len(sound) > len(_SURU) and len(spelling) > 1:
        return sound.removesuffix(_SURU)
    return sound


def _leading_kana(text: str) -> str:
    size = 0
    while is_kana(text[size : size + 1]):
        size += 1
    return text[:size]
