"""The one page, on which the learner's code turns a client's request into an authorization code."""

import secrets
from typing import NamedTuple

import jwt
from mcp.server.auth.provider import AuthorizationParams, construct_redirect_uri
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from japanese_learning_mcp.access import pairing_code, pairings, registrations
from japanese_learning_mcp.access.file import AccessFile
from japanese_learning_mcp.access.registrations import Registration
from japanese_learning_mcp.clock import HOUR
from japanese_learning_mcp.reports.pairing import SCRIPT_HASH, Asking, render_pairing

from .addresses import LOOPBACK_HOSTS, Address

PATH = "/pair"

_TICKET_SECONDS = HOUR
_ALGORITHM = "HS256"
_HEADERS = {
    # No form-action, which Chromium also applies to the redirect back to the client.
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'unsafe-hashes' '{SCRIPT_HASH}'; style-src 'unsafe-inline'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    # Under no-referrer, a browser posts the form with the origin "null".
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class _Ticket(NamedTuple):
    client: Registration
    params: AuthorizationParams

    @property
    def host(self) -> str:
        return self.params.redirect_uri.host or ""


class PairingPage:
    """A request travels in a signed ticket, so that a stranger's takes no room here and crowds out no other."""

    def __init__(self, file: AccessFile, address: Address) -> None:
        self._file = file
        self._address = address
        self._key = secrets.token_bytes(32)

    def url_for(self, client_id: str, params: AuthorizationParams) -> str:
        """Where the learner is sent for a request that has been checked."""
        until = self._file.clock() + _TICKET_SECONDS
        claims = {"client": client_id, "params": params.model_dump(mode="json"), "until": until}
        return f"{self._address.origin}{PATH}?ticket={jwt.encode(claims, self._key, _ALGORITHM)}"

    async def handle(self, request: Request) -> Response:
        signed = request.query_params.get("ticket", "")
        ticket = self._opened(signed)
        if ticket is None:
            return start_again()
        is_posted = request.method == "POST"
        if is_posted:
            form = await request.form()
            if pairing_code.redeem(self._file, str(form.get("code", ""))):
                return self._pair(ticket)
        asking = Asking(
            host=ticket.host,
            is_on_this_device=ticket.host in LOOPBACK_HOSTS,
            client_name=ticket.client.name,
            form_url=f"{PATH}?ticket={signed}",
            cancel_url=self._way_back(ticket, error="access_denied"),
            was_refused=is_posted,
            code_minutes=pairing_code.MINUTES,
            code_tries=pairing_code.TRIES,
        )
        return HTMLResponse(render_pairing(asking), 403 if is_posted else 200, _HEADERS)

    def _opened(self, signed: str) -> _Ticket | None:
        try:
            claims = jwt.decode(signed, self._key, [_ALGORITHM])
        except jwt.InvalidTokenError:
            return None
        client = registrations.find(self._file, claims["client"])
        if client is None or claims["until"] <= self._file.clock():
            return None
        return _Ticket(client, AuthorizationParams.model_validate(claims["params"]))

    def _pair(self, ticket: _Ticket) -> Response:
        request = ticket.params.model_copy(update={"state": None}).model_dump_json()
        address = self._address.mcp_url
        code = pairings.pair_client(self._file, ticket.client, host=ticket.host, address=address, request=request)
        return RedirectResponse(self._way_back(ticket, code=code), 303, _HEADERS)

    def _way_back(self, ticket: _Ticket, **outcome: str) -> str:
        params = ticket.params
        return construct_redirect_uri(str(params.redirect_uri), **outcome, state=params.state, iss=self._address.origin)


def start_again() -> Response:
    """The page for a request that cannot be paired, whatever the code."""
    return HTMLResponse(render_pairing(None), 400, _HEADERS)
