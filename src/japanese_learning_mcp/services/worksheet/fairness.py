"""Keeping a worksheet's questions from giving away their own answer or another's."""

from collections.abc import Iterable
from typing import NamedTuple

from japanese_learning_mcp.japanese.normalize import kanji_in
from japanese_learning_mcp.models.records import Question
from japanese_learning_mcp.store.text_index import searchable

from .secrets import Secrets, Shown, shown_by


class Draft(NamedTuple):
    """A question that may go on the sheet, with what would give its answer away."""

    question: Question
    secrets: Secrets

    @property
    def cues(self) -> Shown:
        """All that it prints but the choices, which have to hold the answer."""
        question = self.question
        # An opening is no word, so its み is no form of みる.
        opening = Shown(searchable(question.opening or ""))
        return shown_by(question.text, question.hint, question.context).plus(opening)

    @property
    def tells_itself(self) -> bool:
        return self.secrets.are_in(self.cues)


class FairQuestions:
    """The questions on a sheet so far, with all that they show and all that they ask for."""

    def __init__(self, instructions: Iterable[str]) -> None:
        self.questions: list[Question] = []
        self._instructions = searchable(" ".join(instructions))
        self._shown = Shown()
        self._secrets = Secrets()

    def add_if_fair(self, draft: Draft) -> bool:
        """Add the question unless it repeats one, shows an answer, or has its answer shown."""
        question = draft.question
        if draft.secrets.are_in(self._shown) or draft.tells_itself or self._is_in_instructions(question):
            return False
        shown = draft.cues.plus(shown_by(*question.choices))
        if self._secrets.are_in(shown) or _as_printed(question) in map(_as_printed, self.questions):
            return False
        self.questions.append(question)
        self._shown = self._shown.plus(shown)
        self._secrets = self._secrets.plus(draft.secrets)
        return True

    def _is_in_instructions(self, question: Question) -> bool:
        """A Chinese sheet is headed 练习, which is 練習. One character of a heading tells nothing."""
        answer = searchable(question.answer)
        return len(kanji_in(answer)) > 1 and answer in self._instructions


def _as_printed(question: Question) -> tuple[object, ...]:
    return question.kind, question.text, question.hint, question.choices, question.opening, question.context
