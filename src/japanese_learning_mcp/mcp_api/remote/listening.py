"""The socket, which is on loopback alone, and the web server on it."""

import logging
import socket

import uvicorn
from starlette.applications import Starlette

from japanese_learning_mcp.errors import UserError

from .addresses import LISTENING_HOST

_SHUTDOWN_SECONDS = 5
# Longer than a tunnel keeps an idle connection, or it would send a call down one that is being closed.
_KEEP_ALIVE_SECONDS = 120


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


class WebServer(uvicorn.Server):
    """It has no access log, which would show tickets, and no cap on connections, which strangers could use up."""

    def __init__(self, app: Starlette, listener: socket.socket) -> None:
        config = uvicorn.Config(
            app,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        super().__init__(config)
        self._app = app
        self._listener = listener
        self._port = listener.getsockname()[1]

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        # Entered here and not in `startup`, which may run again.
        async with self._app.router.lifespan_context(self._app):
            await super().serve([self._listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logging.getLogger(__name__).info("Stopping.")
        await super().shutdown(sockets)

    async def on_tick(self, counter: int) -> bool:
        # On Windows, asyncio closes the listening socket when one caller hangs up while it is being accepted.
        if self._listener.fileno() == -1:
            self._listener = listen(self._port)
            await self.startup([self._listener])
        return await super().on_tick(counter)
