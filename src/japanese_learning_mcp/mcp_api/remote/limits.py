"""Limits on what a stranger can ask.

Through a tunnel everyone comes from loopback, so all strangers share each allowance. Nothing that a paired client needs
draws on one: its calls, its refreshes, discovery, and the 401 that tells it to refresh.
"""

import anyio
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from japanese_learning_mcp.clock import Clock

CALL_BYTES = 4 * 1024 * 1024
FORM_BYTES = 16 * 1024
FORM_SECONDS = 10
AT_ONCE = 60


class Allowance:
    """`AT_ONCE` requests, and then one a second."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._left = AT_ONCE
        self._counted_at = clock()

    def take(self) -> bool:
        now = self._clock()
        self._left = min(AT_ONCE, self._left + max(0, now - self._counted_at))
        self._counted_at = now
        if self._left == 0:
            return False
        self._left -= 1
        return True


def too_many() -> Response:
    description = "Too many requests. Try again in a minute. 请求过多，请一分钟后再试。"
    body = {"error": "temporarily_unavailable", "error_description": description}
    return JSONResponse(body, 429, {"Retry-After": "60"})


class OpenToAnyone:
    """An endpoint that needs no token, and so takes only a small body that arrives promptly."""

    def __init__(self, app: ASGIApp, allowance: Allowance | None = None) -> None:
        self._app = RequestBodyLimitMiddleware(app, FORM_BYTES)
        self._allowance = allowance

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._allowance and not self._allowance.take():
            await too_many()(scope, receive, send)
            return
        # No client sends it, and its parser takes files, and text in any encoding.
        if "multipart" in Headers(scope=scope).get("content-type", "").lower():
            await Response(status_code=415)(scope, receive, send)
            return
        try:
            with anyio.fail_after(FORM_SECONDS):
                await self._app(scope, receive, send)
        except (TimeoutError, ClientDisconnect):
            await Response(status_code=408, headers={"Connection": "close"})(scope, receive, send)
