"""The flashcards' page. It is the same for every learner, since a host may keep a copy."""

from japanese_learning_mcp import __version__
from japanese_learning_mcp.config import SERVER_NAME
from japanese_learning_mcp.models.terms import MEANING_FIELDS, PAGE_SIZE, PASS_SCORE

from .rendering import labels, render


def render_cards() -> str:
    """One HTML page with the labels of both languages, which reaches the memory only through its host."""
    settings = {
        "app": {"name": SERVER_NAME, "version": __version__},
        "labels": {language: labels("cards", language) for language in ("en", "zh")},
        "meaningFields": MEANING_FIELDS,
        "roundSize": PAGE_SIZE,
        "passScore": PASS_SCORE,
    }
    return render("cards.html", None, settings=settings)
