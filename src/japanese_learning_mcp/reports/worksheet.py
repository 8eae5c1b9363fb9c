"""The printable sheet."""

from typing import NamedTuple

from japanese_learning_mcp.models.records import Question, Worksheet

from .rendering import render

_SECTIONS = ("reading", "meaning", "word", "gap", "choice", "correct")


class Numbered(NamedTuple):
    number: int
    question: Question


def numbered(sheet: Worksheet) -> list[Numbered]:
    """The questions as they are printed: section by section, and numbered through."""
    ordered = sorted(sheet.questions, key=lambda question: _SECTIONS.index(question.kind))
    return [Numbered(number, question) for number, question in enumerate(ordered, start=1)]


def render_worksheet(sheet: Worksheet) -> str:
    """One HTML page for A4 paper, with the answer key on a sheet of its own."""
    questions = numbered(sheet)
    sections: dict[str, list[Numbered]] = {}
    for each in questions:
        sections.setdefault(each.question.kind, []).append(each)
    return render("worksheet.html", sheet.language, sheet=sheet, questions=questions, sections=sections)
