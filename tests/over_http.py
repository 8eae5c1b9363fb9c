"""The HTTP server on a real loopback socket, and a client that takes each step of OAuth by hand."""

import base64
import hashlib
import html
import re
import secrets
import subprocess
import sys
import threading
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import httpx2

from japanese_learning_mcp.access import pairing_code
from japanese_learning_mcp.access.file import AccessFile
from japanese_learning_mcp.mcp_api.remote import listening
from japanese_learning_mcp.mcp_api.remote.addresses import Address, Redirects
from japanese_learning_mcp.mcp_api.remote.app import build_app
from japanese_learning_mcp.server import build_server
from japanese_learning_mcp.services.memory import Memory
from support import Calls, Refused, environment

CALLBACK = "https://claude.ai/api/mcp/auth_callback"
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


class Site:
    """A running server. Requests go to its loopback port, whatever its public address."""

    def __init__(self, http, port, origin, file):
        self.http = http
        self.port = port
        self.origin = origin
        self.mcp_url = f"{origin}/mcp"
        self.file = file

    def code(self):
        return pairing_code.issue(self.file).text

    def send(self, token, message=PING, path="/mcp", **headers):
        headers = {"Accept": "application/json, text/event-stream", **headers}
        if token is not None:
            headers["Authorization"] = f"Bearer {token}"
        return self.http.post(path, json=message, headers=headers)

    def admits(self, token):
        status = self.send(token).status_code
        assert status in (200, 401)
        return status == 200

    def register(self, redirect=CALLBACK, **more):
        metadata = {"redirect_uris": [redirect], "client_name": "A chat", "token_endpoint_auth_method": "none", **more}
        return self.http.post("/register", json=metadata)

    def visitor(self, redirect=CALLBACK, **more):
        registered = self.register(redirect, **more)
        assert registered.status_code == 201, registered.text
        return Visitor(self, registered.json())

    def paired(self, redirect=CALLBACK, **more):
        return self.visitor(redirect, **more).pair()


class Visitor(Calls):
    """A registered client. Once it is paired, it calls tools like `Tutor`."""

    def __init__(self, site, registration):
        self.site = site
        self.id = registration["client_id"]
        self.secret = registration.get("client_secret")
        self.redirect = registration["redirect_uris"][0]
        self.verifier = secrets.token_urlsafe(48)
        self.access = self.refresh_token = None

    def authorize(self, **changed):
        """A value of None leaves the parameter out."""
        challenge = base64.urlsafe_b64encode(hashlib.sha256(self.verifier.encode()).digest()).decode().rstrip("=")
        asked = {
            "response_type": "code",
            "client_id": self.id,
            "redirect_uri": self.redirect,
            "code_challenge": challenge,
            "code_challenge_method": "S256",
            "state": "a state",
            "resource": self.site.mcp_url,
            **changed,
        }
        return self.site.http.get(
            "/authorize", params={name: value for name, value in asked.items() if value is not None}
        )

    def page(self, **changed):
        location = self.authorize(**changed).headers["location"]
        assert location.startswith(f"{self.site.origin}/pair?"), location
        return self.site.http.get(location.removeprefix(self.site.origin))

    def type_in(self, page, code):
        action = html.unescape(re.search(r'<form method="post" action="([^"]+)"', page.text)[1])
        return self.site.http.post(action, data={"code": code})

    def authorization_code(self, **changed):
        return sent_back(self.type_in(self.page(**changed), self.site.code()))["code"]

    def post(self, path, **form):
        credentials = {"client_id": self.id, "client_secret": self.secret}
        return self.site.http.post(path, data={name: value for name, value in (credentials | form).items() if value})

    def exchange(self, code, **changed):
        form = {"code": code, "code_verifier": self.verifier, "redirect_uri": self.redirect, **changed}
        return self._keeping(self.post("/token", grant_type="authorization_code", **form))

    def refresh(self, token=None, **more):
        return self._keeping(
            self.post("/token", grant_type="refresh_token", refresh_token=token or self.refresh_token, **more)
        )

    def pair(self, **changed):
        assert self.exchange(self.authorization_code(**changed)).status_code == 200
        return self

    def _keeping(self, response):
        if response.status_code == 200:
            self.access, self.refresh_token = response.json()["access_token"], response.json()["refresh_token"]
        return response

    def ask(self, method, **params):
        return self.site.send(self.access, {**PING, "method": method, "params": params}).json()

    def call(self, tool, arguments):
        result = self.ask("tools/call", name=tool, arguments=arguments)["result"]
        if result.get("isError"):
            raise Refused(result["content"][0]["text"])
        return result["structuredContent"]


def sent_back(response):
    """The parameters with which a redirect returns to the client."""
    assert response.status_code in (302, 303), response.text
    return dict(parse_qsl(urlsplit(response.headers["location"]).query))


def _client_of(port):
    return httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, verify=False, timeout=60)


@contextmanager
def serving(database, clock, *, url=None, allow=()):
    """A `Site` on a thread of this process, so that a test can move its clock."""
    with listening.listen(0) as listener, Memory(database, clock) as memory:
        port = listener.getsockname()[1]
        address = Address.parse(url) if url else Address.loopback(port)
        file = AccessFile(database, clock)
        app = build_app(build_server(memory, all_tools=True, is_remote=True), file, address, Redirects(allow))
        web = listening.WebServer(app, listener)
        thread = threading.Thread(target=web.run)
        thread.start()
        try:
            with _client_of(port) as http:
                http.get("/")
                site = Site(http, port, address.origin, file)
                site.web = web
                yield site
        finally:
            web.should_exit = True
            thread.join()


@contextmanager
def serve_command(database, *flags, port=0, program=("-m", "japanese_learning_mcp"), **variables):
    """A `Site` that the real command runs. Afterwards, `printed` is all that it wrote."""
    command = [sys.executable, *program, "serve", "--port", str(port), *flags]
    env = environment(database, PYTHONIOENCODING="utf-8", **variables)
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        try:
            opening = process.stdout.readline() + process.stdout.readline()
            found = re.search(r"on http://127\.0\.0\.1:(\d+)\n.*: (\S+)/mcp\n", opening)
            assert found, opening
            with _client_of(found[1]) as http:
                site = Site(http, int(found[1]), found[2], AccessFile(database))
                site.process = process
                site.printed = opening
                yield site
        finally:
            process.terminate()
            rest = process.stdout.read()
    site.printed += rest
