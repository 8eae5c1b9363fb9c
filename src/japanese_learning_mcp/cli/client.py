"""A real MCP client of our own server, for the commands that prove it works."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types

from japanese_learning_mcp import config
from japanese_learning_mcp.errors import UserError

# Takes a tool's name and its arguments.
Call = Callable[..., dict[str, Any]]

_TIMEOUT_SECONDS = 120


class Connection(NamedTuple):
    tools: list[str]
    call: Call


@contextmanager
def connect(database: Path) -> Iterator[Connection]:
    """Start a server with all tools on `database`. A call that it refuses raises `UserError`."""
    environment = {**os.environ, config.DB_VARIABLE: str(database), config.TOOLS_VARIABLE: "all"}
    server = StdioServerParameters(command=sys.executable, args=config.SERVER_ARGUMENTS, env=environment)
    client = Client(server, mode="legacy", read_timeout_seconds=_TIMEOUT_SECONDS)
    failure = None
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):

        def call(tool: str, **arguments: Any) -> dict[str, Any]:
            result = portal.call(client.call_tool, tool, arguments)
            if result.is_error:
                raise UserError(" ".join(part.text for part in result.content if isinstance(part, types.TextContent)))
            return dict(result.structured_content)

        try:
            yield Connection([tool.name for tool in portal.call(client.list_tools).tools], call)
        except (UserError, OSError) as error:
            # Raised in here, it would come out wrapped in the SDK's exception groups.
            failure = error
    if failure:
        raise failure
