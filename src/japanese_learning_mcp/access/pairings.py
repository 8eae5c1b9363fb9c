"""Pairings and their tokens. A pairing is one consent of the learner's, and its tokens end with it."""

import logging
import secrets
import sqlite3
from contextlib import suppress
from typing import Literal, NamedTuple

from japanese_learning_mcp.clock import DAY, HOUR, MINUTE
from japanese_learning_mcp.errors import StorageError

from .file import AccessFile, digest
from .registrations import Registration

Kind = Literal["code", "access", "refresh"]

LIFETIMES: dict[Kind, int] = {"code": 5 * MINUTE, "access": HOUR, "refresh": 90 * DAY}
# Clients refresh once for each call in flight, so a repeat that comes at once is no sign of theft.
GRACE_SECONDS = 60

_COLUMNS = "id, name, client, host, address, request, paired_at, used_at"
_IS_LIVE = """EXISTS (
    SELECT 1 FROM tokens WHERE pairing = pairings.id AND (expires_at IS NULL OR expires_at > :now)
)"""

_log = logging.getLogger(__name__)


class Pairing(NamedTuple):
    id: str
    name: str
    # These four are None if `pair --token` made it.
    client: str | None
    host: str | None
    address: str | None
    # The authorization request that the learner consented to, as JSON.
    request: str | None
    paired_at: int
    used_at: int | None


class Token(NamedTuple):
    pairing: Pairing
    kind: Kind
    expires_at: int | None
    spent_at: int | None

    def is_good(self, kind: Kind, address: str, now: int) -> bool:
        """Whether it is of this kind, was issued for this address and has not expired. It may have been spent."""
        if self.kind != kind or self.pairing.address not in (None, address):
            return False
        return self.expires_at is None or now < self.expires_at


class Issued(NamedTuple):
    access: str
    refresh: str


def pair_client(file: AccessFile, client: Registration, *, host: str, address: str, request: str) -> str:
    """Returns the authorization code, which the client exchanges for its first tokens."""
    now = file.clock()
    pairing = Pairing(_new_id(), client.name, client.id, host, address, request, now, None)
    with file.transaction(write=True) as conn:
        conn.execute(f"DELETE FROM pairings WHERE NOT {_IS_LIVE}", {"now": now})
        _insert(conn, pairing)
        code = _mint(conn, pairing, "code", now + LIFETIMES["code"])
    _log.info("Paired with %s, as %s.", host, pairing.id)
    return code


def pair_by_token(file: AccessFile, name: str) -> tuple[Pairing, str]:
    """For a client without OAuth: a token that works at any address until it is revoked."""
    pairing = Pairing(_new_id(), name, None, None, None, None, file.clock(), None)
    with file.transaction(write=True) as conn:
        _insert(conn, pairing)
        return pairing, _mint(conn, pairing, "access", None)


def find_token(file: AccessFile, secret: str) -> Token | None:
    with file.transaction() as conn:
        return _find_token(conn, secret)


def exchange(file: AccessFile, secret: str) -> Issued | None:
    """Spend a good code or refresh token. One that comes back after its grace was copied, and ends its pairing."""
    now = file.clock()
    with file.transaction(write=True) as conn:
        token = _find_token(conn, secret)
        if token is None:
            return None
        pairing = token.pairing
        if token.spent_at is None:
            # Those that parallel refreshes left over are spent with it, or a thief could keep one going unnoticed.
            conn.execute(
                "UPDATE tokens SET spent_at = ? WHERE pairing = ? AND kind = ? AND spent_at IS NULL",
                (now, pairing.id, token.kind),
            )
        elif abs(now - token.spent_at) > GRACE_SECONDS:
            conn.execute("DELETE FROM pairings WHERE id = ?", (pairing.id,))
            _log.warning(
                "Ended pairing %s with %s: a token of it was used twice. Pair it again.", pairing.id, pairing.host
            )
            return None
        elif token.kind == "code":
            return None
        conn.execute("DELETE FROM tokens WHERE pairing = ? AND expires_at <= ?", (pairing.id, now))
        conn.execute("UPDATE pairings SET used_at = ? WHERE id = ?", (now, pairing.id))
        access = _mint(conn, pairing, "access", now + LIFETIMES["access"])
        refresh = _mint(conn, pairing, "refresh", now + LIFETIMES["refresh"])
        return Issued(access, refresh)


def note_use(file: AccessFile, pairing: Pairing) -> None:
    """To the minute, so that few calls wait for the disk."""
    now = file.clock()
    if pairing.used_at is not None and abs(now - pairing.used_at) < MINUTE:
        return
    # A full disk must not stop the learner from reading.
    with suppress(StorageError), file.transaction(write=True) as conn:
        conn.execute("UPDATE pairings SET used_at = ? WHERE id = ?", (now, pairing.id))


def listed(file: AccessFile) -> list[Pairing]:
    """Those with a token that has not expired, oldest first."""
    if not file.path.exists():
        return []
    with file.transaction() as conn:
        rows = conn.execute(f"SELECT {_COLUMNS} FROM pairings WHERE {_IS_LIVE} ORDER BY rowid", {"now": file.clock()})
        return [Pairing(*row) for row in rows]


def revoke(file: AccessFile, pairing_id: str) -> None:
    with file.transaction(write=True) as conn:
        conn.execute("DELETE FROM pairings WHERE id = ?", (pairing_id,))


def _new_id() -> str:
    return secrets.token_hex(4)


def _insert(conn: sqlite3.Connection, pairing: Pairing) -> None:
    conn.execute(f"INSERT INTO pairings ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", pairing)


def _mint(conn: sqlite3.Connection, pairing: Pairing, kind: Kind, expires_at: int | None) -> str:
    # In hex, a double click selects all of it, and no command takes it for a flag.
    secret = secrets.token_hex(32)
    conn.execute("INSERT INTO tokens VALUES (?, ?, ?, ?, NULL)", (digest(secret), kind, pairing.id, expires_at))
    return secret


def _find_token(conn: sqlite3.Connection, secret: str) -> Token | None:
    row = conn.execute(
        f"SELECT kind, expires_at, spent_at, {_COLUMNS} FROM tokens JOIN pairings ON pairing = id WHERE hash = ?",
        (digest(secret),),
    ).fetchone()
    if row is None:
        return None
    kind, expires_at, spent_at, *pairing = row
    return Token(Pairing(*pairing), kind, expires_at, spent_at)
