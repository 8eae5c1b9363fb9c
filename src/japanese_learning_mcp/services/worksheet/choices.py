"""Questions that offer a word beside the one that it was taken for."""

import zlib
from collections.abc import Iterator, Sequence

from japanese_learning_mcp.japanese import meanings
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import fold, has_japanese
from japanese_learning_mcp.models.records import Question

from . import cues, kana, secrets
from .fairness import Draft
from .gaps import Gap
from .lexicon import Lexicon
from .words import Word

_LONGEST_CHOICE = 40


def choice_questions(lexicon: Lexicon, word: Word, other: Word, gaps: Sequence[Gap], salt: str) -> Iterator[Draft]:
    """Each has a meaning that fits only `word`. Picking one of two shows recognition, and no more."""
    # A tilde or a label on one choice alone would point to it.
    right = word.spellings[0].replace("~", "～")
    wrong = other.spellings[0].replace("~", "～")
    is_a_word = has_japanese(wrong) and max(len(right), len(wrong)) <= _LONGEST_CHOICE
    if not is_a_word or not set(word.spellings).isdisjoint(other.spellings):
        return
    hidden = secrets.of_texts(word.spellings) if word.is_character else secrets.of_word(word)
    cue = kana.sound_of(word) if word.item_type == "kana" else _telling_apart(word, other, hidden)
    if not cue or meanings.also_fits(cue, other.meaning) or (word.item_type == "kana" and _are_one_sound(word, other)):
        return
    homographs = [each for each in lexicon.spelled(other.family, other.spellings[:1]) if not each.is_same_as(other)]
    if any(_may_mean(word, each) for each in homographs):
        # 開く is no choice against 開ける when it is read ひらく.
        if not word.sounds or not other.sounds:
            return
        right += f"（{word.sounds[0]}）"
        wrong += f"（{other.sounds[0]}）"
    reading = None if fold(word.reading or "") in fold(right) else word.reading
    # The order must not tell, and must not change between two printings.
    choices = tuple(sorted((right, wrong), key=lambda choice: zlib.crc32((choice + salt).encode())))
    question = Question("choice", "recognition", None, cue, right, choices=choices, note=reading)
    # The choices are not inflected.
    for gap in (each for each in gaps if each.answer in word.spellings):
        yield Draft(question._replace(text=gap.text, hint=cue), hidden)
    yield Draft(question, hidden)


def _may_mean(word: Word, other: Word) -> bool:
    if meanings.answer_fits(word.meaning or "", other.meaning or ""):
        return True
    return meanings.answer_fits(word.english or "", other.english or "")


def _are_one_sound(word: Word, other: Word) -> bool:
    """じ and ぢ. The cue names no script unless its meaning does, so え and エ may be too."""
    pair = {*word.sounds, *other.sounds}
    is_same_script = (word.spellings[0] in word.sounds) == (other.spellings[0] in other.sounds)
    if len(pair) == 1:
        return not any(gloss.label for gloss in meanings.glosses_of(word.meaning))
    return is_same_script and pair in ({"じ", "ぢ"}, {"ず", "づ"}, {"お", "を"})


def _telling_apart(word: Word, other: Word, hidden: secrets.Secrets) -> str | None:
    """The word's senses that the other lacks. Synonyms have none, and an unsaved word may be one."""
    if not other.is_saved:
        return None
    theirs = other.meaning
    if meanings.also_fits(word.meaning, theirs):
        return None
    is_comparable = theirs and (language_of(theirs) == "en") == (language_of(word.meaning or "") == "en")
    has_english = word.english and other.english
    if not is_comparable and (not has_english or meanings.also_fits(word.english, other.english)):
        return None

    def tells_nothing_or_all(part: str) -> bool:
        is_shared = any(any(map(gloss.is_like, meanings.glosses_of(theirs))) for gloss in meanings.glosses_of(part))
        # 修理 would point to 修理する, though it is the meaning of 直す.
        points_away = cues.has_kanji_of(part, other)
        return is_shared or points_away or cues.shows_word(part, word, hidden)

    return cues.joined(cues.senses(word.meaning, tells_nothing_or_all))
