from contextlib import contextmanager

import pytest

from japanese_learning_mcp.clock import system_clock
from over_http import serving
from support import Clock
from tunnel import proxy, write_certificate


@pytest.fixture
def clock():
    """Commands use the real time, so the server starts at it."""
    return Clock(system_clock())


@pytest.fixture
def site(database, clock):
    """A server that takes itself to be behind a tunnel. Its name is never looked up."""
    with serving(database, clock, url="https://tunnel.test") as running:
        yield running


@pytest.fixture
def certificate(tmp_path):
    return write_certificate(tmp_path / "tunnel.pem")


@pytest.fixture
def tunnelled(database, clock, certificate):
    """Start a server behind a TLS proxy, which is `site.tunnel`."""

    @contextmanager
    def start(host="localhost", **more):
        with (
            proxy(certificate) as tunnel,
            serving(database, clock, url=f"https://{host}:{tunnel.server_port}", **more) as site,
        ):
            tunnel.forwards_to = site.port
            site.tunnel = tunnel
            yield site

    return start
