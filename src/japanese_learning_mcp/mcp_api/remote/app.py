"""The web application: `/mcp` behind a token, the OAuth routes, and the checks that every request passes."""

import logging

from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend, RequireAuthMiddleware
from mcp.server.auth.provider import ProviderTokenVerifier
from mcp.server.auth.routes import build_resource_metadata_url
from mcp.server.mcpserver import MCPServer
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from pydantic import AnyHttpUrl
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from japanese_learning_mcp.access.file import AccessFile
from japanese_learning_mcp.errors import StorageError

from . import limits, oauth
from .addresses import LOOPBACK_HOSTS, MCP_PATH, Address, Redirects
from .pairing_page import PairingPage
from .provider import Provider

_log = logging.getLogger(__name__)


def build_app(server: MCPServer[None], file: AccessFile, address: Address, redirects: Redirects) -> Starlette:
    page = PairingPage(file, address)
    provider = Provider(file, address, redirects, page)
    security = _security(address, redirects)
    # This makes the session manager. The application that it returns has no guard, and is not served.
    # Without `security` the manager would check Host by the SDK's default, and refuse the tunnel's name.
    server.streamable_http_app(
        stateless_http=True,
        json_response=True,
        json_cancel_on_disconnect=True,
        max_request_body_size=limits.CALL_BYTES,
        transport_security=security,
    )
    mcp = _behind_a_token(server.session_manager.handle_request, provider, address)
    # A learner who tries the tunnel's address in a browser would take "Not Found" for a fault.
    greeting = PlainTextResponse(f"The server is running. Give your chat app this address: {address.mcp_url}")
    routes = [Route(MCP_PATH, mcp), Route(f"{MCP_PATH}/", mcp), Route("/", greeting, methods=["GET"])]
    app = Starlette(
        routes=[*routes, *oauth.routes(provider, page, address, file.clock)],
        middleware=[Middleware(_OwnHostsOnly, security)],
        exception_handlers={StorageError: _unavailable},
        lifespan=lambda _: server.session_manager.run(),
    )
    # Such a redirect is built from the request, and so would lead from https to http.
    app.router.redirect_slashes = False
    return app


def _behind_a_token(app: ASGIApp, provider: Provider, address: Address) -> ASGIApp:
    metadata_url = build_resource_metadata_url(AnyHttpUrl(address.mcp_url))
    backend = BearerAuthBackend(ProviderTokenVerifier(provider))
    return AuthenticationMiddleware(RequireAuthMiddleware(app, [], metadata_url), backend)


def _security(address: Address, redirects: Redirects) -> TransportSecuritySettings:
    hosts = [address.authority]
    if address.authority == address.host:
        hosts.append(f"{address.host}:443")
    origins = [address.origin, *(f"https://{host}" for host in redirects.hosts)]
    # Some tunnels put the local address in place of their own.
    for host in LOOPBACK_HOSTS:
        hosts += [host, f"{host}:*"]
        origins += [f"http://{host}", f"http://{host}:*"]
    return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)


class _OwnHostsOnly:
    """The SDK checks Host and Origin on /mcp alone, and only once the token has passed."""

    def __init__(self, app: ASGIApp, security: TransportSecuritySettings) -> None:
        self._app = app
        self._check = TransportSecurityMiddleware(security)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None
        if scope["type"] == "http":
            refusal = await self._check.validate_request(Request(scope))
        await (refusal or self._app)(scope, receive, send)


async def _unavailable(_request: Request, error: Exception) -> Response:
    """The cause names a path on this computer, so it goes to the learner's terminal and not to the caller."""
    _log.error("%s", error)
    return PlainTextResponse("The server cannot check access just now. Its window says why.", 503)
