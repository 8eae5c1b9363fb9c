"""The SDK's OAuth provider, over the access file."""

import math
import re

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    RegistrationError,
    TokenError,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from pydantic import AnyUrl

from japanese_learning_mcp.access import pairings, registrations
from japanese_learning_mcp.access.file import AccessFile
from japanese_learning_mcp.access.pairings import Kind, Pairing
from japanese_learning_mcp.access.registrations import Registration

from .addresses import LOOPBACK_HOSTS, Address, Redirects
from .pairing_page import PairingPage

MOST_REDIRECT_URIS = 10
LONGEST_REDIRECT_URI = 500
# Proxies refuse a longer one.
LONGEST_PAGE_URL = 8000

_S256_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


class _Client(OAuthClientInformationFull):
    def validate_scope(self, requested_scope: str | None) -> list[str] | None:
        """A pairing opens everything, so scopes mean nothing. Clients ask for some unprompted, such as offline_access."""
        return None

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        """A program on the learner's device listens on whichever port is free (RFC 8252, section 7.3)."""
        if redirect_uri is not None and redirect_uri.host in LOOPBACK_HOSTS:
            for registered in self.redirect_uris or ():
                if _without_port(registered) == _without_port(redirect_uri):
                    return redirect_uri
        return super().validate_redirect_uri(redirect_uri)


def _without_port(uri: AnyUrl) -> tuple[str | None, ...]:
    return (uri.scheme, uri.username, uri.password, uri.host, uri.path, uri.query, uri.fragment)


class Provider(OAuthAuthorizationServerProvider[AuthorizationCode, RefreshToken, AccessToken]):
    """It judges expiry itself, by the file's clock, and so gives the SDK no times."""

    def __init__(self, file: AccessFile, address: Address, redirects: Redirects, page: PairingPage) -> None:
        self._file = file
        self._address = address
        self._redirects = redirects
        self._page = page

    async def register_client(self, client_info: OAuthClientInformationFull) -> None:
        uris = client_info.redirect_uris or []
        if not 1 <= len(uris) <= MOST_REDIRECT_URIS or any(len(uri) > LONGEST_REDIRECT_URI for uri in uris):
            raise RegistrationError(
                "invalid_redirect_uri",
                f"Register 1 to {MOST_REDIRECT_URIS} redirect URIs, of at most {LONGEST_REDIRECT_URI} characters each.",
            )
        for uri in uris:
            if not self._redirects.allow(uri):
                raise RegistrationError(
                    "invalid_redirect_uri",
                    f"{uri} is refused. Redirects go to loopback, or by https to a chat service that this server "
                    "knows. Its owner adds one with serve --allow-redirect HOST.",
                )
        client = Registration(
            id=client_info.client_id,
            name=client_info.client_name or "",
            redirect_uris=[str(uri) for uri in uris],
            auth_method=client_info.token_endpoint_auth_method,
            secret=client_info.client_secret,
        )
        registrations.save(self._file, client)

    async def get_client(self, client_id: str) -> OAuthClientInformationFull | None:
        found = registrations.find(self._file, client_id)
        if found is None:
            return None
        # Parsed here, one without a path gains the slash that the same one in a request gains.
        uris = [AnyUrl(uri) for uri in found.redirect_uris]
        return _Client(
            client_id=found.id,
            client_secret=found.secret,
            token_endpoint_auth_method=found.auth_method,
            # The server may have been started with more hosts when the client registered.
            redirect_uris=[uri for uri in uris if self._redirects.allow(uri)],
        )

    async def authorize(self, client: OAuthClientInformationFull, params: AuthorizationParams) -> str:
        if params.resource and not self._address.is_named_by(params.resource):
            raise AuthorizeError("invalid_target", f"This server issues tokens only for {self._address.mcp_url}")
        if not _S256_CHALLENGE.fullmatch(params.code_challenge):
            raise AuthorizeError("invalid_request", "code_challenge is not an S256 challenge.")
        url = self._page.url_for(client.client_id, params)
        if len(url) > LONGEST_PAGE_URL:
            raise AuthorizeError("invalid_request", "state is too long.")
        return url

    async def load_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: str
    ) -> AuthorizationCode | None:
        request = self._request_behind(authorization_code, "code", client)
        if request is None:
            return None
        return AuthorizationCode(
            code=authorization_code,
            client_id=client.client_id,
            scopes=[],
            expires_at=math.inf,
            code_challenge=request.code_challenge,
            redirect_uri=request.redirect_uri,
            redirect_uri_provided_explicitly=request.redirect_uri_provided_explicitly,
        )

    async def exchange_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: AuthorizationCode
    ) -> OAuthToken:
        return self._exchange(authorization_code.code)

    async def load_refresh_token(self, client: OAuthClientInformationFull, refresh_token: str) -> RefreshToken | None:
        if self._request_behind(refresh_token, "refresh", client) is None:
            return None
        return RefreshToken(token=refresh_token, client_id=client.client_id, scopes=[])

    async def exchange_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        return self._exchange(refresh_token.token)

    async def load_access_token(self, token: str) -> AccessToken | None:
        pairing = self._pairing_of(token, "access")
        if pairing is None:
            return None
        pairings.note_use(self._file, pairing)
        return AccessToken(token=token, client_id=pairing.client or pairing.id, scopes=[])

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        found = pairings.find_token(self._file, token.token)
        if found:
            pairings.revoke(self._file, found.pairing.id)

    def _pairing_of(self, secret: str, kind: Kind) -> Pairing | None:
        token = pairings.find_token(self._file, secret)
        if token is None or not token.is_good(kind, self._address.mcp_url, self._file.clock()):
            return None
        return token.pairing

    def _request_behind(
        self, secret: str, kind: Kind, client: OAuthClientInformationFull
    ) -> AuthorizationParams | None:
        pairing = self._pairing_of(secret, kind)
        if pairing is None or pairing.request is None or pairing.client != client.client_id:
            return None
        return AuthorizationParams.model_validate_json(pairing.request)

    def _exchange(self, secret: str) -> OAuthToken:
        issued = pairings.exchange(self._file, secret)
        if issued is None:
            raise TokenError("invalid_grant", "It has been used already.")
        lifetime = pairings.LIFETIMES["access"]
        return OAuthToken(access_token=issued.access, refresh_token=issued.refresh, expires_in=lifetime)
