"""Joining lines that the edge of a page broke, and keeping those of lists, songs and headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from . import chinese, dictionary, gaps
from .dictionary import Token
from .gaps import LETTERS, NEVER_FIRST, PUNCTUATION, Gap, Stretch
from .normalize import kanji_in

_OPEN_END = re.compile(rf"[{LETTERS}、「『（\d]")
_GOES_ON = re.compile(rf"[{LETTERS}。、！？」』）\d]")
_NUMBERED = re.compile(r"\d+[.．、)） \t]")
_NARROWEST_PAGE = 8


def unwrapped(lines: Sequence[str]) -> str:
    """The lines as one text. A blank line always stays a boundary, and so does the edge of a translation."""
    width = _page_width(lines)
    return "\n".join(_without_false_breaks(stretch, width) for stretch in _stretches(lines))


def _stretches(lines: Sequence[str]) -> Iterator[list[str]]:
    """Runs of lines of which each may go on in the next."""
    stretch: list[str] = []
    for line in lines:
        if stretch and not _may_go_on(stretch[-1], line):
            yield stretch
            stretch = []
        stretch.append(line)
    yield stretch


def _may_go_on(line: str, following: str) -> bool:
    if "\t" in line or "\t" in following or _NUMBERED.match(following):
        return False
    if not (_OPEN_END.fullmatch(line[-1:]) and _GOES_ON.match(following)):
        return False
    return not (chinese.has_chinese_characters(line) or chinese.has_chinese_characters(following))


def _page_width(lines: Sequence[str]) -> int | None:
    """The length at which prose was wrapped, if most lines were."""
    lengths = Counter(len(line) for line in lines if line)
    if not lengths:
        return None
    width = max(lengths, key=lambda length: length * lengths[length])
    full = [line for line in lines if abs(len(line) - width) <= 1]
    unfinished = [line for line in full if _OPEN_END.fullmatch(line[-1:])]
    with_inner_stop = [line for line in full if "。" in line[:-1] or "、" in line[:-1]]
    is_wrapped = 2 * len(unfinished) >= max(len(full), 4) and 2 * width * len(full) >= sum(map(len, lines))
    if width < _NARROWEST_PAGE or not is_wrapped or 10 * len(with_inner_stop) < len(full):
        return None
    return width


def _without_false_breaks(lines: Sequence[str], width: int | None) -> str:
    if len(lines) == 1:
        return lines[0]
    is_punctuated = PUNCTUATION.search("".join(lines)) is not None
    if (is_punctuated and gaps.is_spelled_out(lines)) or gaps.is_one_broken_word(lines):
        return "".join(lines)
    breaks = ["\n"] * (len(lines) - 1)
    is_full = [is_punctuated and width is not None and len(line) >= width - 1 for line in lines[:-1]]
    if all(is_full):
        return "".join(lines)
    if dictionary.available():
        stretch = Stretch(lines)
        is_false = [gap is not None and _is_false_break(stretch, gap) for gap in stretch.gaps()]
    else:
        is_false = gaps.false_by_shape(lines)
    return gaps.joined(lines, breaks, list(map(any, zip(is_full, is_false, strict=True))))


def _is_false_break(stretch: Stretch, gap: Gap) -> bool:
    if gap.right[0] in NEVER_FIRST or gap.right[0] in "。、！？」』）":
        return True
    if gaps.is_entry(gap.left) and gaps.is_entry(gap.right):
        # 悲 and しい are no entries, since the first is no word.
        last_word = gap.left.split()[-1]
        is_stem = kanji_in(last_word[-1]) and not gaps.stands_alone(last_word) and not kanji_in(gap.right[0])
        return bool(is_stem) and gap.cuts_a_word and gap.before.part_of_speech.inflects
    # Who ends one sentence with a full stop ends the next with one too.
    if "。" in gap.left or ("、" in gap.left and "。" in gap.right):
        return True
    in_prose = stretch.is_prose_at(gap)
    may_be_finished = any(map(_ends_a_sentence, gaps.words_of(gap.left)[-1:]))
    if gap.cuts_a_word:
        if in_prose and not (may_be_finished or gaps.is_entry(gap.left) or gaps.spoils_a_neighbour(gap)):
            return True
        return stretch.is_inside_a_word(gap, in_prose=in_prose and not may_be_finished)
    if gap.after.part_of_speech.is_auxiliary and gap.before.is_inflected and not _ends_a_sentence(gap.before):
        return True
    if may_be_finished or not in_prose:
        return False
    if gap.before.part_of_speech.is_noun or gaps.is_entry(gap.left):
        return gap.after.part_of_speech.kind in ("助詞", "助動詞", "接尾辞")
    return True


def _ends_a_sentence(token: Token) -> bool:
    """As a line of a chat or a song does, with no full stop."""
    part_of_speech = token.part_of_speech
    return part_of_speech.subkind == "終助詞" or part_of_speech.form.startswith(("終止形", "命令形", "意志推量形"))
