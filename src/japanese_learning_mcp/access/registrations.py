"""Clients that have registered. Anyone may do so, and it gives no access."""

import json
from typing import NamedTuple

from japanese_learning_mcp.errors import clip

from .file import AccessFile

MOST_UNPAIRED = 600
NAME_LIMIT = 80


class Registration(NamedTuple):
    id: str
    name: str
    redirect_uris: list[str]
    auth_method: str | None
    # The SDK compares it as it is. It opens nothing without a token.
    secret: str | None


def one_line(name: str) -> str:
    """A name that cannot forge a row of a list, or turn the text beside it around."""
    visible = "".join(each if each.isprintable() else " " for each in name)
    return clip(" ".join(visible.split()), NAME_LIMIT)


def save(file: AccessFile, client: Registration) -> None:
    """The oldest clients without a pairing make room, so strangers can neither fill the file nor oust a paired one."""
    with file.transaction(write=True) as conn:
        conn.execute(
            "INSERT INTO clients (id, name, redirect_uris, auth_method, secret) VALUES (?, ?, ?, ?, ?)",
            (client.id, one_line(client.name), json.dumps(client.redirect_uris), client.auth_method, client.secret),
        )
        conn.execute(
            """DELETE FROM clients WHERE seq IN (
                SELECT seq FROM clients WHERE NOT EXISTS (SELECT 1 FROM pairings WHERE client = clients.id)
                ORDER BY seq DESC LIMIT -1 OFFSET ?
            )""",
            (MOST_UNPAIRED,),
        )


def find(file: AccessFile, client_id: str) -> Registration | None:
    with file.transaction() as conn:
        row = conn.execute(
            "SELECT name, redirect_uris, auth_method, secret FROM clients WHERE id = ?", (client_id,)
        ).fetchone()
    if row is None:
        return None
    name, redirect_uris, auth_method, secret = row
    return Registration(client_id, name, json.loads(redirect_uris), auth_method, secret)
