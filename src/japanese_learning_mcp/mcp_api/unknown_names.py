"""Answering a request for a tool or prompt that is not there."""

from collections.abc import Mapping
from typing import Any

from mcp import MCPError, types
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver import MCPServer


class UnknownNames:
    """Middleware that lists what is on offer. The SDK would repeat the name, and so advertise a tool that is off.

    It looks only at requests that failed, so the others pay nothing.
    """

    def __init__(self, server: MCPServer[None]) -> None:
        self._server = server

    async def __call__(self, ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        if ctx.method == "tools/call":
            return await self._call_tool(ctx, call_next)
        if ctx.method == "prompts/get":
            return await self._get_prompt(ctx, call_next)
        return await call_next(ctx)

    async def _call_tool(self, ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        result = await call_next(ctx)
        if not isinstance(result, Mapping) or not result.get("isError"):
            return result
        names = [tool.name for tool in await self._server.list_tools()]
        if _name_asked_for(ctx) in names:
            return result
        text = f"That tool is not on offer. The tools are: {', '.join(names)}."
        return {**result, "content": [{"type": "text", "text": text}]}

    async def _get_prompt(self, ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        try:
            return await call_next(ctx)
        except MCPError as error:
            names = [prompt.name for prompt in await self._server.list_prompts()]
            if error.code != types.INVALID_PARAMS or _name_asked_for(ctx) in names:
                raise
            raise MCPError(types.INVALID_PARAMS, f"Unknown prompt. The prompts are: {', '.join(names)}.") from None


def _name_asked_for(ctx: ServerRequestContext[Any, Any]) -> object:
    return (ctx.params or {}).get("name")
