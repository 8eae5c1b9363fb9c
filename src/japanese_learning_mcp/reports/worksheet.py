"""The printable sheet."""

import re
from typing import NamedTuple

from japanese_learning_mcp.models.records import Question, Worksheet

from .rendering import labels, render

_GAP = re.compile("＿{2,8}")
_SECTIONS = ("romaji", "kana", "reading", "meaning", "word", "gap", "choice", "correct")


class Numbered(NamedTuple):
    number: int
    question: Question


class _Piece(NamedTuple):
    text: str
    is_marked: bool


def numbered(sheet: Worksheet) -> list[Numbered]:
    """The questions as they are printed: section by section, and numbered through."""
    ordered = sorted(sheet.questions, key=lambda question: _SECTIONS.index(_section_of(question)))
    return [Numbered(number, question) for number, question in enumerate(ordered, start=1)]


def instructions(language: str | None) -> list[str]:
    """The fixed texts that may stand on the same page as the questions."""
    return [text for name, text in labels("worksheet", language or "en").items() if not name.startswith("key")]


def why_short(sheet: Worksheet, language: str | None) -> list[str]:
    """In sentences: what did not fit, or why there are fewer questions than were asked for."""
    texts = labels("worksheet", language or "en")
    if sheet.is_full:
        return [texts["left_out"].format(f"{sheet.left_out:,}")] if sheet.left_out else []
    reasons = [texts[name].format(f"{count:,}") for name, count in sheet.shortfall._asdict().items() if count]
    return reasons or [texts["nothing_more" if sheet.questions else "nothing_due"]]


def render_worksheet(sheet: Worksheet) -> str:
    """One HTML page for A4 paper, with the answer key on a sheet of its own."""
    questions = numbered(sheet)
    sections: dict[str, list[Numbered]] = {}
    for each in questions:
        sections.setdefault(_section_of(each.question), []).append(each)
    return render(
        "worksheet.html",
        sheet.language,
        sheet=sheet,
        questions=questions,
        sections=sections,
        reasons=why_short(sheet, sheet.language),
        pieces=_pieces,
    )


def _section_of(question: Question) -> str:
    if question.item_type == "kana" and question.kind != "choice":
        return "romaji" if question.wants_romaji else "kana"
    return question.kind


def _pieces(question: Question) -> list[_Piece]:
    """The text around its wrong parts, or around its gap, which must not break across lines."""
    pieces = []
    reach = 0
    for start, end in question.marked or [gap.span() for gap in _GAP.finditer(question.text)]:
        start = max(start, reach)
        pieces += [_Piece(question.text[reach:start], False), _Piece(question.text[start:end], True)]
        reach = max(reach, end)
    pieces.append(_Piece(question.text[reach:], False))
    return [piece for piece in pieces if piece.text]
