"""The SDK's server, wired to a memory."""

import logging
from collections.abc import Callable
from functools import cached_property
from typing import Any

import anyio.to_thread
from mcp import MCPError, types
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError

from japanese_learning_mcp import __version__
from japanese_learning_mcp.config import SERVER_NAME
from japanese_learning_mcp.errors import UserError, clip
from japanese_learning_mcp.models.arguments import IdempotencyKey
from japanese_learning_mcp.models.terms import TEXT_LIMIT
from japanese_learning_mcp.services.memory import Memory, Retry

from . import prompts, schemas
from .budgets import Budget, fit
from .resources import RESOURCES, Resource
from .tools import CORE_TOOLS, TUTOR_TOOLS, Tool

_ERROR_CHARACTERS = Budget().size // 4
_CRASHED = "The server hit an internal error and saved nothing. Running `japanese-learning-mcp doctor` may show why."


class MemoryServer(MCPServer[None]):
    """The SDK's own tool handling drops misspelt arguments and hides error text, so calls are dispatched here."""

    def __init__(self, memory: Memory, *, all_tools: bool) -> None:
        super().__init__(
            SERVER_NAME,
            title="Japanese learning memory",
            instructions=prompts.instructions(all_tools),
            version=__version__,
            log_level="WARNING",
        )
        self._memory, self._all_tools = memory, all_tools
        self._tools = {tool.name: tool for tool in (*CORE_TOOLS, *(TUTOR_TOOLS if all_tools else ()))}
        self._prompts = {p.name: p for p in (*prompts.CORE_PROMPTS, *(prompts.TUTOR_PROMPTS if all_tools else ()))}
        for each in RESOURCES:
            about = {"name": each.name, "title": each.title, "description": each.description}
            self.resource(each.uri, mime_type="application/json", **about)(self._reader(each))  # type: ignore[arg-type]

    @cached_property
    def _definitions(self) -> list[types.Tool]:
        return [schemas.definition(tool) for tool in self._tools.values()]

    async def list_tools(self) -> list[types.Tool]:
        return self._definitions

    async def call_tool(self, name: str, arguments: dict[str, Any], context: object = None) -> types.CallToolResult:
        if name not in self._tools:
            return _failure(f"That tool is not on offer. The tools are: {', '.join(self._tools)}.")
        # On a thread, so that waiting for another program's lock does not silence the server.
        return await anyio.to_thread.run_sync(self._answer, self._tools[name], arguments)

    def _answer(self, tool: Tool, arguments: dict[str, Any]) -> types.CallToolResult:
        try:
            outcome = run_tool(self._memory, tool, arguments)
        except UserError as error:
            return _failure(str(error))
        except Exception:
            logging.getLogger(__name__).exception("%s failed", tool.name)
            return _failure(_CRASHED)
        result, text = fit(outcome, tool.budget)
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], structured_content=result)

    def _reader(self, resource: Resource) -> Callable[[], str]:
        def read() -> str:
            try:
                return fit(dict(self._memory.read(resource.read)), Budget())[1]
            except UserError as error:
                raise ResourceError(str(error)) from error

        return read

    async def list_prompts(self) -> list[types.Prompt]:
        return [
            types.Prompt(
                name=prompt.name,
                title=prompt.title,
                description=prompt.description,
                arguments=[
                    types.PromptArgument(name=name, description=description, required=False)
                    for name, (description, _) in prompt.arguments.items()
                ],
            )
            for prompt in self._prompts.values()
        ]

    async def get_prompt(
        self, name: str, arguments: dict[str, Any] | None = None, context: object = None
    ) -> types.GetPromptResult:
        prompt = self._prompts.get(name)
        if prompt is None:
            raise MCPError(types.INVALID_PARAMS, f"Unknown prompt. The prompts are: {', '.join(self._prompts)}.")
        values = {key: clip(str(value).strip(), TEXT_LIMIT) for key, value in (arguments or {}).items()}
        if values.keys() - prompt.arguments.keys():
            raise MCPError(types.INVALID_PARAMS, f"{name} takes only: {', '.join(prompt.arguments) or 'no arguments'}.")
        content = types.TextContent(type="text", text=prompt.render(values, self._all_tools))
        message = types.PromptMessage(role="user", content=content)
        return types.GetPromptResult(description=prompt.description, messages=[message])


def run_tool(memory: Memory, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    if tool.effect == "reads":
        asked = tool.arguments.parse(arguments)
        return dict(memory.read(lambda txn: tool.run(txn, asked)))
    key = IdempotencyKey.parse({"idempotency_key": arguments.get("idempotency_key")}).idempotency_key
    sent = tool.arguments.parse({name: value for name, value in arguments.items() if name != "idempotency_key"})
    return dict(memory.write(tool.name, lambda txn: tool.run(txn, sent), Retry(key, dict(sent)) if key else None))


def _failure(message: str) -> types.CallToolResult:
    # Half a surrogate pair, as in a path that is not UTF-8, would end the process on its way out.
    text = clip(message, _ERROR_CHARACTERS).encode("utf-8", "replace").decode("utf-8")
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=True)
