"""Reading single cells: furigana, a word with its reading, a level, tags."""

import re
from itertools import pairwise
from string import digits
from typing import NamedTuple

from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import (
    KANA,
    KANJI,
    TILDES,
    bare,
    count_kana,
    has_japanese,
    is_kana,
    kanji_in,
    reading_alternatives,
    starts_with_tilde,
    to_hiragana,
)
from japanese_learning_mcp.models.terms import WORD_LIMIT

from . import glosses, romanised

_SOUNDS = f"[{KANA}][{KANA}・]*+"
_BASE = r" ?([^\s\[\]()（）]{1,40}?)"
# Pitch numbers and further readings may follow the first, as in 辛[から,つら]い or 金[かね;0].
_FURIGANA = re.compile(rf"{_BASE}\[({_SOUNDS})(?:[,;][^\[\]]{{0,40}})?\]")
_ROUND_FURIGANA = re.compile(rf"([{KANJI}]{{1,20}})[(（]({_SOUNDS})[)）]")
_PAIR = re.compile(r"(.+?)\s*(?:([【\[(（「〔《])\s*(.+?)\s*[】\])）」〕》]|[\s/|｜／;；]+(\S+))")
_SAID_TWICE = re.compile(r"(.+)\[\1\]")
# Pitch numbers, verb groups and parts of speech: ⓪, [2], はし2, Ⅱ, 〔名〕 and the な of 親切[な], but not that of 名[な].
_MARKS = re.compile(
    r"[⓪①-⑳◎]+|(?<=[ぁ-ゖ]) ?[ⅠⅡⅢ]$|\[\d[\d,]*\]|(?<=[ぁ-ゖ][)）])\d$"
    r"|[\[［〔][名動动自他形副代叹感接続续連连体助专サ変变一二三五段詞词\d・·]{1,12}[\]］〕]"
    r"|(?<=\S[^\s名菜荷野戸都])[\[［](?:な|する|の|に|と)[\]］]$"
)
_MARKS_AFTER_WORD = re.compile(rf"^(\S{{1,80}}?)(?>{_MARKS.pattern})++\s*(?=[^\s,;|])")
_PITCH = re.compile(rf"(?<=[{KANA}])(?: ?@?\d++(?:,\d)*$|○$|[↓↑ꜜ＼])")
_GLOSS = rf"\(?[A-Za-z].*|[^\s{KANA}(（⓪①-⑳\d\[［〔][^{KANA}]*"
_READ_THEN_GLOSSED = re.compile(rf"(([{KANJI}{KANA}]{{1,20}})[(（【][{KANJI}]?[{KANA}]+[)）】])({_GLOSS})")
PLACEHOLDER = re.compile(r"[-–—―－ー/／]+|n/a|none|null|nan", re.IGNORECASE)
_LOANWORD_ORIGIN = re.compile(r"[a-z][a-z .'-]*")
_BULLET = re.compile(r"^(?:\d{1,6}[.、)．]\s*|[-*]\s+|[・•●■□★☆◆◇※]\s*)(?=\D)")
_BARE_NUMBER = re.compile(r"(\d{1,6})\s+(?=\D)")
_SPACE_IN_JAPANESE = re.compile("(?<=[^ -~\\n]) +| +(?=[^ -~\\n])")
_LEFT_TO_THE_READING = "([ァ-ヺー]{2,}|する|します)"
_USAGE_HINT = re.compile("な|の|に|と|する|します|だ|です|ない|たる|を.+|[がに](?:ある|いる|する|なる)")
_SENTENCE_LENGTH = 16


class Word(NamedTuple):
    """A word, its reading or else nothing, and its further spellings."""

    expression: str
    reading: str
    spellings: list[str]


def without_furigana(text: str) -> str:
    """見落[みお]とす as 見落とす."""
    if "[" not in text:
        return text
    plain = _FURIGANA.sub(_base_of, text)
    # Anki needs spaces to tell where each furigana begins, and decks put more of them between the words.
    return text if plain == text else _SPACE_IN_JAPANESE.sub("", plain).strip()


def _base_of(furigana: re.Match[str]) -> str:
    """Brackets after kana hold something else, and stay."""
    return furigana[0] if is_kana(furigana[1]) else furigana[1]


def without_marks(text: str) -> str:
    """Without the pitch numbers, verb groups and parts of speech that textbooks add to a word."""
    return re.sub(" +(?=[ )）])", "", _MARKS.sub(" ", text[: 10 * WORD_LIMIT])).strip()


def are_numbered(texts: list[str]) -> bool:
    """Whether they open with the numbers of their rows. In `100 円` and `3 月` the number is part of the word."""
    numbered = list(filter(None, map(_BARE_NUMBER.match, texts)))
    if len(numbered) < 2 or 2 * len(numbered) <= len(list(filter(None, texts))):
        return False
    rising = [int(earlier[1]) < int(later[1]) for earlier, later in pairwise(numbered)]
    openings = {found.string[found.end() :].split()[0] for found in numbered}
    return sum(rising) >= 0.8 * len(rising) and len(openings) >= 0.8 * len(numbered)


def without_number(text: str) -> str:
    found = _BARE_NUMBER.match(text)
    return text[found.end() :] if found else text


def with_word_set_apart(line: str) -> str:
    """In 学生（がくせい）⓪［名］学生 only the marks show where the word ends."""
    line = re.sub(" ?[⓪①-⑳◎]+(?=[)）])", "", line)
    # In 日本（にほん）語 the word goes on.
    if (found := _READ_THEN_GLOSSED.fullmatch(line)) and not dictionary.is_dictionary_form(found[2] + found[3]):
        return f"{found[1]} {found[3]}"
    return _MARKS_AFTER_WORD.sub(r"\1 ", line)


def reading_of(text: str) -> str:
    """A reading cell as kana, whether it holds kana or a word with furigana."""
    text = _PITCH.sub("", without_marks(text))
    if before_romaji := romanised.word_and_reading(text):
        text, _ = before_romaji
    if "[" in text and without_furigana(text) != text:
        text = _FURIGANA.sub(_sound_of, text).replace(" ", "")
    return "; ".join(text.splitlines())


def readings_in(cell: str) -> set[str]:
    """Folded, and without the full stop of a greeting."""
    return {reading.rstrip("。!?") for reading in reading_alternatives(reading_of(cell))}


def gives_a_reading(cell: str) -> bool:
    return is_kana("".join(readings_in(cell)))


def _sound_of(furigana: re.Match[str]) -> str:
    """In 引[ひ]っ越[こ]し the second base reads as っ越, though only 越 is meant."""
    base, sound = furigana.groups()
    lead = re.split(f"[{KANJI}A-Za-z0-9０-９]", base, maxsplit=1)[0]
    spelled_out = len(sound) > len(lead) and to_hiragana(sound).startswith(to_hiragana(lead))
    return sound if spelled_out else lead + sound


def read_word(cell: str, reading_cell: str = "") -> Word:
    """The word in a cell, which may hold its reading and further spellings too."""
    text = _BULLET.sub("", without_marks(cell))
    reading = reading_of(reading_cell)
    if not has_japanese(reading) and (is_kana(text) or PLACEHOLDER.fullmatch(reading)):
        reading = ""
    if not text or _stands_in_for_kanji(text, reading):
        first, *others = re.split(r"[/／]+|[;；] ?", reading)
        return Word(first, _whole_reading(reading), others)
    if before_romaji := romanised.word_and_reading(text):
        text, spelled_out = before_romaji
        reading = reading or spelled_out
    if not reading and (listed := _spellings_and_readings(text)):
        return listed
    plain = without_furigana(text)
    if plain != text:
        reading = reading or reading_of(text)
        text = plain
    else:
        pair = _word_and_reading(" ".join(text.split()))
        if pair and (not reading or bare(reading) == bare(pair.reading) or pair.reading == pair.expression):
            text = pair.expression
            reading = reading or pair.reading
    text = _with_tilde_filled(text, reading)
    if starts_with_tilde(text) or is_pattern(text):
        # Square brackets would be taken for a reading wherever the item is named.
        text = re.sub(r"\[([^\[\]]+)\]$", r"（\1）", text)
    if is_kana(text) and kanji_in(reading) and could_read(reading, text):
        return Word(reading, text, [text])
    first, *others = _spellings(" ".join(text.split()), reading)
    return Word(first, _whole_reading(reading), others)


def _with_tilde_filled(text: str, reading: str) -> str:
    """Textbooks write 電子～ for 電子レンジ, and leave its kana to the reading."""
    stem = text.strip(TILDES)
    if not kanji_in(stem) or not is_kana(reading):
        return text
    before = re.match(_LEFT_TO_THE_READING, reading) if starts_with_tilde(text) else None
    after = re.search(f"{_LEFT_TO_THE_READING}$", reading) if text.endswith(tuple(TILDES)) else None
    filled = (before[0] if before else "") + stem + (after[0] if after else "")
    return filled if filled != stem and could_read(filled, reading) else text


def _whole_reading(reading: str) -> str:
    """Furigana on only some of the kanji leaves a reading that is none."""
    return "" if kanji_in(bare(reading)) else reading


def _stands_in_for_kanji(text: str, reading: str) -> bool:
    """Where a word has no kanji, lists put a dash in their place, or the English that it was borrowed from."""
    is_filler = PLACEHOLDER.fullmatch(text) or text in ("なし", "無し", "无") or _LOANWORD_ORIGIN.fullmatch(text)
    return bool(is_filler) and gives_a_reading(reading) and reading != "なし"


def _spellings_and_readings(text: str) -> Word | None:
    """Some dictionary apps list them all in one cell: 飲む, 呑む, のむ."""
    parts = text.split(", ")
    readings = list(filter(is_kana, parts))
    spelled = [part for part in parts if part not in readings]
    if not readings or not spelled:
        return None
    for spelling in spelled:
        if not any(could_read(spelling, reading) for reading in readings):
            return None
    return Word(parts[0], "; ".join(readings), [part for part in spelled if part != parts[0]])


def _word_and_reading(text: str) -> Word | None:
    """From 橋（はし）, はし【橋】, 橋 はし or 食(た)べる."""
    if (twice := _SAID_TWICE.fullmatch(text)) and not kanji_in(text):
        return Word(twice[1], twice[1], [])
    if len(text) <= WORD_LIMIT and (pair := _PAIR.fullmatch(text)):
        first, bracket, inside, after = pair.groups()
        second = inside or after
        if first == second and is_kana(first):
            return Word(first, second, [])
        if could_read(first, second) and (not _USAGE_HINT.fullmatch(second) or is_known_reading(first, second)):
            return Word(first, second, [])
        if (filled := _with_tilde_filled(second, first)) != second:
            return Word(filled, first, [])
        # Round brackets after kana usually hold a label, as in そうだ（伝聞）.
        is_spelling = bracket in ("【", "[") and not starts_with_tilde(first)
        if could_read(second, first) and (is_spelling or is_known_reading(second, first)):
            return Word(second, first, [])
    if not _ROUND_FURIGANA.search(text) or text.endswith((")", "）")):
        return None
    word = _ROUND_FURIGANA.sub(r"\1", text)
    reading = _ROUND_FURIGANA.sub(r"\2", text)
    return Word(word, reading, []) if could_read(word, reading) else None


def is_known_reading(word: str, reading: str) -> bool:
    """Whether the dictionary, or without it a JLPT list, reads the word so."""
    return not starts_with_tilde(reading) and to_hiragana(reading) in glosses.known_readings(word)


def could_read(word: str, reading: str) -> bool:
    """Whether `reading` is kana that fits around the kana in `word`."""
    word = bare(word)
    reading = to_hiragana(bare(reading))
    if not kanji_in(word) or not is_kana(reading) or len(reading) < len(word.rstrip(digits)) - 1:
        return False
    runs = [to_hiragana(run) for run in re.split(f"[^{KANA}]+|[ヶヵ]", word)]
    if not reading.startswith(runs[0]):
        return False
    position = len(runs[0])
    for run in runs[1:]:
        # The kanji before this run take at least one kana.
        position = reading.find(run, position + 1)
        if position < 0:
            return False
        position += len(run)
    return reading.endswith(runs[-1])


def _spellings(text: str, reading: str) -> list[str]:
    # A comma is part of a phrase, unless a single reading shows that it lists spellings of one word.
    lists_with_commas = bool(reading) and not re.search("[,、]", reading)
    separators = "[;；,、/／]" if lists_with_commas else "[;；]"
    parts = [part.strip() for part in re.split(separators, text)]
    if not all(parts) or is_sentence(text) or any(part.count("(") != part.count(")") for part in parts):
        return [text]
    if re.search("[,、/／]", text) and lists_with_commas and not all(could_read(part, reading) for part in parts):
        return [text]
    return parts


def is_chinese(text: str) -> bool:
    """Whether it surely is. Bare kanji that both languages use are not."""
    return language_of(text) == "zh"


def is_sentence(text: str) -> bool:
    """Whether it has kana, and ends like a sentence or is too long for a word."""
    return count_kana(text) > 0 and (ends_like_a_sentence(text) or len(bare(text)) > _SENTENCE_LENGTH)


def ends_like_a_sentence(text: str) -> bool:
    return text.rstrip("」』").endswith(tuple("。！？"))


def is_pattern(text: str) -> bool:
    """A tilde with kana around it marks grammar; with one kanji it marks an affix, as in ～本."""
    word = bare(text)
    return (starts_with_tilde(text) or "~" in word) and count_kana(word) >= 2


def is_formula(text: str) -> bool:
    """A pattern, or one that says what it follows: V-て + ください."""
    return is_pattern(text) or bool(re.search("[+＋]", text))


def quotes(word: str, text: str) -> bool:
    """Whether Japanese text repeats a word, perhaps inflected, or the first part of a pattern."""
    word = bare(word).partition("~")[0]
    is_japanese = count_kana(text) > 0 and language_of(text) == "ja"
    return is_japanese and (word[:-1] or word) in without_furigana(text)
