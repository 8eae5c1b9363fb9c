"""The page on which the learner lets a client in."""

import base64
import hashlib
from typing import NamedTuple

from .rendering import labels, render

# A second click would cancel the way back to the client, after the first has used up the code.
_ON_SUBMIT = "if (Date.now() - this.sentAt < 10000) return false; this.sentAt = Date.now()"
SCRIPT_HASH = "sha256-" + base64.b64encode(hashlib.sha256(_ON_SUBMIT.encode()).digest()).decode()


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


def render_pairing(asking: Asking | None) -> str:
    """In both languages, since anyone may open it and so it reads nothing from the profile."""
    return render("pairing.html", "en", zh=labels("pairing", "zh"), asking=asking, on_submit=_ON_SUBMIT)
