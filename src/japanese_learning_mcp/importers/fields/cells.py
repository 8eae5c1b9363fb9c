"""Reading single cells: furigana, a word with its reading, the language of a meaning, a level."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.normalize import (
    KANA,
    KANJI,
    bare,
    count_kana,
    has_japanese,
    is_kana,
    kanji_in,
    starts_with_tilde,
    to_hiragana,
)
from japanese_learning_mcp.models.terms import LEVELS, WORD_LIMIT

_SOUNDS = f"[{KANA}][{KANA}・]*+"
_BASE = r" ?([^\s\[\]()（）]{1,40}?)"
# Pitch numbers and further readings may follow the first, as in 辛[から,つら]い or 金[かね;0].
_FURIGANA = re.compile(rf"{_BASE}\[({_SOUNDS})(?:[,;][^\[\]]{{0,40}})?\]")
_ROUND_FURIGANA = re.compile(rf"([{KANJI}]{{1,20}})[(（]({_SOUNDS})[)）]")
_PAIR = re.compile(r"(.+?)\s*(?:([【\[(（「〔《])\s*(.+?)\s*[】\])）」〕》]|[\s/|｜／]+(\S+))")
# Pitch numbers, verb groups and parts of speech: ⓪, [2], はし2, Ⅱ, 〔名〕 and the な of 親切[な], but not that of 名[な].
_MARKS = re.compile(
    r"[⓪①-⑳◎]+|(?<=[ぁ-ゖ]) ?[ⅠⅡⅢ]$|\[\d[\d,]*\]"
    r"|[\[［〔][名動动自他形副代叹感接続续連连体助专サ変变一二三五段詞词\d・·]{1,12}[\]］〕]"
    r"|(?<=\S[^\s名菜荷野戸都])[\[［](?:な|する|の|に|と)[\]］]$"
)
_MARKS_AFTER_WORD = re.compile(rf"^(\S{{1,80}}?)(?:{_MARKS.pattern})++\s*(?=[^\s,;|])")
_CLOSING_PITCH = re.compile(rf"(?<=[{KANA}]) ?\d(?:,\d)*$")
PLACEHOLDER = re.compile(r"[-–—―－ー/／]+|n/a", re.IGNORECASE)
_LOANWORD_ORIGIN = re.compile(r"[a-z][a-z .'-]*")
_NUMBERING = re.compile(r"^(?:\d{1,6}(?:[.、)．]\s*|\s+)|[-*]\s+|[・•●■□]\s*)(?=\D)")
_USAGE_HINT = re.compile("な|の|に|と|する|します|だ|です|ない|たる|を.+|[がに](?:ある|いる|する|なる)")
_LEVEL_TAG = re.compile(r"(?:^|[^a-z0-9])(?:jlpt[\W_]*n?|n)([1-5])(?![0-9a-z])")
_SENTENCE_LENGTH = 16


class Word(NamedTuple):
    expression: str
    reading: str
    spellings: list[str]


def without_furigana(text: str) -> str:
    return (
        _FURIGANA.sub(lambda found: found[1] if _takes_furigana(found[1]) else found[0], text).strip()
        if "[" in text
        else text
    )


def without_marks(text: str) -> str:
    return re.sub(" +", " ", _MARKS.sub(" ", text[: 10 * WORD_LIMIT])).strip()


def with_word_set_apart(line: str) -> str:
    """In 学生（がくせい）⓪［名］学生 only the marks show where the word ends."""
    return _MARKS_AFTER_WORD.sub(r"\1 ", line)


def reading_of(text: str) -> str:
    """A reading cell as kana, whether it holds kana or a word with furigana."""
    text = _CLOSING_PITCH.sub("", without_marks(text))
    if "[" in text and without_furigana(text) != text:
        text = _FURIGANA.sub(lambda found: _sound_of(found[1], found[2]), text).replace(" ", "")
    return "; ".join(text.splitlines())


def _takes_furigana(base: str) -> bool:
    return not is_kana(base)


def _sound_of(base: str, sound: str) -> str:
    """In 引[ひ]っ越[こ]し the second base reads as っ越, though only 越 is meant."""
    lead = re.split(f"[{KANJI}A-Za-z0-9０-９]", base, maxsplit=1)[0]
    spelled_out = len(sound) > len(lead) and to_hiragana(sound).startswith(to_hiragana(lead))
    return sound if spelled_out else lead + sound


def read_word(cell: str, reading_cell: str = "") -> Word:
    text, reading = _NUMBERING.sub("", without_marks(cell)), reading_of(reading_cell)
    if not has_japanese(reading) and (is_kana(text) or PLACEHOLDER.fullmatch(reading)):
        reading = ""
    if not text or _stands_in_for_kanji(text, reading):
        return Word(reading, "" if kanji_in(bare(reading)) else reading, [])
    if not reading and (listed := _spellings_and_readings(text)):
        return listed
    if (plain := without_furigana(text)) != text:
        text, reading = plain, reading or reading_of(text)
    elif pair := _word_and_reading(" ".join(text.split())):
        text, reading = (pair[0], reading or pair[1]) if not reading or reading == pair[1] else (text, reading)
    if is_kana(text) and kanji_in(reading) and could_read(reading, text):
        return Word(reading, text, [text])
    first, *others = _spellings(" ".join(text.split()), reading)
    # Furigana on only some of the kanji leaves a reading that is none.
    return Word(first, "" if kanji_in(bare(reading)) else reading, others)


def _stands_in_for_kanji(text: str, reading: str) -> bool:
    """Where a word has no kanji, lists put a dash in their place, or the English that it was borrowed from."""
    is_filler = PLACEHOLDER.fullmatch(text) or text in ("なし", "無し", "无") or _LOANWORD_ORIGIN.fullmatch(text)
    return bool(is_filler) and is_kana(bare(reading)) and reading != "なし"


def _spellings_and_readings(text: str) -> Word | None:
    """Some dictionary apps list them all in one cell: 飲む, 呑む, のむ."""
    parts = text.split(", ")
    readings = list(filter(is_kana, parts))
    spelled = [part for part in parts if part not in readings]
    if not readings or not spelled or not all(any(could_read(part, kana) for kana in readings) for part in spelled):
        return None
    return Word(parts[0], "; ".join(readings), [part for part in spelled if part != parts[0]])


def _word_and_reading(text: str) -> tuple[str, str] | None:
    if pair := _PAIR.fullmatch(text):
        first, second = pair[1], pair[3] or pair[4]
        if first == second and is_kana(first):
            return first, second
        if could_read(first, second) and (not _USAGE_HINT.fullmatch(second) or is_known_reading(first, second)):
            return first, second
        # Round brackets after kana usually hold a label, as in そうだ（伝聞）.
        if could_read(second, first) and (pair[2] in ("【", "[") or is_known_reading(second, first)):
            return second, first
    if not _ROUND_FURIGANA.search(text):
        return None
    word, reading = _ROUND_FURIGANA.sub(r"\1", text), _ROUND_FURIGANA.sub(r"\2", text)
    return (word, reading) if could_read(word, reading) and not text.endswith((")", "）")) else None


def is_known_reading(word: str, reading: str) -> bool:
    return not starts_with_tilde(reading) and to_hiragana(reading) in dictionary.likely_readings(word)


def could_read(word: str, reading: str) -> bool:
    """Whether `reading` is kana that fits around the kana in `word`."""
    word, reading = bare(word), to_hiragana(bare(reading))
    if not kanji_in(word) or not is_kana(reading) or len(reading) < len(word) - 1:
        return False
    runs = re.split(f"[^{KANA}]+|[ヶヵ]", word)
    position = 0
    for index, run in enumerate(map(to_hiragana, runs)):
        position = reading.find(run, position + bool(index))
        if position < 0 or (index == 0 and position):
            return False
        position += len(run)
    return reading.endswith(to_hiragana(runs[-1]))


def _spellings(text: str, reading: str) -> list[str]:
    # A comma is part of a phrase, unless a single reading shows that it lists spellings of one word.
    lists_with_commas = bool(reading) and not re.search("[,、]", reading)
    parts = [part.strip() for part in re.split("[;；,、/／]" if lists_with_commas else "[;；]", text)]
    if not all(parts) or is_sentence(text) or any(part.count("(") != part.count(")") for part in parts):
        return [text]
    if re.search("[,、/／]", text) and lists_with_commas and not all(could_read(part, reading) for part in parts):
        return [text]
    return parts


def is_sentence(text: str) -> bool:
    return count_kana(text) > 0 and (ends_like_a_sentence(text) or len(bare(text)) > _SENTENCE_LENGTH)


def ends_like_a_sentence(text: str) -> bool:
    return text.rstrip("」』").endswith(tuple("。！？"))


def is_pattern(text: str) -> bool:
    """A tilde with kana around it marks grammar; with one kanji it marks an affix, as in ～本."""
    word = bare(text)
    return (starts_with_tilde(text) or "~" in word) and count_kana(word) >= 2


def level_in(cell: str) -> str | None:
    bare_number = re.fullmatch(r"([1-5])(?:\.0)?[級级]?", unicodedata.normalize("NFKC", cell))
    return f"N{bare_number[1]}" if bare_number else easiest_level([cell])


def easiest_level(tags: Iterable[str]) -> str | None:
    """From tags such as N3, JLPT::N3 or JLPT_3. One with an N is trusted first: the old test had other numbers."""
    found = [match for tag in tags for match in _LEVEL_TAG.finditer(unicodedata.normalize("NFKC", tag).lower())]
    levels = [f"N{match[1]}" for match in found if "n" in match[0]] or [f"N{match[1]}" for match in found]
    return min(levels, key=LEVELS.index, default=None)


def tags_in(cell: str) -> list[str]:
    parts = re.split("[,;，；、\n]" if re.search("[,;，；、\n]", cell) else r"\s", cell)
    return [tag for part in parts if (tag := " ".join(part.split()))]
