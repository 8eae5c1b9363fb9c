"""Write the references and the snapshot that are made from the code. A test checks that they are current."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from japanese_learning_mcp.cli.main import COMMANDS, command_module
from japanese_learning_mcp.invocation import PROGRAM
from japanese_learning_mcp.mcp_api import card_page, made_resources, prompts, schemas
from japanese_learning_mcp.mcp_api.resources import RESOURCES
from japanese_learning_mcp.mcp_api.tools import CORE_TOOLS, TUTOR_TOOLS, Tool

ROOT = Path(__file__).parents[1]
_NOTICE = "<!-- Made by `python scripts/generate.py`. Change the code, not this page. -->"
_EFFECTS = {
    "reads": "Writes nothing.",
    "appends": "Adds a row on every call.",
    "sets": "May overwrite; a repeat changes nothing.",
    "saves": "May overwrite, and adds rows on every call.",
}


def generated() -> dict[Path, str]:
    """Each file's path, and the text that it should have."""
    tools = [schemas.definition(tool) for tool in (*CORE_TOOLS, *TUTOR_TOOLS)]
    snapshot = [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]
    return {
        ROOT / "tests" / "fixtures" / "tools.json": json.dumps(snapshot, ensure_ascii=False, indent=1) + "\n",
        ROOT / "docs" / "tools.md": "\n".join(_tools_page()) + "\n",
        ROOT / "docs" / "commands.md": "\n".join(_commands_page()) + "\n",
    }


def _cell(text: str) -> str:
    return text.replace("|", "\\|").replace("<", "&lt;")


def _type(schema: dict[str, Any]) -> str:
    schema = schema.get("anyOf", [schema])[0]
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    return ", ".join(f"`{value}`" for value in schema["enum"]) if "enum" in schema else schema["type"]


def _tool(tool: Tool) -> Iterator[str]:
    definition = schemas.definition(tool)
    yield f"\n### `{tool.name}`\n\n{tool.description}\n"
    if arguments := definition.input_schema["properties"]:
        yield "| Argument | Type | Meaning |\n|---|---|---|"
        for name, schema in arguments.items():
            required = " (required)" if name in definition.input_schema.get("required", ()) else ""
            yield f"| `{name}`{required} | {_type(schema)} | {_cell(schema['description'])} |"
        yield ""
    effect = "See [Files](files.md)." if tool.uses_files else _EFFECTS[tool.effect]
    yield f"{effect} Returns {', '.join(f'`{key}`' for key in definition.output_schema['properties'])}."


def _tools_page() -> Iterator[str]:
    yield f"# Tools, resources and prompts\n\n{_NOTICE}\n"
    yield "[Rules](rules.md) has what all calls share: identity, times, limits, errors and retries.\n\n## Core tools"
    for tool in CORE_TOOLS:
        yield from _tool(tool)
    yield "\n## Tutor tools\n\nThese are offered when `JAPANESE_LEARNING_MCP_TOOLS=all`, which `setup` writes."
    for tool in TUTOR_TOOLS:
        yield from _tool(tool)
    yield "\n## Resources\n\n| URI | JSON content |\n|---|---|"
    for resource in RESOURCES:
        yield f"| `{resource.uri}` | {resource.description} |"
    yield f"\nWith the tutor tools there is also the template `{made_resources.TEMPLATE}`. {made_resources.DESCRIPTION}"
    yield f"`{card_page.URI}` is the page of the [flashcards](cards.md)."
    yield "\n## Prompts\n\n| Name | Optional arguments | Offered | Purpose |\n|---|---|---|---|"
    for offered, group in (("always", prompts.CORE_PROMPTS), ("with the tutor tools", prompts.TUTOR_PROMPTS)):
        for prompt in group:
            arguments = ", ".join(f"`{name}`" for name in prompt.arguments)
            yield f"| `{prompt.name}` | {arguments} | {offered} | {prompt.description} |"


def _commands_page() -> Iterator[str]:
    yield f"# Commands\n\n{_NOTICE}\n"
    yield f"`{PROGRAM} COMMAND` works on the database that `JAPANESE_LEARNING_MCP_DB` names, or else on"
    yield "[the default one](data.md#where-it-is). With no command it is the server. A failure prints one message and"
    yield "exits non-zero."
    for name, summary in COMMANDS.items():
        parser = argparse.ArgumentParser(add_help=False)
        command_module(name).add_arguments(parser)
        yield f"\n## `{name}`\n\n{summary[0].upper()}{summary[1:]}.\n\n| Argument | Meaning |\n|---|---|"
        for action in parser._actions:
            yield f"| `{_cell(_usage(action))}` | {_cell(action.help)} |"


def _usage(action: argparse.Action) -> str:
    flags = ", ".join(action.option_strings)
    if action.nargs == 0:
        return flags
    choices = "|".join(action.choices or ())
    return f"{flags} {action.metavar or choices or action.dest.upper()}".strip()


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
