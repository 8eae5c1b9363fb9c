"""What one column shows about another, row by row: that it reads it, quotes it or repeats it."""

import re

from japanese_learning_mcp.japanese import dictionary, romaji
from japanese_learning_mcp.japanese.normalize import bare, count_kana, fold, is_kana, kanji_in

from . import cells, headers, mixed_cells
from .column_traits import Column, most

_LONGEST_USUAL_WORD = 6
_FEWEST_TO_OVERRULE = 3


def _pairs(first: Column, second: Column) -> list[tuple[str, str]]:
    """The sampled rows in which both are filled."""
    return [(left, right) for left, right in zip(first.sample, second.sample, strict=True) if left and right]


def reads(words: Column, column: Column) -> bool:
    """Whether a column gives the readings of the words, or at least no row says otherwise."""
    fitting = []
    confirmed = []
    for word_cell, cell in _pairs(words, column):
        word = cells.read_word(word_cell, cell).expression
        reading = re.split("[;、,/ ]", cells.reading_of(cell))[0]
        fitting.append(fold(bare(word)) == fold(bare(reading)) or cells.could_read(word, reading))
        if len(word) > 1 and not is_kana(word) and dictionary.is_dictionary_form(word):
            confirmed.append(cells.is_known_reading(word, reading))
    # Any kana fits a word of bare kanji, a definition too.
    if len(confirmed) >= _FEWEST_TO_OVERRULE and not any(confirmed):
        return False
    return not fitting or most(fitting)


def spells(words: Column, column: Column) -> bool:
    """Whether a column gives the kanji of the words that are written in kana."""
    return most(cells.could_read(cell, cells.reading_of(word)) for word, cell in _pairs(words, column))


def repeats(words: Column, column: Column) -> bool:
    """Whether a column holds the bare words again."""
    return most(cells.read_word(word).expression == cell for word, cell in _pairs(words, column))


def quotes(words: Column, column: Column) -> bool:
    """Whether a column repeats the word among kana, as an example or a furigana copy does."""
    if column.is_mixed or column.mostly(lambda cell: "\n" in cell):
        return False
    return most(mixed_cells.quotes(cells.read_word(word).expression, cell) for word, cell in _pairs(words, column))


def extends(words: Column, column: Column) -> bool:
    """Whether a column holds phrases made with the word."""
    return quotes(words, column) and most(_is_phrase_with(word, cell) for word, cell in _pairs(words, column))


def _is_phrase_with(word: str, cell: str) -> bool:
    phrase = cells.without_furigana(cell)
    return word in phrase and len(phrase) > len(word) + 1 and not cells.read_word(phrase).reading


def adds_nothing(words: Column, column: Column) -> bool:
    """Whether leaving a column out is not worth a mention."""
    if column.role == "jlpt_level":
        return column.is_empty
    is_second_reading = column.role == "reading" and column.holds_readings
    return column.role == headers.IGNORED or column.is_bookkeeping or is_second_reading or quotes(words, column)


def is_romaji_of(readings: Column, column: Column) -> bool:
    """Whether a column spells the readings, or the words, in Latin letters."""
    return most(_sounds_alike(japanese, letters) for japanese, letters in _pairs(readings, column))


def _sounds_alike(japanese: str, letters: str) -> bool:
    sounds = set(map(romaji.short_sound, romaji.kana_readings(letters)))
    if not sounds:
        return False
    readings = dictionary.likely_readings(fold(cells.reading_of(japanese)))
    return not sounds.isdisjoint(map(romaji.short_sound, readings))


def japaneseness(column: Column, readings: Column | None) -> float:
    """Above zero for Japanese words, below it for Chinese ones."""
    if column.is_mixed:
        # Its openings may as well be those of definitions, or repeat another column's word with a reading.
        score = column.share(_opens_with_a_word)
        first_glosses = [lines[0] for lines in column.glosses]
        score += sum(map(cells.is_known_reading, column.sample, first_glosses)) / len(column.sample)
    else:
        score = column.share(_is_japanese_without_english) - column.share(_may_be_a_definition) / 2
    score -= 2 * column.share(cells.is_chinese)
    if readings and (pairs := _pairs(column, readings)):
        confirmed = [fold(reading) in dictionary.likely_readings(fold(bare(word))) for word, reading in pairs]
        if column.is_mixed and dictionary.available() and not most(confirmed):
            return -1
        score += 2 * sum(confirmed) / len(confirmed)
    return score


def _cannot_be_chinese(text: str) -> bool:
    """It has kana, or a kanji that simplified Chinese lacks."""
    return count_kana(text) > 0 or any(not kanji.encode("gb2312", "ignore") for kanji in kanji_in(text))


def _is_japanese_without_english(cell: str) -> bool:
    return _cannot_be_chinese(cell) and not re.search("[a-z]{3}", cell)


def _opens_with_a_word(cell: str) -> bool:
    word = cells.read_word(cell).expression
    return _cannot_be_chinese(word) and _is_word(word)


def _is_word(text: str) -> bool:
    return not is_kana(text) and (dictionary.is_dictionary_form(bare(text)) or not dictionary.available())


def _may_be_a_definition(cell: str) -> bool:
    text = bare(cell)
    return len(text) > _LONGEST_USUAL_WORD and not is_kana(text) and count_kana(text) > 0 and not _is_word(text)
