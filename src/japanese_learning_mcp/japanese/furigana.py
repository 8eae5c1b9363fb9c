"""Taking readings out of running text, in each of the ways that they are written beside a word."""

import re

from . import dictionary
from .normalize import FULL_WIDTH_KANA, KANJI, fold, kanji_in

_HIRAGANA = "ぁ-ゖゝゞ"
_ALPHANUMERIC = "0-9０-９A-Za-zＡ-Ｚａ-ｚ"
# OCR and wrapped lines put gaps anywhere.
_READING = rf" ?(?P<reading>[{FULL_WIDTH_KANA}][{FULL_WIDTH_KANA}・ \n]{{0,40}})"
_MOST_KANA_FOR_A_KANJI = 5

_RUBY_TEXT = re.compile(r"<(?:rt|rp|rtc)\b[^<>]{0,200}>(?:(?!</?(?:ruby|rb|rt|rp|rtc)\b).){0,400}", re.I | re.S)
_RUBY_TAG = re.compile(r"</?(?:ruby|rb|rt|rp|rtc)\b[^<>]{0,200}>", re.I)
# Emphasis, as web novels mark it.
_EMPHASIS = re.compile("《《([^《》\n]{1,100})》》")
_MARKED = re.compile(
    rf"[｜|]([^｜|《》\n]{{1,40}})(?:《[^《》]{{1,60}}》|(?<=[{KANJI}])[（(][{FULL_WIDTH_KANA}]{{1,40}}[）)])"
)
# What is left when another program has taken the readings out. In a table it parts cells.
_LEFT_MARK = re.compile(f"｜(?=[{KANJI}])")
_AOZORA = re.compile(rf"(?<=[{KANJI}ヶ〓{_ALPHANUMERIC}])\n?《{_READING}》")
_ANKI = re.compile(rf"(?P<space> ?)(?P<word>[{KANJI}ヶ{_ALPHANUMERIC}]{{1,20}})\[{_READING}\]")
_BRACKETED = re.compile(
    rf"(?P<word>[{KANJI}][{KANJI}{FULL_WIDTH_KANA}]{{0,11}})[ \n]?(?P<opening>[（(\[［【〔〈《]){_READING}[）)\]］】〕〉》]"
)
_HAS_BRACKETED = re.compile(rf"[（(\[［【〔〈《] ?[{FULL_WIDTH_KANA}]")
_LAST_WORD = re.compile(f"(?P<stem>[{KANJI}ヶ]+)(?P<ending>[{FULL_WIDTH_KANA}]*)$")
_ONLY_HIRAGANA = re.compile(f"[{_HIRAGANA}ー・]+")
# 勉強（する） is how a list writes a verb.
_NO_READINGS = ("する",)


def without_furigana(text: str) -> str:
    """The text as it would be without its readings. Other brackets stay, with what they hold."""
    text = _RUBY_TAG.sub("", _RUBY_TEXT.sub("", text))
    text = _EMPHASIS.sub(r"\1", text)
    text = _MARKED.sub(r"\1", text)
    text = _AOZORA.sub("", text)
    if "｜" in text:
        text = "\n".join(_LEFT_MARK.sub("", line) if "。" in line else line for line in text.split("\n"))
    if not _HAS_BRACKETED.search(text):
        return text
    text = "\n".join(map(_without_anki_readings, text.split("\n")))
    return _BRACKETED.sub(_without_reading, text)


def _without_anki_readings(line: str) -> str:
    """The space in 片[かた] 付[づ]けて only says where the next reading starts."""
    if "[" not in line:
        return line
    spaced = _ANKI.sub(r"\g<space>\g<word>", line)
    joined = _ANKI.sub(r"\g<word>", line)
    if spaced == joined:
        return joined
    sound = fold(_ANKI.sub(r"\g<reading>", line))
    is_one_word = any(entry.reading == sound for entry in dictionary.entries_of(joined.strip()))
    is_word_list = not is_one_word and all(map(dictionary.is_dictionary_form, spaced.split()))
    return spaced if is_word_list else joined


def _without_reading(found: re.Match[str]) -> str:
    reading = "".join(found["reading"].split())
    if _is_reading(found["word"], reading):
        return found["word"]
    return found[0]


def _is_reading(text: str, reading: str) -> bool:
    """Whether it can be the sound of the text's last word, as in 漢字（かんじ） and 食べる（たべる）."""
    word = _LAST_WORD.search(text)
    if word is None or reading in _NO_READINGS:
        return False
    if word["ending"]:
        return len(reading) > len(word["ending"]) and fold(reading).endswith(fold(word["ending"]))
    if _ONLY_HIRAGANA.fullmatch(reading):
        # A gap may have cut the word, so a short one gets the room of two kanji.
        return len(reading) <= _MOST_KANA_FOR_A_KANJI * max(2, len(kanji_in(text)))
    # 果物（バナナ） names a thing.
    stem = word["stem"]
    return any(fold(reading) in dictionary.likely_readings(stem[start:]) for start in range(len(stem)))
