"""The thinnest real stdio client, so that the timings are the servers' and not a client library's."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "rpc", "version": "1"}}
OUR_COMMAND = (sys.executable, "-m", "japanese_learning_mcp")
OUR_SERVER = (sys.executable, "-m", "japanese_learning_mcp.server")


class Refused(Exception):
    """A tool call that came back with `isError`."""

    @property
    def is_busy(self) -> bool:
        return "busy" in str(self)


class Call(NamedTuple):
    tool: str
    arguments: dict[str, Any]


class Timed(NamedTuple):
    answer: dict[str, Any]
    milliseconds: float


def our_variables(database: Path) -> dict[str, str]:
    return {"JAPANESE_LEARNING_MCP_DB": str(database), "JAPANESE_LEARNING_MCP_TOOLS": "all"}


class Server:
    """A running server. Once it has ended, `log` holds its standard error, if that was piped."""

    def __init__(self, command: Sequence[str], variables: Mapping[str, str], stderr: int = subprocess.DEVNULL) -> None:
        pipe = subprocess.PIPE
        environment = {**os.environ, **variables}
        self.process = subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=stderr)
        self.count = 0
        self.greeted = False
        self.log = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            _, errors = self.process.communicate(timeout=60)
            self.log = (errors or b"").decode("utf-8", "replace")
        finally:
            self.process.kill()

    def send(self, line: bytes) -> None:
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def receive(self) -> dict[str, Any]:
        """The next answer. Notifications are passed over."""
        while True:
            line = self.process.stdout.readline()
            if not line.endswith(b"\n"):
                raise EOFError("the server has ended")
            message = json.loads(line)
            if "id" in message:
                return message

    def request(self, method: str, params: Mapping[str, Any]) -> dict[str, Any]:
        self.count += 1
        self.send(json.dumps({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params}).encode())
        return self.receive()

    def greet(self) -> None:
        """Shake hands, unless that is done."""
        if not self.greeted:
            self.greeted = True
            self.request("initialize", HELLO)
            self.send(b'{"jsonrpc":"2.0","method":"notifications/initialized"}')

    def call(self, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        self.greet()
        result = self.request("tools/call", {"name": tool, "arguments": arguments})["result"]
        if result.get("isError"):
            raise Refused(result["content"][0]["text"])
        return result.get("structuredContent", {})

    def timed(self, call: Call) -> Timed:
        began = time.perf_counter()
        answer = self.call(*call)
        return Timed(answer, (time.perf_counter() - began) * 1000)

    @cached_property
    def tools(self) -> set[str]:
        self.greet()
        return {tool["name"] for tool in self.request("tools/list", {})["result"]["tools"]}
