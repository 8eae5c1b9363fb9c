"""Answering one request: arguments checked, one transaction, and a result within its budget."""

import logging
from collections.abc import Callable, Mapping
from typing import Any

from mcp import types

from japanese_learning_mcp.errors import UserError, clip
from japanese_learning_mcp.invocation import command_line
from japanese_learning_mcp.models.arguments import IdempotencyKey
from japanese_learning_mcp.models.validation import Arguments
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.chat_files.call import Call
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.receipts import Retry
from japanese_learning_mcp.store.txn import Txn

from . import made_resources
from .budgets import ANSWER, fit
from .resources import Resource
from .tools import Tool

_ERROR_CHARACTERS = ANSWER.size // 4
_CRASHED = "The server hit an internal error and saved nothing. Running `{}` may show why."


def answer(tool: Tool, arguments: Mapping[str, Any], call: Call) -> types.CallToolResult:
    """A failure is returned, not raised, because the SDK would put its own words before ours or in their place.

    It runs on one of the SDK's worker threads, which a cancelled request does not stop.
    """
    try:
        outcome = _run_tool(tool, arguments, call)
    except UserError as error:
        return failure(str(error))
    except Exception:
        logging.getLogger(__name__).exception("%s failed", tool.name)
        return failure(_CRASHED.format(command_line("doctor")))
    fitted = fit(outcome, tool.result_type, tool.budget)
    content: list[types.ContentBlock] = [types.TextContent(text=fitted.text)]
    if "uri" in fitted.result:
        content.append(made_resources.link(fitted.result["uri"], fitted.result["bytes"]))
    return types.CallToolResult(content=content, structured_content=fitted.result)


def _run_tool(tool: Tool, arguments: Mapping[str, Any], call: Call) -> Mapping[str, Any]:
    """The tool's result before it is fitted to its budget."""
    if tool.effect == "reads":
        asked = tool.arguments.parse(arguments)
        if tool.uses_files:
            return _run_on_files(tool, call, asked)
        return _read(call.memory, lambda txn: tool.run(txn, asked))
    own = dict(arguments)
    key = IdempotencyKey.parse({"idempotency_key": own.pop("idempotency_key", None)}).idempotency_key
    sent = tool.arguments.parse(own)
    retry = Retry(key, dict(sent)) if key else None
    if tool.uses_files:
        return _run_on_files(tool, call._replace(retry=retry), sent)
    return dict(call.memory.write(tool.name, lambda txn: tool.run(txn, sent), retry, call.check_cancelled))


def _run_on_files(tool: Tool, call: Call, sent: Arguments) -> Mapping[str, Any]:
    try:
        return dict(tool.run(call, sent))
    except OSError as error:
        raise UserError(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.") from error


def read_resource(memory: Memory, resource: Resource) -> str:
    """The resource as JSON text."""
    return fit(_read(memory, resource.read), resource.result_type, ANSWER).text


def _read(memory: Memory, work: Callable[[Txn], Mapping[str, Any]]) -> Mapping[str, Any]:
    """An empty queue or search would mislead if the memory is lost, so each result that can warn of that does."""
    result = dict(memory.read(work))
    if "warning" in result:
        result["warning"] = views.joined([memory.loss_warning(), result["warning"]])
    return result


def failure(message: str) -> types.CallToolResult:
    """A tool's error, in words that the model can act on."""
    # Half a surrogate pair, as in a path that is not UTF-8, would end the process on its way out.
    text = clip(message, _ERROR_CHARACTERS).encode("utf-8", "replace").decode("utf-8")
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
