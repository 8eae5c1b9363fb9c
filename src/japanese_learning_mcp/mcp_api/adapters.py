"""Our tools, resources and prompts as the objects that the SDK registers."""

from functools import partial
from typing import Any

from anyio import from_thread
from mcp import MCPError, types
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ResourceError
from mcp.server.mcpserver.prompts.base import Prompt as SdkPrompt
from mcp.server.mcpserver.prompts.base import PromptArgument
from mcp.server.mcpserver.resources import FunctionResource
from mcp.server.mcpserver.tools import Tool as SdkTool
from mcp.server.mcpserver.utilities.func_metadata import ArgModelBase, FuncMetadata
from pydantic import model_validator

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.services.chat_files.call import Call
from japanese_learning_mcp.services.memory import Memory

from . import calls, progress, schemas
from .prompts import Prompt
from .resources import Resource
from .tools import Tool


class _AsSent(ArgModelBase):
    """Hands a call's arguments over untouched. A model made from a signature would drop the misspelt ones."""

    sent: dict[str, Any]

    @model_validator(mode="before")
    @classmethod
    def _wrap(cls, sent: dict[str, Any]) -> dict[str, Any]:
        return {"sent": sent}


def sdk_tool(tool: Tool, memory: Memory, *, is_remote: bool) -> SdkTool:
    """A tool with our own schemas and error messages. The SDK runs it on a thread, so a held lock silences nothing."""

    def call(sent: dict[str, Any], context: Context[Any, Any]) -> types.CallToolResult:
        report_progress = partial(progress.report, context)
        return calls.answer(tool, sent, Call(memory, None, from_thread.check_cancelled, report_progress, is_remote))

    definition = schemas.definition(tool)
    return SdkTool(
        fn=call,
        is_async=False,
        context_kwarg="context",
        name=tool.name,
        title=tool.title,
        description=tool.remote_description if is_remote else tool.description,
        annotations=definition.annotations,
        meta=definition.meta,
        parameters=definition.input_schema,
        fn_metadata=FuncMetadata(arg_model=_AsSent, output_schema=definition.output_schema),
    )


def sdk_resource(resource: Resource, memory: Memory) -> FunctionResource:
    """A resource whose failure tells the client the cause."""

    def read() -> str:
        try:
            return calls.read_resource(memory, resource)
        except UserError as error:
            raise ResourceError(str(error)) from error

    return FunctionResource(
        fn=read,
        uri=resource.uri,
        name=resource.name,
        title=resource.title,
        description=resource.description,
        mime_type="application/json",
    )


def sdk_prompt(prompt: Prompt, all_tools: bool) -> SdkPrompt:
    """A prompt that answers a wrong argument with the right ones."""

    async def render(**sent: str) -> str:
        try:
            return prompt.render(sent, all_tools)
        except UserError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from error

    return SdkPrompt(
        fn=render,
        context_kwarg=None,
        name=prompt.name,
        title=prompt.title,
        description=prompt.description,
        arguments=[PromptArgument(name=name, description=each.description) for name, each in prompt.arguments.items()],
    )
