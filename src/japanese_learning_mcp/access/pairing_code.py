"""The code by which the learner, at their own computer, lets a client in."""

import hmac
import secrets
import unicodedata
from typing import NamedTuple

from japanese_learning_mcp.clock import MINUTE

from .file import AccessFile, digest

MINUTES = 10
TRIES = 5
# No 0, 1, I, L or O, which are misread, and no U, which is taken for V.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_LENGTH = 8


class PairingCode(NamedTuple):
    text: str
    expires_at: int


def issue(file: AccessFile) -> PairingCode:
    """A new code, which takes the place of any earlier one."""
    letters = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
    expires_at = file.clock() + MINUTES * MINUTE
    with file.transaction(write=True) as conn:
        conn.execute("DELETE FROM pairing_code")
        conn.execute("INSERT INTO pairing_code VALUES (?, ?, ?)", (digest(letters), expires_at, TRIES))
    half = _LENGTH // 2
    return PairingCode(f"{letters[:half]}-{letters[half:]}", expires_at)


def redeem(file: AccessFile, typed: str) -> bool:
    """Use up the code if this is it, and otherwise one of its tries."""
    # An input method types full-width letters, and ー for the hyphen.
    folded = unicodedata.normalize("NFKC", typed).upper()
    letters = "".join(each for each in folded if each.isascii() and each.isalnum())
    if not letters:
        return False
    with file.transaction(write=True) as conn:
        live = conn.execute(
            "SELECT hash FROM pairing_code WHERE expires_at > ? AND tries_left > 0", (file.clock(),)
        ).fetchone()
        if live is None:
            return False
        if hmac.compare_digest(live[0], digest(letters)):
            conn.execute("DELETE FROM pairing_code")
            return True
        conn.execute("UPDATE pairing_code SET tries_left = tries_left - 1")
        return False
