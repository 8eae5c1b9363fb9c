"""Questions that hand the learner their own wrong sentence.

駅まで走りました is fine Japanese, and wrong only for someone who walked. So the wrong part is marked, and whatever
the correction brings in has to be named: a word by its meaning, an ending by its form, or all of it by the prompt.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from japanese_learning_mcp.japanese import dictionary, passage
from japanese_learning_mcp.japanese.dictionary import Token
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import bare, count_kana, fold, kanji_in
from japanese_learning_mcp.models.records import Question
from japanese_learning_mcp.store.rows import Mistake
from japanese_learning_mcp.store.text_index import searchable

from . import cues, forms, secrets
from .fairness import Draft
from .gaps import LONGEST_SENTENCE
from .lexicon import Lexicon
from .secrets import Secrets
from .words import Word

_LONGEST_PROMPT = 200
# The rest of a sentence decides among these. Others, such as も and から, say something of their own.
_PARTICLES_OF_GRAMMAR = ("を", "に", "で", "が", "は", "へ", "と", "の")
_MARKING_A_SUBJECT = ("が", "は")
_GOING = ("行く", "来る", "帰る", "戻る", "向かう", "出掛ける", "引っ越す")
_QUESTION_WORDS = ("誰", "だれ", "何", "なに", "どこ", "どれ", "どちら", "どっち", "どの", "どんな", "いつ")
_ASKS_TO_TRANSLATE = re.compile(r"translat|\b(?:you|to) say\b|\bsay\b[^.?]*[\"“:]|翻译|翻譯|译成|怎么说|訳|[_＿→]")
_OPENS_A_STATEMENT = re.compile(r"(?:i|we|he|she|they|it|my|our|his|her|the|this|that|there)\b|[我他她这那]|[昨今明]天")
_LEAVES_IT_OPEN = re.compile(
    r"\?|[吗呢][。]?$|^(?:please )?(?:tell|talk|describe|write|introduce|explain|answer|use|make|role|free)\b"
    r"|\b(?:about|practice|conversation|chat|diary|essay)\b|[说谈聊讲]{2}|一下|介绍|描述|造句|练习|对话|会话|日记|作文"
)


class _Phrase(NamedTuple):
    """A word with its endings, or a particle."""

    word: Token
    endings: list[Token]

    @property
    def end(self) -> int:
        return (self.endings or [self.word])[-1].end

    @property
    def text(self) -> str:
        return "".join(token.surface for token in (self.word, *self.endings))

    @property
    def is_particle(self) -> bool:
        return passage.is_function_word(self.word)


class _Changes(NamedTuple):
    marked: tuple[tuple[int, int], ...]
    removed: list[_Phrase]
    added: list[_Phrase]


def correction_questions(lexicon: Lexicon, mistake: Mistake, word: Word | None) -> Iterator[Draft]:
    """`word` is the item that the mistake belongs to."""
    wrong = mistake.user_answer or ""
    right = mistake.expected_answer or ""
    if not _is_japanese(wrong) or not _is_japanese(right) or searchable(bare(wrong)) == searchable(bare(right)):
        return
    # One wrong word is no sentence, and its item is asked like any other.
    if word and (bare(right) in word.spellings or fold(bare(right)) in word.sounds or right == word.meaning):
        return
    changes = _changes(wrong, right)
    question = Question("correct", "usage", None, wrong, right, note=mistake.explanation, marked=changes.marked)
    question = question._replace(also_right=_with_other_particle(right, changes))
    hidden = secrets.of_texts([bare(right)]).plus(_corrected_parts(wrong, right))
    prompt = mistake.prompt if len(mistake.prompt or "") <= _LONGEST_PROMPT else None
    named = list(_naming_the_changes(lexicon, Draft(question, hidden), changes, mistake, word))
    if prompt and _says_what_was_meant(prompt):
        for draft in [*named, Draft(question, hidden)]:
            yield draft._replace(question=draft.question._replace(context=prompt))
    yield from named


def _naming_the_changes(
    lexicon: Lexicon, draft: Draft, changes: _Changes, mistake: Mistake, word: Word | None
) -> Iterator[Draft]:
    """The question with directions to its one answer, if the changes are simple enough for that."""
    had = [phrase for phrase in _phrases(draft.question.text) if not phrase.is_particle]
    words = [phrase for phrase in changes.added if not phrase.is_particle]
    particles = [phrase for phrase in changes.added if phrase.is_particle]
    if not had or len(words) > 1 or not _are_decided_by_grammar(particles):
        return
    if _changes_only_the_sense(changes, draft.question.text):
        return
    is_conjugation = mistake.problem_type == "conjugation"
    dropped = [phrase for phrase in changes.removed if not phrase.is_particle]
    if len(dropped) > len(words) and not (is_conjugation and _begin_alike(dropped, words)):
        return
    directions: tuple[str, ...] = ()
    if particles or not words:
        if not changes.marked or (not words and mistake.problem_type in ("meaning", "reading", "pronunciation")):
            return
        directions = ("particle", "not_the_subject") if _unseats_the_subject(changes) else ("particle",)
    if not words:
        yield draft._replace(question=draft.question._replace(directions=directions))
        return
    [new] = words
    if new.word.part_of_speech.inflects or new.endings:
        form = ("joining_form",) if new.text.endswith("な") else forms.form_of(new.word, new.endings)
        if form is None:
            return
        directions += form
    question = draft.question._replace(directions=directions)
    lemma = passage.headword(new.word)
    if any(passage.headword(old.word) == lemma for old in dropped) or (is_conjugation and _begin_alike(dropped, words)):
        yield draft._replace(question=question)
        return
    wanted = _word_named(lexicon, new.word, word)
    for cue in cues.cues_for(lexicon, wanted) if wanted else ():
        if not cue.in_kana:
            asked = question._replace(hint=cue.text, also_right=())
            yield cue._replace(secrets=cue.secrets.plus(draft.secrets)).completing(asked)


def _are_decided_by_grammar(particles: Sequence[_Phrase]) -> bool:
    """Not the のに of "although", nor the が of "but"."""
    if any(first.end == second.word.start for first, second in pairwise(particles)):
        return False
    for particle in particles:
        if particle.text not in _PARTICLES_OF_GRAMMAR or particle.word.part_of_speech.is_conjunctive_particle:
            return False
    return True


def _changes_only_the_sense(changes: _Changes, wrong: str) -> bool:
    """友達に書く is as good as 友達と書く, and は as が unless a question word rules one out."""
    removed = {phrase.text for phrase in changes.removed if phrase.is_particle}
    added = {phrase.text for phrase in changes.added if phrase.is_particle}
    if "と" in added and removed:
        return True
    is_swap = bool(removed and added) and (removed | added) == set(_MARKING_A_SUBJECT)
    return is_swap and not _has_question_word(wrong)


def _has_question_word(text: str) -> bool:
    return any(phrase.word.surface in _QUESTION_WORDS for phrase in _phrases(text))


def _unseats_the_subject(changes: _Changes) -> bool:
    """猫が食べました is fine, unless the cat was eaten."""
    had_one = any(phrase.text in _MARKING_A_SUBJECT for phrase in changes.removed)
    particles = [phrase.text for phrase in changes.added if phrase.is_particle]
    return had_one and len(particles) == 1 and particles[0] not in _MARKING_A_SUBJECT


def _is_japanese(text: str) -> bool:
    return len(text) <= LONGEST_SENTENCE and count_kana(text) > 0 and language_of(text) == "ja"


def _says_what_was_meant(prompt: str) -> bool:
    """A sentence to translate does. "What did you do yesterday?" does not, nor "Lesson 5", nor talk in Japanese."""
    text = fold(prompt)
    if _ASKS_TO_TRANSLATE.search(text):
        return True
    return language_of(prompt) != "ja" and bool(_OPENS_A_STATEMENT.match(text)) and not _LEAVES_IT_OPEN.search(text)


def _phrases(text: str) -> list[_Phrase]:
    phrases: list[_Phrase] = []
    before: Token | None = None
    for token in dictionary.tokenize(text):
        if not any(map(str.isalnum, token.surface)):
            before = None
            continue
        if before and forms.is_ending(token, before):
            phrases[-1].endings.append(token)
        else:
            phrases.append(_Phrase(token, []))
        before = token
    return phrases


def _changes(wrong: str, right: str) -> _Changes:
    had = _phrases(wrong)
    has = _phrases(right)
    marked = []
    removed: list[_Phrase] = []
    added: list[_Phrase] = []
    for step, old_start, old_end, start, end in _steps(had, has):
        if step == "equal":
            continue
        removed += had[old_start:old_end]
        added += has[start:end]
        # Where something is missing, the word before the place is marked.
        around = had[old_start:old_end] or had[max(0, old_start - 1) : max(1, old_start)]
        if around:
            marked.append((around[0].word.start, around[-1].end))
    return _Changes(tuple(dict.fromkeys(marked)), removed, added)


def _steps(had: Sequence[_Phrase], has: Sequence[_Phrase]) -> Sequence[tuple[str, int, int, int, int]]:
    """Like a diff's opcodes. A diff would see a moved に in 駅に友達を会った, where two particles were changed."""
    old = [phrase.text for phrase in had]
    new = [phrase.text for phrase in has]
    if [phrase.is_particle for phrase in had] != [phrase.is_particle for phrase in has]:
        return SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [("replace", at, at + 1, at, at + 1) for at in range(len(old)) if old[at] != new[at]]


def _begin_alike(dropped: Sequence[_Phrase], words: Sequence[_Phrase]) -> bool:
    """The dictionary cannot read 食べりました, but it is plainly meant for the word that opens as it does."""
    return bool(dropped and words) and dropped[0].text[0] == words[0].text[0]


def _word_named(lexicon: Lexicon, token: Token, own: Word | None) -> Word | None:
    lemma = passage.headword(token)
    if own and (lemma in own.spellings or (not kanji_in(lemma) and fold(lemma) in own.sounds)):
        return own
    found = lexicon.spelled("vocabulary", dict.fromkeys([token.standard, lemma]))
    sound = passage.headword_reading(token)
    for word in found:
        if lexicon.can_be_read(word) and (sound in word.sounds or not word.sounds):
            return word
    return None


def _with_other_particle(right: str, changes: _Changes) -> tuple[str, ...]:
    """The sentence with a particle that is as good as the one that the correction put in."""
    phrases = _phrases(right)
    refused = [phrase.text for phrase in changes.removed]
    found = []
    for before, particle, after in zip(phrases, phrases[1:], phrases[2:], strict=False):
        if particle not in changes.added or not _is_plain_noun(before):
            continue
        other = None
        if after.word.standard in _GOING:
            other = {"に": "へ", "へ": "に"}.get(particle.text)
        # Only in a simple statement: 私が作った料理 and 誰が来る take no は.
        if after is phrases[-1] and particle.text in _MARKING_A_SUBJECT and not _has_question_word(right):
            other = {"が": "は", "は": "が"}[particle.text]
        if other and other not in refused:
            found.append(right[: particle.word.start] + other + right[particle.end :])
    return tuple(found)


def _is_plain_noun(phrase: _Phrase) -> bool:
    """Not a time, as in 九時に行く, nor a purpose, as in 会いに行く."""
    kind = phrase.word.part_of_speech
    return (kind.is_noun or kind.is_pronoun) and not (kind.may_be_adverb or kind.may_be_counter or kind.is_numeral)


def _corrected_parts(wrong: str, right: str) -> Secrets:
    """What a correction changes, with a little on either side: 電車に乗 of 電車に乗ります, and に乗 too."""
    parts = set()
    for step, _, _, start, end in SequenceMatcher(None, wrong, right).get_opcodes():
        if step == "equal":
            continue
        for part in (right[max(0, start - 2) : end + 1], right[start : end + 1]):
            is_telling = len(part) > 2 or (len(part) > 1 and kanji_in(part))
            if is_telling and searchable(part) not in searchable(wrong):
                parts.add(part)
    return secrets.of_texts(parts)
