"""The same thin client over HTTP: one `serve` process on loopback, a token, and one connection that is kept alive."""

import http.client
import json
import os
import re
import subprocess
import time
from collections.abc import Mapping
from typing import Any

from .rpc import HELLO, OUR_COMMAND, Refused, Server

_PORT = re.compile(rb"http://127\.0\.0\.1:(\d+)")
# The server closes a connection that has been idle for five seconds.
_LONGEST_IDLE_SECONDS = 3


def new_token(variables: Mapping[str, str]) -> str:
    command = [*OUR_COMMAND, "pair", "--token", "benchmark", "--json"]
    done = subprocess.run(command, env={**os.environ, **variables}, capture_output=True, check=True)
    return json.loads(done.stdout)["token"]


class WebServer(Server):
    def __init__(self, variables: Mapping[str, str], token: str) -> None:
        super().__init__([*OUR_COMMAND, "serve", "--port", "0"], variables)
        port = _PORT.search(self.process.stdout.readline())
        if not port:
            super().__exit__()
            raise RuntimeError("serve did not start")
        self._connection = http.client.HTTPConnection("127.0.0.1", int(port[1]))
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": HELLO["protocolVersion"],
        }
        self._answer = b""
        self._answered_at = time.monotonic()

    def __exit__(self, *_: object) -> None:
        self._connection.close()
        self.process.terminate()
        super().__exit__()

    def send(self, line: bytes) -> None:
        if time.monotonic() - self._answered_at > _LONGEST_IDLE_SECONDS:
            self._connection.close()
        try:
            self._connection.request("POST", "/mcp", line, self._headers)
            response = self._connection.getresponse()
            self._answer = response.read()
        except http.client.HTTPException as error:
            raise EOFError("the server has ended") from error
        self._answered_at = time.monotonic()
        if response.status >= http.HTTPStatus.BAD_REQUEST:
            raise Refused(f"HTTP {response.status}: {self._answer.decode()}")

    def receive(self) -> dict[str, Any]:
        return json.loads(self._answer)
