"""The words of each level. A word that the sources list twice, in any spelling, stands at its easiest level."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from japanese_learning_mcp.japanese.normalize import kanji_in, to_hiragana

from . import frequency, glosses
from .examples import Examples
from .rows import Listed
from .word_rows import WordRow, word_rows


@cache
def of_level(level: str) -> tuple[Listed, ...]:
    """In the sources' order and without examples, which is quick and needs no dictionary."""
    return tuple(_listed(word) for word in all_words() if word.level == level)


@cache
def for_study(level: str) -> tuple[Listed, ...]:
    """The commonest first, each with an example if one shows the word well."""
    rows = []
    for word in frequency.commonest_first(all_words(), level, _uses()):
        rows.append(_listed(word)._replace(example=_examples().best_for(word)))
    return tuple(rows)


@cache
def readings_by_expression() -> dict[str, list[str]]:
    """Every expression of the lists, with the reading of each of its homographs, the easiest first."""
    readings: dict[str, list[str]] = {}
    for word in all_words():
        readings.setdefault(word.spellings[0], []).append("、".join(word.readings))
    return readings


def _listed(word: WordRow) -> Listed:
    expression, *further = word.spellings
    # 外 is no further spelling of ほか while it is a word of its own, or neither could be named by it.
    further = [spelling for spelling in further if spelling not in readings_by_expression()]
    reading = "、".join(word.readings) if kanji_in("".join([expression, *further])) else ""
    return Listed(expression, word.meaning, reading, spellings=tuple(further))


@cache
def _uses() -> frequency.Uses:
    return frequency.count_uses(all_words())


@cache
def _examples() -> Examples:
    return Examples(all_words())


@cache
def all_words() -> Sequence[WordRow]:
    """The words of every level, the easiest first."""
    words = []
    by_sound: dict[str, list[WordRow]] = defaultdict(list)
    for row in sorted(word_rows(), key=lambda each: each.difficulty):
        homophones = by_sound[to_hiragana(row.readings[0])]
        same = _same_word_among(homophones, row)
        if same:
            _absorb(same, row)
            continue
        words.append(row)
        for sound in {*row.readings, *row.spellings}:
            by_sound[to_hiragana(sound)].append(row)
    return words


def _same_word_among(homophones: Sequence[WordRow], row: WordRow) -> WordRow | None:
    for word in homophones:
        if row.spellings[0] in word.spellings:
            return word
    for word in homophones:
        if _is_respelled(word, row):
            return word
    return None


def _is_respelled(word: WordRow, row: WordRow) -> bool:
    """終る is 終わる, and かぎ is 鍵 since both mean a key. 会う is not 遭う, nor はし 橋."""
    ours = set(kanji_in(word.spellings[0]))
    theirs = set(kanji_in(row.spellings[0]))
    if ours and ours == theirs:
        return True
    return (ours <= theirs or theirs <= ours) and glosses.overlap(word.meaning, row.meaning)


def _absorb(word: WordRow, row: WordRow) -> None:
    word.examples_json.extend(row.examples_json)
    # N1 repeats kana words in kanji that hardly anyone writes, and 今日は in a text is seldom こんにちは.
    if row.level == "N1" and not kanji_in(word.spellings[0]):
        return
    # A spelling in kana would also name every other word of that sound.
    word.spellings.extend(each for each in row.spellings if kanji_in(each) and each not in word.spellings)
