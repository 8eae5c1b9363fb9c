"""The authorization server's routes: the SDK's handlers, under our limits."""

from collections.abc import Awaitable, Callable
from urllib.parse import urlencode

from mcp.server.auth.handlers.authorize import AuthorizationHandler
from mcp.server.auth.handlers.metadata import MetadataHandler, ProtectedResourceMetadataHandler
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import ClientAuthenticator
from mcp.server.auth.provider import construct_redirect_uri
from mcp.server.auth.routes import AUTHORIZATION_PATH, REGISTRATION_PATH, REVOCATION_PATH, TOKEN_PATH, build_metadata
from mcp.server.auth.settings import ClientRegistrationOptions, RevocationOptions
from mcp.shared.auth import ProtectedResourceMetadata
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, request_response
from starlette.types import Message

from japanese_learning_mcp.clock import Clock

from . import pairing_page
from .addresses import MCP_PATH, Address
from .limits import Allowance, OpenToAnyone, too_many
from .pairing_page import PairingPage
from .provider import Provider

Handler = Callable[[Request], Awaitable[Response]]

RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource"
SERVER_METADATA_PATH = "/.well-known/oauth-authorization-server"

_REGISTRATION = ClientRegistrationOptions(enabled=True)
_MOST_FIELDS = 20


def routes(provider: Provider, page: PairingPage, address: Address, clock: Clock) -> list[Route]:
    """The SDK's own list of routes opens them to every origin, and takes bodies of megabytes."""
    authenticator = ClientAuthenticator(provider)
    authorize = _for_a_browser(AuthorizationHandler(provider).handle, address)
    token = _for_this_resource(TokenHandler(provider, authenticator).handle, address)
    revoke = RevocationHandler(provider, authenticator).handle
    failures = Allowance(clock)
    return [
        *_discovery(address),
        _route(REGISTRATION_PATH, ["POST"], RegistrationHandler(provider, _REGISTRATION).handle, Allowance(clock)),
        _route(AUTHORIZATION_PATH, ["GET"], authorize, Allowance(clock)),
        _route(pairing_page.PATH, ["GET", "POST"], page.handle, Allowance(clock)),
        _route(TOKEN_PATH, ["POST"], _counting_failures(token, failures)),
        _route(REVOCATION_PATH, ["POST"], _counting_failures(revoke, failures)),
    ]


def _route(path: str, methods: list[str], handler: Handler, allowance: Allowance | None = None) -> Route:
    return Route(path, OpenToAnyone(request_response(handler), allowance), methods=methods)


def _discovery(address: Address) -> list[Route]:
    resource = ProtectedResourceMetadata.model_validate(
        {"resource": address.mcp_url, "authorization_servers": [address.origin]}
    )
    issuer = resource.authorization_servers[0]
    server = build_metadata(issuer, None, _REGISTRATION, RevocationOptions(enabled=True))
    # Some clients keep no refresh token unless this is offered.
    server.scopes_supported = ["offline_access"]
    server.authorization_response_iss_parameter_supported = True
    describe_resource = ProtectedResourceMetadataHandler(resource).handle
    return [
        Route(RESOURCE_METADATA_PATH, describe_resource),
        Route(RESOURCE_METADATA_PATH + MCP_PATH, describe_resource),
        Route(SERVER_METADATA_PATH, MetadataHandler(server).handle),
    ]


def _for_a_browser(authorize: Handler, address: Address) -> Handler:
    """The SDK shows the learner bare JSON, and does not name the issuer in an error that it sends back (RFC 9207)."""

    async def handle(request: Request) -> Response:
        response = await authorize(request)
        location = response.headers.get("location")
        if location is None:
            is_a_browser = "text/html" in request.headers.get("accept", "")
            return pairing_page.start_again() if is_a_browser else response
        if not location.startswith(f"{address.origin}{pairing_page.PATH}?"):
            response.headers["location"] = construct_redirect_uri(location, iss=address.origin)
        return response

    return handle


def _for_this_resource(token: Handler, address: Address) -> Handler:
    """Here the SDK ignores `resource`, which matters, and checks `scope`, which does not."""

    async def handle(request: Request) -> Response:
        form = await request.form(max_fields=_MOST_FIELDS)
        for resource in form.getlist("resource"):
            if resource and not address.is_named_by(str(resource)):
                return JSONResponse({"error": "invalid_target"}, 400)
        body = urlencode([(name, value) for name, value in form.multi_items() if name != "scope"]).encode()

        async def receive() -> Message:
            return {"type": "http.request", "body": body}

        return await token(Request(request.scope, receive))

    return handle


def _counting_failures(handler: Handler, allowance: Allowance) -> Handler:
    """Only a request that has failed is counted or held back, so a paired client's never is."""

    async def handle(request: Request) -> Response:
        response = await handler(request)
        if response.status_code == 200 or allowance.take():
            return response
        return too_many()

    return handle
