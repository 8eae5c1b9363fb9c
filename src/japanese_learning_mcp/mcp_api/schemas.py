"""Tool definitions as small, flat JSON Schema, because some clients reject `$ref`."""

from functools import cache
from types import NoneType, UnionType
from typing import Any, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

from mcp import types

from japanese_learning_mcp.models.arguments import IdempotencyKey
from japanese_learning_mcp.models.validation import Arguments

from .tools import Tool

Schema = dict[str, Any]

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
# Lengths are left to the error message: they would cost every conversation more than they save a rare one.
_NOT_SENT = {"title", "default", "minLength", "maxLength"}


def definition(tool: Tool) -> types.Tool:
    schema = input_schema(tool.arguments)
    if tool.effect != "reads":
        schema = {**schema, "properties": schema["properties"] | input_schema(IdempotencyKey)["properties"]}
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=schema,
        output_schema=output_schema(get_type_hints(tool.run)["return"]),
        annotations=types.ToolAnnotations(
            title=tool.title,
            read_only_hint=tool.effect == "reads",
            destructive_hint=tool.effect in ("sets", "saves"),
            idempotent_hint=tool.effect in ("reads", "sets"),
            open_world_hint=False,
        ),
    )


@cache
def input_schema(model: type[Arguments]) -> Schema:
    schema = model.model_json_schema()
    return _flat(schema, schema.pop("$defs", {}), _NOT_SENT)


def _flat(schema: Schema, definitions: Schema, dropped: set[str]) -> Schema:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    flat = {key: value for key, value in schema.items() if key not in dropped}
    if "properties" in flat:
        flat["properties"] = {name: _flat(each, definitions, dropped) for name, each in flat["properties"].items()}
    if "items" in flat:
        # A row repeats a single tool's arguments, which are described there.
        flat["items"] = _flat(flat["items"], definitions, dropped | {"description", "minimum", "maximum"})
    if "anyOf" in flat:
        flat["anyOf"] = [_flat(each, definitions, dropped) for each in flat["anyOf"]]
    return flat


@cache
def output_schema(annotation: Any) -> Schema:
    """Results carry no nulls, so a value that may be None is a key that may be missing."""
    origin, inner = get_origin(annotation), [each for each in get_args(annotation) if each is not NoneType]
    if origin in (Union, UnionType, NotRequired):
        return output_schema(inner[0])
    if origin is list:
        return {"type": "array", "items": output_schema(inner[0])}
    if origin is dict:
        return {"type": "object"} | ({} if inner[1] is object else {"additionalProperties": output_schema(inner[1])})
    if is_typeddict(annotation):
        hints = get_type_hints(annotation)
        return {
            "type": "object",
            "properties": {name: output_schema(hint) for name, hint in hints.items()},
            "required": [
                name
                for name, hint in hints.items()
                if name in annotation.__required_keys__ and NoneType not in get_args(hint)
            ],
        }
    return {"type": _JSON_TYPES[annotation]}
