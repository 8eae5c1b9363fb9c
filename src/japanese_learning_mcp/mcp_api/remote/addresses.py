"""This server's address, and the hosts that a pairing may go back to. Neither is ever taken from a request."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Self

from pydantic import AnyHttpUrl, AnyUrl, ValidationError

from japanese_learning_mcp.errors import UserError, quote

LISTENING_HOST = "127.0.0.1"
LOOPBACK_HOSTS = (LISTENING_HOST, "localhost", "[::1]")
CHAT_HOSTS = ("claude.ai", "claude.com", "chatgpt.com")
MCP_PATH = "/mcp"

_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\]")


class Address(NamedTuple):
    scheme: str
    host: str
    # The host with its port, unless that is the scheme's own.
    authority: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """An address as a tunnel shows it, with or without /mcp."""
        url = _url_of(text)
        if url is None or url.host is None or not _HOST.fullmatch(url.host):
            raise UserError(f"{quote(text)} is not an address. Give the tunnel's, such as https://name.example.com")
        if url.scheme != "https" and url.host not in LOOPBACK_HOSTS:
            raise UserError(f"{quote(text)} is not encrypted. Give the tunnel's address that begins with https://")
        has_more = url.username or url.password or url.query or url.fragment
        if has_more or (url.path or "").rstrip("/") not in ("", MCP_PATH):
            raise UserError("The address may have nothing before its host's name, and nothing after it but /mcp.")
        usual_port = 443 if url.scheme == "https" else 80
        return cls(url.scheme, url.host, url.host if url.port == usual_port else f"{url.host}:{url.port}")

    @classmethod
    def loopback(cls, port: int) -> Self:
        return cls.parse(f"http://{LISTENING_HOST}:{port}")

    @property
    def origin(self) -> str:
        """Also the issuer of its tokens."""
        return f"{self.scheme}://{self.authority}"

    @property
    def mcp_url(self) -> str:
        """What the learner gives a client, and what tokens are bound to."""
        return self.origin + MCP_PATH

    def is_named_by(self, resource: str) -> bool:
        """Whether a request's `resource` means this server, however it is spelt."""
        try:
            return Address.parse(resource) == self
        except UserError:
            return False


class Redirects:
    """Where an authorization code may be sent."""

    def __init__(self, more_hosts: Iterable[str] = ()) -> None:
        self.hosts = (*CHAT_HOSTS, *map(_host_of, more_hosts))

    def allow(self, uri: AnyUrl) -> bool:
        if uri.username or uri.password or uri.fragment is not None:
            return False
        if uri.host in LOOPBACK_HOSTS:
            return uri.scheme in ("http", "https")
        return uri.scheme == "https" and uri.host in self.hosts


def _host_of(text: str) -> str:
    url = _url_of(f"https://{text.strip()}")
    if url is None or url.host is None or not _HOST.fullmatch(url.host) or str(url) != f"https://{url.host}/":
        raise UserError(f"--allow-redirect takes only a host's name, such as chat.example.com, not {quote(text)}.")
    return url.host


def _url_of(text: str) -> AnyHttpUrl | None:
    try:
        return AnyHttpUrl(text.strip())
    except ValidationError:
        return None
