"""Answering one request: arguments checked, one transaction, and a result within its budget."""

import logging
from collections.abc import Mapping
from typing import Any

from mcp import types

from japanese_learning_mcp.errors import UserError, clip
from japanese_learning_mcp.models.arguments import IdempotencyKey
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.receipts import Retry

from .budgets import ANSWER, fit
from .resources import Resource
from .tools import Tool

_ERROR_CHARACTERS = ANSWER.size // 4
_CRASHED = "The server hit an internal error and saved nothing. Running `japanese-learning-mcp doctor` may show why."


def answer(memory: Memory, tool: Tool, arguments: Mapping[str, Any]) -> types.CallToolResult:
    """A failure is returned, not raised, because the SDK would put its own words before ours or in their place."""
    try:
        outcome = run_tool(memory, tool, arguments)
    except UserError as error:
        return failure(str(error))
    except Exception:
        logging.getLogger(__name__).exception("%s failed", tool.name)
        return failure(_CRASHED)
    fitted = fit(outcome, tool.result_type, tool.budget)
    return types.CallToolResult(content=[types.TextContent(text=fitted.text)], structured_content=fitted.result)


def run_tool(memory: Memory, tool: Tool, arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """The tool's result before it is fitted to its budget."""
    if tool.effect == "reads":
        asked = tool.arguments.parse(arguments)
        return dict(memory.read(lambda txn: tool.run(txn, asked)))
    own = dict(arguments)
    key = IdempotencyKey.parse({"idempotency_key": own.pop("idempotency_key", None)}).idempotency_key
    sent = tool.arguments.parse(own)
    retry = Retry(key, dict(sent)) if key else None
    return dict(memory.write(tool.name, lambda txn: tool.run(txn, sent), retry))


def read_resource(memory: Memory, resource: Resource) -> str:
    """The resource as JSON text."""
    return fit(memory.read(resource.read), resource.result_type, ANSWER).text


def failure(message: str) -> types.CallToolResult:
    """A tool's error, in words that the model can act on."""
    # Half a surrogate pair, as in a path that is not UTF-8, would end the process on its way out.
    text = clip(message, _ERROR_CHARACTERS).encode("utf-8", "replace").decode("utf-8")
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
