"""Tool definitions as small, flat JSON Schema, because some clients reject `$ref`."""

from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from mcp import types

from japanese_learning_mcp.models.arguments import IdempotencyKey
from japanese_learning_mcp.models.validation import Arguments

from .tools import Tool

Schema = dict[str, Any]

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
# Lengths are left to the error message: they would cost every conversation more than they save a rare one.
_NOT_SENT = {"title", "default", "minLength", "maxLength"}
# A row repeats a single tool's arguments, which are described there.
_NOT_SENT_FOR_ROWS = _NOT_SENT | {"description", "minimum", "maximum"}


def definition(tool: Tool) -> types.Tool:
    """The tool as `tools/list` shows it."""
    schema = _input_schema(tool.arguments)
    if tool.effect != "reads":
        schema = {**schema, "properties": schema["properties"] | _input_schema(IdempotencyKey)["properties"]}
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=schema,
        output_schema=_output_schema(tool.result_type),
        annotations=types.ToolAnnotations(
            title=tool.title,
            read_only_hint=tool.effect == "reads",
            destructive_hint=tool.effect in ("sets", "saves"),
            idempotent_hint=tool.effect in ("reads", "sets"),
            open_world_hint=False,
        ),
        _meta=_page_meta(tool),
    )


def _page_meta(tool: Tool) -> dict[str, Any] | None:
    if not tool.page:
        return None
    # Hosts built on early versions of MCP Apps read the flat key.
    return {"ui": {"resourceUri": tool.page}, "ui/resourceUri": tool.page}


@cache
def _input_schema(model: type[Arguments]) -> Schema:
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})
    return _flat(schema, definitions, _NOT_SENT)


def _flat(schema: Schema, definitions: Schema, dropped: set[str]) -> Schema:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].removeprefix("#/$defs/")]
    flat = {key: value for key, value in schema.items() if key not in dropped}
    if "properties" in flat:
        flat["properties"] = {name: _flat(each, definitions, dropped) for name, each in flat["properties"].items()}
    if "items" in flat:
        flat["items"] = _flat(flat["items"], definitions, _NOT_SENT_FOR_ROWS)
    if "anyOf" in flat:
        flat["anyOf"] = [_flat(each, definitions, dropped) for each in flat["anyOf"]]
    return flat


@cache
def _output_schema(annotation: Any) -> Schema:
    if is_typeddict(annotation):
        return _object_schema(annotation)
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if origin is Literal:
        # No enum, so that a later release can add a value.
        return {"type": _JSON_TYPES[type(arguments[0])]}
    if origin in (Union, UnionType) and len(arguments) == 2 and NoneType in arguments:
        [present] = set(arguments) - {NoneType}
        return _output_schema(present)
    if origin in (Union, UnionType) and all(map(is_typeddict, arguments)):
        return _one_of_objects(arguments)
    if origin is list:
        return {"type": "array", "items": _output_schema(arguments[0])}
    if origin is dict:
        _, values = arguments
        if values is object:
            return {"type": "object"}
        return {"type": "object", "additionalProperties": _output_schema(values)}
    if annotation not in _JSON_TYPES:
        raise TypeError(f"A result cannot hold {annotation}. Use a TypedDict, list, dict, Literal, scalar or X | None.")
    return {"type": _JSON_TYPES[annotation]}


def _one_of_objects(typed_dicts: tuple[Any, ...]) -> Schema:
    """One object with the keys of them all, since a result's schema must be an object at its top."""
    schemas = list(map(_object_schema, typed_dicts))
    properties: Schema = {}
    for schema in schemas:
        properties |= schema["properties"]
    required = [name for name in properties if all(name in schema["required"] for schema in schemas)]
    return {"type": "object", "properties": properties, "required": required}


def _object_schema(typed_dict: Any) -> Schema:
    """Results carry no nulls, so a value that may be None is a key that may be missing."""
    properties = {}
    required = []
    for name, hint in get_type_hints(typed_dict).items():
        properties[name] = _output_schema(hint)
        if name in typed_dict.__required_keys__ and NoneType not in get_args(hint):
            required.append(name)
    return {"type": "object", "properties": properties, "required": required}
