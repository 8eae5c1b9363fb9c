"""Keeping a worksheet's questions from giving away their own answer or another's."""

from difflib import SequenceMatcher
from typing import NamedTuple

from japanese_learning_mcp.japanese.normalize import bare, is_kana, kanji_in, reading_alternatives
from japanese_learning_mcp.models.records import Question
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.text_index import searchable

from .questions import Exercises

_ASKING_FOR_THE_WORD = ("word", "gap", "choice")
_SHOWING_A_SENTENCE = ("gap", "choice", "correct")


class _Secrets(NamedTuple):
    """Texts that would give a question's answer away, in `searchable` form."""

    from_itself: set[str]
    from_others: set[str]


class FairQuestions:
    """The questions on a sheet so far, with all that they show and all that they ask for."""

    def __init__(self, exercises: Exercises) -> None:
        self.questions: list[Question] = []
        self._exercises = exercises
        self._shown = ""
        self._secrets: set[str] = set()
        self._items_shown: set[int] = set()
        self._items_wanted: set[int] = set()

    def add_if_fair(self, question: Question, item: Item | None) -> bool:
        """Add the question unless it repeats one, shows an answer, or has its answer shown."""
        cues = searchable(f"{question.text} {question.hint or ''}")
        shown = f"{cues} {searchable(' '.join(question.choices))}"
        secrets = _secrets(question, item)
        if _gives_away(cues, secrets.from_itself) or _as_printed(question) in map(_as_printed, self.questions):
            return False
        if _gives_away(self._shown, secrets.from_others) or _gives_away(shown, self._secrets):
            return False
        # 行った gives away 行く, though they share only one character.
        items_shown: set[int] = set()
        if question.kind in _SHOWING_A_SENTENCE:
            items_shown = self._exercises.items_in(question.text)
        items_wanted: set[int] = set()
        if item and question.kind in _ASKING_FOR_THE_WORD and kanji_in(item.expression):
            items_wanted.add(item.seq)
        if items_wanted & self._items_shown or items_shown & self._items_wanted:
            return False
        self.questions.append(question)
        self._shown += f"\n{shown}"
        self._secrets |= secrets.from_others
        self._items_shown |= items_shown
        self._items_wanted |= items_wanted
        return True


def _gives_away(text: str, secrets: set[str]) -> bool:
    return any(secret in text for secret in secrets)


def _as_printed(question: Question) -> tuple[object, ...]:
    return question.kind, question.text, question.hint, question.choices


def _secrets(question: Question, item: Item | None) -> _Secrets:
    answers = set(reading_alternatives(question.answer)) if question.kind == "reading" else {bare(question.answer)}
    stems: set[str] = set()
    if item and question.kind in _ASKING_FOR_THE_WORD:
        word = bare(item.expression)
        answers |= {word, *reading_alternatives(item.reading)}
        # A Chinese meaning often is the word's kanji, and an inflection shows all but its ending.
        stems = {kanji_in(word), word[:-1] if len(word) > 2 else word}
    # One or two kana turn up everywhere by chance, and tell nothing.
    from_others = {answer for answer in answers if not is_kana(answer) or len(answer) > 2}
    from_others |= {stem for stem in stems if len(stem) > 1 and kanji_in(stem)}
    from_itself = {*from_others, *stems, bare(question.answer)} - {""}
    if question.kind == "correct":
        from_others |= _corrected_parts(question)
    return _Secrets(set(map(searchable, from_itself)), set(map(searchable, from_others)))


def _corrected_parts(question: Question) -> set[str]:
    """What a correction changes, with a little on either side: 電車に乗 of 電車に乗ります."""
    parts = set()
    for step, _, _, start, end in SequenceMatcher(None, question.text, question.answer).get_opcodes():
        part = question.answer[max(0, start - 2) : end + 1]
        if step != "equal" and len(part) > 2:
            parts.add(part)
    return parts
