"""From speech as it is written down back to the usual spelling: 帰ろ〜 is 帰ろう, and すんな するな."""

import re
from collections.abc import Iterator
from itertools import islice, product

from .normalize import KANJI
from .romaji import vowel_of

_MOST_SPELLINGS = 12
_FULL_SIZE = str.maketrans("ぁぃぅぇぉ", "あいうえお")
_OLD_KANA = str.maketrans("ゐゑ", "いえ")
# Marks and small vowels, or a vowel that is repeated more often than any word repeats it.
_DRAWN_OUT = re.compile(r"([ー~ぁぃぅぇぉ]+|あ{2,}|い{3,}|う{2,}|え{3,}|お{3,})")
_LENGTHENED_BY = {"a": ("", "あ"), "i": ("い", ""), "u": ("", "う"), "e": ("え", "", "い"), "o": ("う", "", "お")}
# Each pattern, and what it may stand for.
_SLURS = [
    # わかんない, やんなさい, すんな, くんない
    (re.compile("(?<=.)ん(?=[なね])"), ("ら", "り", "る", "れ")),
    # 見てんの, あんだろ, すっか, やっぞ
    (re.compile("(?<=.)ん(?=[のぞ]|だ[ろよ]|じゃ|でしょ)|(?<=.)っ(?=[かぞ]|けど)"), ("る",)),
    # 食べんだ, 何してんですか
    (re.compile("(?<=.)ん(?=だ|です)"), ("るん",)),
    # 行こっか, 帰ろっと
    (re.compile("(?<=.[おこごそとのぼもろよょ])っ(?=[かと])"), ("う",)),
    # 行こぜ, 帰ろ, 食べちゃお
    (re.compile(f"(?:(?<=[{KANJI}][おこごそとのぼもろ])|(?<=.よ|しょ)|(?<=ちゃお|じゃお))(?=[かぜや]?$)"), ("う",)),
    # すっごい, すんごい, まっぜえ
    (re.compile("(?<=^.)[っん](?=.(?:.?[いく]$|かった$|.*え))"), ("",)),
    # 高けえ and 痛てえ repeat in kana the end of what the kanji says.
    (re.compile(f"(?<=[{KANJI}])(?:[けげせぜてでねべめれ]え|[ちみり]い)"), ("い",)),
    # 行けっ, 高いっ
    (re.compile("(?<=[ぁ-ん])っ+$"), ("",)),
    # 行くう, 待てえ, 来たあ
    (
        re.compile(f"(?<=[{KANJI}][くぐすつぬぶむる])う$|(?<=[{KANJI}][けげせてねべめれ])え$|(?<=.[ただ])あ$"),
        ("",),
    ),
]


def with_usual_vowels(text: str) -> list[str]:
    """Each way to spell the vowels that a folded text draws out, the likeliest first. Others come back as they are."""
    parts = _DRAWN_OUT.split(text.translate(_OLD_KANA))
    choices: list[tuple[str, ...]] = [(parts[0],)]
    for index in range(1, len(parts), 2):
        choices.append(_spellings_of(parts[index], after=parts[index - 1][-1:]))
        choices.append((parts[index + 1],))
    return list(dict.fromkeys("".join(chosen) for chosen in islice(product(*choices), _MOST_SPELLINGS)))


def _spellings_of(drawn_out: str, after: str) -> tuple[str, ...]:
    first = drawn_out[0]
    vowel = vowel_of(after)
    if first in "ー~":
        # After a kanji the vowel cannot be seen, and only an adjective ends so: 高ー.
        return _LENGTHENED_BY[vowel] if vowel else ("", "い")
    written = first.translate(_FULL_SIZE)
    if vowel == vowel_of(written):
        return _LENGTHENED_BY[vowel]
    if not vowel and first != written:
        return written, ""
    if first != written:
        # In あちぇえ the small vowel is part of a syllable.
        return written, first, first + written
    return written, written * 2


def unslurred(text: str) -> Iterator[str]:
    """The text with one kind of slurred or clipped sound put back."""
    for pattern, replacements in _SLURS:
        if pattern.search(text):
            for replacement in replacements:
                yield pattern.sub(replacement, text)
