"""The printable sheet."""

from japanese_learning_mcp.models.records import Question, Worksheet

from .rendering import render

_SECTIONS = ("reading", "meaning", "word", "gap", "choice", "correct")


def numbered(sheet: Worksheet) -> list[tuple[int, Question]]:
    return list(enumerate(sorted(sheet.questions, key=lambda question: _SECTIONS.index(question.kind)), start=1))


def render_worksheet(sheet: Worksheet) -> str:
    questions = numbered(sheet)
    sections = {kind: [(number, each) for number, each in questions if each.kind == kind] for kind in _SECTIONS}
    return render("worksheet.html", sheet.language, sheet=sheet, questions=questions, sections=sections)
