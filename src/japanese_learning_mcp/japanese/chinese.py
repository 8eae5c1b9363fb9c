"""Telling a Chinese translation from the Japanese beside it. Both can be written in kanji alone."""

import re
from functools import cache

from . import dictionary
from .normalize import KANJI, count_kana, kanji_in

# Japanese fonts have these, and everyday Japanese does not.
_CHINESE_IN_JAPANESE_FONTS = frozenset("們這麼沒嗎呢吧啊哪很說對會來學與从个么儿听吃呀哦嘛喔啦咱怎妳您裡點樣讓嗯哈")
# Each is a word of its own in Chinese, and in Japanese mostly part of a longer one.
_CHINESE_GRAMMAR = frozenset("的了是我不在他有也就都要那好")
_SHORTEST_SENTENCE = 3
_QUOTED = re.compile("「[^「」]*」|『[^『』]*』|“[^“”]*”")
_KANJI_FOR_EACH_KANA = 4
_CLAUSE = re.compile(r"[^\s。！？!?（）()【】/／|｜]+[。！？!?]*")
_KANJI_ALONE = re.compile(f"[{KANJI}]+")


@cache
def _is_chinese_character(character: str) -> bool:
    if character in _CHINESE_IN_JAPANESE_FONTS:
        return True
    is_used_in_chinese = character.encode("gb2312", "ignore") or character.encode("big5", "ignore")
    # 噓 and 剝 are missing from Shift-JIS, and are Japanese all the same.
    return bool(is_used_in_chinese) and not character.encode("cp932", "ignore") and character not in "噓剝頰塡摑嚙"


def chinese_share(text: str) -> float:
    """The share of its kanji that Japanese does not use."""
    kanji = kanji_in(text)
    return sum(map(_is_chinese_character, kanji)) / max(1, len(kanji))


def has_chinese_characters(text: str) -> bool:
    """Whether it is Chinese by its characters alone, which a broken Japanese word never is."""
    return any(map(_is_chinese_character, kanji_in(text))) and is_chinese(text)


def is_chinese(line: str) -> bool:
    """Whether it surely is, though it may quote Japanese. 大丈夫 and 了解 could be either, and so are not."""
    own = _QUOTED.sub("", line) if count_kana(line) and kanji_in(_QUOTED.sub("", line)) else line
    kanji = kanji_in(own)
    kana = count_kana(own)
    if not kanji or kana * _KANJI_FOR_EACH_KANA > len(kanji):
        return False
    signs = sum(map(_is_chinese_character, kanji))
    if kana:
        return signs > kana
    if signs:
        # 學校 and 會社 are also the old Japanese spellings.
        return len(kanji) < _SHORTEST_SENTENCE or not dictionary.is_dictionary_form(kanji)
    return any(map(_has_chinese_grammar, _KANJI_ALONE.findall(own)))


def _has_chinese_grammar(run: str) -> bool:
    if len(run) < _SHORTEST_SENTENCE or _CHINESE_GRAMMAR.isdisjoint(run):
        return False
    for token in dictionary.tokenize(run):
        # 不 and 的 are also the affixes of 不自然 and 圧倒的.
        is_affix = token.part_of_speech.is_affix and token.surface in ("不", "的", "都", "好", "要")
        if (token.surface in _CHINESE_GRAMMAR and not is_affix) or not token.known:
            return True
    return False


def without_chinese(line: str) -> str:
    """The line without those of its parts that are surely Chinese."""
    kept = _CLAUSE.sub(lambda clause: "" if is_chinese(clause[0]) else clause[0], line)
    if kept == line:
        return line
    # Its other sentences are Chinese too, unless they are the words of a list.
    if not count_kana(kept) and not all(map(dictionary.is_dictionary_form, _KANJI_ALONE.findall(kept))):
        return ""
    return kept
