"""What is spoken in Japanese, among the lines of subtitles: no speakers' names, sounds or translations."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from . import chinese, furigana
from .clean_text import CleanText, plain_characters
from .normalize import count_kana, has_japanese

# A speaker or a sound, as in （田中） and [ドアの音]. With punctuation it is a thought or a whisper.
_CAPTION = re.compile(
    r"(?:^|(?<=\s))[-‐－―\s]{0,3}[（(\[［【〔][^（()）\[\]［］【】〔〕。、！？!?…]{1,30}[）)\]］】〕]"
)
_SPEAKER = re.compile(
    r"^[-‐－―\s]{0,3}(?![^：:]{0,9}[はがをにで][：:])[^\s：:。、！？!?「]{1,10}(?:(?<!\d)[：:]|[：:](?!\d))"
)
_THOUGHT = re.compile(r"[（(][^（()）]{3,}(?:[だなねよか]|ない|です|ます|[よろ]う|たい|のに)[）)]")
_DASH = re.compile(r"^[-‐－]\s*")
_JAPANESE_LINES_FOR_EACH_CHINESE = 10


class Line(NamedTuple):
    text: str
    # Lines with the same time are on the screen together.
    time: tuple[int, int]
    style: str
    # Which cue of the file it belongs to.
    cue: int


def spoken_japanese(lines: Iterable[Line]) -> CleanText:
    """Each speaker's part of a cue as one line, with a blank line after it."""
    spoken = []
    opens_a_turn = []
    for line in lines:
        whole = furigana.without_furigana(plain_characters(line.text)).strip()
        text = _without_labels(whole)
        if has_japanese(text):
            spoken.append(line._replace(text=text))
            opens_a_turn.append(text != whole)
    translations = _translations(spoken)
    parts = []
    cue = None
    for index, line in enumerate(spoken):
        if index not in translations:
            parts.append("\n\n" if line.cue != cue or opens_a_turn[index] else "\u3000")
            parts.append(line.text)
            cue = line.cue
    return CleanText("".join(parts), len(translations))


def _without_labels(line: str) -> str:
    if _THOUGHT.fullmatch(line):
        return line
    return _DASH.sub("", _SPEAKER.sub("", _CAPTION.sub("", line))).strip()


def _is_surely_chinese(line: str) -> bool:
    """Of a line with both languages side by side, the cleaning keeps the Japanese."""
    return chinese.is_chinese(line) and not count_kana(chinese.without_chinese(line))


def _translations(lines: Sequence[Line]) -> set[int]:
    """The indexes of the Chinese lines. In bilingual subtitles, its place tells a line that could be either."""
    sure = {index for index, line in enumerate(lines) if _is_surely_chinese(line.text)}
    japanese = {index for index, line in enumerate(lines) if index not in sure and count_kana(line.text)}
    if len(sure) * _JAPANESE_LINES_FOR_EACH_CHINESE < max(1, len(japanese)):
        return sure
    lean_of_style = Counter(lines[index].style for index in sure)
    lean_of_style.subtract(lines[index].style for index in japanese)
    by_time: dict[tuple[int, int], list[int]] = {}
    for index, line in enumerate(lines):
        by_time.setdefault(line.time, []).append(index)
    pairs = [together for together in by_time.values() if len(together) > 1]
    comes_first = sum(together[0] in sure for together in pairs) > sum(together[-1] in sure for together in pairs)
    mixed_styles = _mixed_styles(lines, sure, japanese)

    found = set(sure)
    for together in by_time.values():
        from_chinese_side = together if comes_first else together[::-1]
        for place, index in enumerate(from_chinese_side):
            style = lines[index].style
            if style not in mixed_styles and lean_of_style[style]:
                is_translation = lean_of_style[style] > 0
            else:
                is_translation = index not in japanese and place < len(together) // 2
            if is_translation:
                found.add(index)
    return found


def _mixed_styles(lines: Sequence[Line], sure: set[int], japanese: set[int]) -> set[str]:
    """The styles that are used for both languages."""
    in_chinese = Counter(lines[index].style for index in sure)
    in_japanese = Counter(lines[index].style for index in japanese)
    mixed = set()
    for style in in_chinese:
        fewer, more = sorted((in_chinese[style], in_japanese[style]))
        if fewer * _JAPANESE_LINES_FOR_EACH_CHINESE >= more:
            mixed.add(style)
    return mixed
