"""Questions that cut a word out of one of its examples."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from japanese_learning_mcp.japanese import dictionary, passage
from japanese_learning_mcp.japanese.dictionary import Token
from japanese_learning_mcp.japanese.furigana import without_furigana
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import bare, fold, kanji_in
from japanese_learning_mcp.models.records import Question
from japanese_learning_mcp.services.lookup.spotting import Spotter
from japanese_learning_mcp.store.rows import Example

from . import cues, forms, secrets
from .fairness import Draft
from .lexicon import Lexicon
from .words import Word

GAP = "＿＿＿＿"
LONGEST_SENTENCE = 120
_LONGEST_TRANSLATION = 200
# Endings that their form's name leaves no choice about. 行きません could also be 行かないです.
_NAMED_ENDINGS = ("", "ます", "ました", "ましょう", "た", "だ", "て", "で", "ば", "ない", "なかった", "たです")


class Gap(NamedTuple):
    sentence: str
    start: int
    end: int
    # The labels of the form that the answer has.
    form: tuple[str, ...]
    in_kana: str | None
    translation: str | None

    @property
    def text(self) -> str:
        return self.sentence[: self.start] + GAP + self.sentence[self.end :]

    @property
    def answer(self) -> str:
        return self.sentence[self.start : self.end]


def gaps_in(spotter: Spotter, seq: int, word: Word, examples: Sequence[Example]) -> Iterator[Gap]:
    """One for each example that holds the item once, as a word of its own and in a form that can be asked for."""
    for example in examples:
        sentence = without_furigana(example.sentence)
        if len(sentence) > LONGEST_SENTENCE:
            continue
        tokens = list(dictionary.tokenize(sentence))
        places = {place for place in spotter.words(sentence, tokens) if place.item == seq}
        if len({place.start for place in places}) != 1:
            continue
        place = max(places)
        uncut = Gap(sentence, place.start, place.end, (), None, example.translation)
        gap = _with_form(uncut, word, tokens) if tokens else _as_saved(uncut, word)
        if gap and len(bare(gap.text.replace(GAP, ""))) > 1:
            yield gap._replace(in_kana=_in_kana(gap, word, tokens))


def gap_questions(lexicon: Lexicon, word: Word, gap: Gap) -> Iterator[Draft]:
    question = Question("gap", "usage", None, gap.text, gap.answer, note=gap.in_kana, directions=gap.form)
    hidden = secrets.of_texts(filter(None, [gap.answer, gap.in_kana]))
    translation = _readable_translation(gap, word)
    for cue in cues.cues_for(lexicon, word):
        asked = question._replace(hint=cue.text)
        if not cue.in_kana:
            cue = cue._replace(secrets=cue.secrets.plus(hidden))
        elif gap.in_kana:
            asked = asked._replace(answer=gap.in_kana, note=gap.answer)
        else:
            continue
        # A pattern's gloss is a description, and only the translation shows what it does in this sentence.
        if word.item_type == "grammar" and translation:
            yield cue.completing(asked._replace(context=translation))
        yield cue.completing(asked)
    if translation and word.openings():
        hidden = hidden.plus(secrets.of_word(word))
        if not cues.shows_word(translation, word, hidden):
            cue = cues.narrowed(lexicon, word, word.meaning or translation, hidden, in_kana=False)
            cue = cue._replace(opening=cue.opening or word.openings()[0])
            yield cue.completing(question._replace(context=translation))


def _readable_translation(gap: Gap, word: Word) -> str | None:
    """Whoever is shown a meaning in Chinese may read no English."""
    if not gap.translation or len(gap.translation) > _LONGEST_TRANSLATION:
        return None
    language = language_of(gap.translation)
    if language == "ja" or (word.meaning and (language == "en") != (language_of(word.meaning) == "en")):
        return None
    return gap.translation


def _as_saved(gap: Gap, word: Word) -> Gap | None:
    """Without the dictionary no form can be named, so only the saved spelling is asked for."""
    if gap.answer not in word.spellings:
        return None
    return gap if kanji_in(gap.answer[-1]) or word.item_type == "grammar" else gap._replace(form=("dictionary_form",))


def _with_form(gap: Gap, word: Word, tokens: Sequence[Token]) -> Gap | None:
    inside = [index for index, token in enumerate(tokens) if gap.start <= token.start < gap.end]
    if not inside or tokens[inside[0]].start != gap.start or tokens[inside[-1]].end != gap.end:
        return None
    last = tokens[inside[-1]]
    if _is_written_as(gap.answer, word):
        return gap._replace(form=_form_as_saved(last, word))
    # 書ける is not 書く, nor ちゃう てしまう.
    if not last.part_of_speech.inflects or not _is_written_as(gap.sentence[gap.start : last.start] + last.base, word):
        return None
    end = passage.end_of_endings(tokens, inside[-1])
    endings = [token for token in tokens if gap.end <= token.start < end]
    form = forms.form_of(last, endings)
    if form and gap.sentence[gap.end : end] in _NAMED_ENDINGS:
        return gap._replace(end=end, form=form)
    # Before a comma, 行き and 行って both fit.
    following = tokens[inside[-1] + 1 : inside[-1] + 2]
    if following and following[0].surface.isalpha():
        return gap._replace(form=("joining_form",))
    return None


def _form_as_saved(last: Token, word: Word) -> tuple[str, ...]:
    """Nothing for a word that has no other form, or a pattern that is a form, as ～ました is."""
    if not last.part_of_speech.inflects or last.is_inflected or last.standard in ("ます", "です", "た", "ず"):
        return ()
    return ("plain", "present") if word.item_type == "grammar" else ("dictionary_form",)


def _is_written_as(text: str, word: Word) -> bool:
    if text in word.spellings or fold(text) in word.sounds:
        return True
    return bool(kanji_in(text)) and not dictionary.likely_readings(text).isdisjoint(word.sounds)


def _in_kana(gap: Gap, word: Word, tokens: Sequence[Token]) -> str | None:
    """By the saved reading where that can be done, since the dictionary only guesses."""
    if not kanji_in(gap.answer):
        return None
    for spelling in word.spellings:
        stem = _shared_start(spelling, gap.answer)
        okurigana = spelling.removeprefix(stem)
        ending = gap.answer.removeprefix(stem)
        # The sound of 来 changes with its form.
        if kanji_in(okurigana + ending) or (stem.endswith("来") and ending != okurigana):
            continue
        sounds = [sound.removesuffix(okurigana) + ending for sound in word.sounds if sound.endswith(okurigana)]
        if sounds:
            return sounds[0]
    return "".join(token.reading for token in tokens if gap.start <= token.start < gap.end) or None


def _shared_start(first: str, second: str) -> str:
    while not second.startswith(first):
        first = first[:-1]
    return first
