"""The socket, which is on loopback alone, and the web server on it."""

import socket

import uvicorn
from starlette.types import ASGIApp

from japanese_learning_mcp.errors import UserError

from .addresses import LISTENING_HOST

_SHUTDOWN_SECONDS = 5


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        listener = socket.create_server((LISTENING_HOST, port))
    except OSError as error:
        raise UserError(
            f"Port {port} is in use or reserved. If serve is running in another window, use that one or stop it. "
            "Otherwise choose another with --port, and give the tunnel the same."
        ) from error
    # asyncio sets this only on sockets that it made. Without it each answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def web_server(app: ASGIApp) -> uvicorn.Server:
    """It has no access log, which would show tickets, and no cap on connections, which strangers could use up."""
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)
