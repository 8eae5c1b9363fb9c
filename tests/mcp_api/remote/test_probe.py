"""`doctor --url` names the step that fails."""

import os
import socket
from http.server import SimpleHTTPRequestHandler

import pytest

from japanese_learning_mcp.mcp_api.remote import probe
from japanese_learning_mcp.mcp_api.remote.addresses import Address
from over_http import serving
from support import Refused
from tunnel import proxy


def last_step(url):
    return list(probe.walk(Address.parse(url)))[-1]


@pytest.fixture
def trusted(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))


def test_a_sound_tunnel_passes_every_step_and_nothing_is_registered(tunnelled, trusted, cli, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:9")
    with tunnelled() as site:
        report = cli("doctor", "--url", site.mcp_url)
        assert not site.file.path.exists()
    steps = {check["name"]: check["status"] for check in report["checks"][-4:]}
    assert steps == dict.fromkeys(["connection", "challenge", "resource metadata", "authorization metadata"], "ok")


def test_a_tunnel_that_is_off_fails_the_command(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(Refused, match=r"\[problem\] connection: .* does not answer"):
            cli("doctor", "--url", f"https://localhost:{unused.getsockname()[1]}", as_json=False)


@pytest.mark.skipif(os.name == "nt", reason="Windows words it in its own way")
def test_an_untrusted_certificate(tunnelled):
    with tunnelled() as site:
        step = last_step(site.origin)
    assert (step.name, step.passed) == ("connection", False)
    assert "certificate" in step.detail.split("(")[0]


def test_a_tunnel_with_no_server_behind_it(certificate, trusted):
    with proxy(certificate) as tunnel, socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        tunnel.forwards_to = unused.getsockname()[1]
        step = last_step(f"https://localhost:{tunnel.server_port}")
    assert (step.name, step.passed) == ("connection", False)
    assert "Check that serve is running" in step.detail


@pytest.mark.parametrize(("host_header", "name"), [("tunnel.test", "challenge"), ("localhost", "resource metadata")])
@pytest.mark.parametrize("started_with", [None, "https://yesterday.test"])
def test_a_server_that_was_started_for_another_address(
    database, clock, certificate, trusted, started_with, host_header, name
):
    with proxy(certificate) as tunnel, serving(database, clock, url=started_with) as site:
        tunnel.forwards_to = site.port
        tunnel.overwrites = {"host": host_header}
        url = f"https://localhost:{tunnel.server_port}"
        step = last_step(url)
    assert (step.name, step.passed) == (name, False)
    assert f"the same line again with --url {url}" in step.detail


def test_the_local_address_of_a_tunnelled_server_does_not_lead_to_a_restart(site):
    assert "instead" in last_step(f"http://127.0.0.1:{site.port}").detail
    assert site.mcp_url in site.http.get("/").text


def test_another_program_at_the_address():
    class Page(SimpleHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_error(404)

    with proxy() as other:
        other.RequestHandlerClass = Page
        step = last_step(f"http://127.0.0.1:{other.server_port}")
    assert (step.name, step.passed) == ("challenge", False)
    assert "answers 404" in step.detail
