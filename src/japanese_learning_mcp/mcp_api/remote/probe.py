"""Walking discovery from outside, as a client does. It sends no token, and asks no host but the one it was given."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

import httpx2
from mcp.shared.auth import OAuthMetadata, ProtectedResourceMetadata
from pydantic import BaseModel, ValidationError

from japanese_learning_mcp.errors import UserError, quote

from .addresses import LOOPBACK_HOSTS, MCP_PATH, Address
from .oauth import RESOURCE_METADATA_PATH, SERVER_METADATA_PATH

Document = TypeVar("Document", bound=BaseModel)

_TIMEOUT_SECONDS = 15
_PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
_WHOLE_ADDRESS = "The tunnel has to pass on every path, with no sign-in or warning page of its own."


class Step(NamedTuple):
    name: str
    passed: bool
    detail: str


def walk(address: Address) -> Iterator[Step]:
    """Each step, up to the first that fails."""
    steps = {
        "connection": _connection,
        "challenge": _challenge,
        "resource metadata": _resource_metadata,
        "authorization metadata": _authorization_metadata,
    }
    # A proxy in the environment is for the internet.
    direct = dict.fromkeys(f"all://{host}" for host in LOOPBACK_HOSTS)
    with httpx2.Client(base_url=address.origin, timeout=_TIMEOUT_SECONDS, mounts=direct) as http:
        for name, step in steps.items():
            try:
                with _explaining_faults(address):
                    detail = step(http, address)
            except UserError as error:
                yield Step(name, False, str(error))
                return
            yield Step(name, True, detail)


@contextmanager
def _explaining_faults(address: Address) -> Iterator[None]:
    try:
        yield
    except httpx2.HTTPError as error:
        cause = str(error) or type(error).__name__
        if _is_about_the_certificate(error):
            raise UserError(f"the certificate of {address.host} is not trusted ({cause}).") from error
        raise UserError(
            f"{address.origin} does not answer ({cause}). Check the address, and that the tunnel runs."
        ) from error


def _is_about_the_certificate(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _connection(http: httpx2.Client, address: Address) -> str:
    status = http.post(MCP_PATH, json=_PING).status_code
    if status >= 500:
        raise UserError(
            f"the tunnel answers {status}, so it does not reach the server. Check that serve is running, and that "
            "the tunnel forwards to its port."
        )
    return f"{address.origin} answers"


def _challenge(http: httpx2.Client, address: Address) -> str:
    response = http.post(MCP_PATH, json=_PING)
    if response.status_code == 421:
        raise UserError(f"the server does not know this address. {_restart(address)}")
    if response.status_code != 401 or "resource_metadata=" not in response.headers.get("www-authenticate", ""):
        raise UserError(
            f"{MCP_PATH} answers {response.status_code} without asking for a token as this server does. The tunnel may "
            f"be off, or lead to another program. {_WHOLE_ADDRESS}"
        )
    return f"{MCP_PATH} asks for a token"


def _resource_metadata(http: httpx2.Client, address: Address) -> str:
    metadata = _fetch(http, RESOURCE_METADATA_PATH + MCP_PATH, ProtectedResourceMetadata)
    if str(metadata.resource) != address.mcp_url:
        raise UserError(f"the server takes its address to be {quote(metadata.resource)}. {_restart(address)}")
    return f"the server knows itself as {address.mcp_url}"


def _authorization_metadata(http: httpx2.Client, address: Address) -> str:
    metadata = _fetch(http, SERVER_METADATA_PATH, OAuthMetadata)
    if str(metadata.issuer) != address.origin:
        raise UserError(f"tokens come from {quote(metadata.issuer)}. {_restart(address)}")
    if not metadata.registration_endpoint or "S256" not in (metadata.code_challenge_methods_supported or ()):
        raise UserError("it offers no registration with PKCE, so it is not this program.")
    return "a client can register and pair"


def _fetch(http: httpx2.Client, path: str, document: type[Document]) -> Document:
    response = http.get(path)
    try:
        return document.model_validate_json(response.content)
    except ValidationError:
        raise UserError(f"{path} answers {response.status_code}, and not with metadata. {_WHOLE_ADDRESS}") from None


def _restart(address: Address) -> str:
    """No whole line is given, since only the learner's own has the server's port and memory."""
    if address.host in LOOPBACK_HOSTS and address.scheme == "http":
        return "Check the address that serve tells you to give your client instead."
    return f"If {address.origin} is the tunnel's address now, stop serve, and run the same line again with --url {address.origin}"
