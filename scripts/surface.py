"""What programs can rely on, as data: `python -m scripts.surface FILE` freezes it when a version is released."""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import anyio
from mcp import Client, StdioServerParameters
from pydantic import BaseModel

from japanese_learning_mcp import config
from japanese_learning_mcp.cli.main import COMMANDS, build_parser

Json = dict[str, Any]


def surface() -> Json:
    """What a client of the real server is offered in each mode, and the arguments of each command."""
    return {
        "core": anyio.run(_offered, "core"),
        "all": anyio.run(_offered, "all"),
        "commands": _commands(),
    }


async def _offered(mode: str) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        variables = {config.DB_VARIABLE: str(Path(folder, "memory.db")), config.TOOLS_VARIABLE: mode}
        paths = {"PYTHONPATH": str(Path(config.__file__).parents[1])}
        server = StdioServerParameters(command=sys.executable, args=config.SERVER_ARGUMENTS, env=variables | paths)
        async with Client(server, mode="legacy") as client:
            tools = await client.list_tools()
            prompts = await client.list_prompts()
            resources = await client.list_resources()
    return {
        "tools": {tool.name: _as_sent(tool) for tool in tools.tools},
        "prompts": {prompt.name: _as_sent(prompt) for prompt in prompts.prompts},
        "resources": {str(resource.uri): _as_sent(resource) for resource in resources.resources},
    }


def _as_sent(definition: BaseModel) -> Json:
    return definition.model_dump(mode="json", by_alias=True, exclude_none=True)


def _commands() -> Json:
    program = build_parser(list(COMMANDS))
    commands = {program.prog: _arguments(program)}
    for action in program._actions:
        if isinstance(action, argparse._SubParsersAction):
            commands |= {name: _arguments(parser) for name, parser in action.choices.items()}
    return commands


def _arguments(parser: argparse.ArgumentParser) -> Json:
    """Flags by each of their spellings, and other arguments by their position."""
    arguments = {}
    position = 0
    for action in parser._actions:
        names = action.option_strings
        if not names:
            position += 1
            names = [f"argument {position}"]
        for name in names:
            arguments[name] = {
                "required": action.required,
                "values": action.nargs,
                "repeatable": isinstance(action, argparse._AppendAction),
                "choices": list(action.choices) if action.choices else None,
            }
    return arguments


if __name__ == "__main__":
    text = json.dumps(surface(), ensure_ascii=False, indent=1)
    Path(sys.argv[1]).write_text(text + "\n", encoding="utf-8", newline="\n")
