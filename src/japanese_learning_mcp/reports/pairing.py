"""The page on which the learner lets a client in."""

from typing import NamedTuple

from .rendering import labels, render


class Asking(NamedTuple):
    # Where the access goes. Unlike the name, a client cannot make it up.
    host: str
    is_on_this_device: bool
    client_name: str
    form_url: str
    cancel_url: str
    was_refused: bool
    code_minutes: int
    code_tries: int


def render_pairing(asking: Asking | None, detail: str = "") -> str:
    """In both languages, since anyone may open it and so it reads nothing from the profile."""
    return render("pairing.html", "en", zh=labels("pairing", "zh"), asking=asking, detail=detail)
