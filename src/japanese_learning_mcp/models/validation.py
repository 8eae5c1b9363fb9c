"""Reading a model's arguments generously, and explaining the ones that cannot be read."""

import difflib
import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from japanese_learning_mcp.errors import UserError, quote

from .terms import LIST_LIMIT

_PROBLEMS_SHOWN = 10
# Gemini CLI is reported to add this to calls. It is meant for the client, not for the tool.
_ADDED_BY_CLIENTS = ("wait_for_previous",)
_ZEROS = (0, "0", "0.0")
DAMAGED_TEXT = re.compile("[\x00\ud800-\udfff\ufffd]")


class NeverZero:
    """Marks an optional number for which 0 means nothing. Some proxies send 0 for every number that was left out."""


class Arguments(BaseModel):
    """The base of every tool's arguments."""

    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False, frozen=True)

    # Lists whose length the service checks, since only it knows which entries are stored already.
    unbounded_lists: ClassVar[tuple[str, ...]] = ()
    _blanks: Mapping[str, object] | None = None

    @property
    def blanks(self) -> Mapping[str, object]:
        """What was sent empty or as a meaningless 0, as it came: the sign of a caller that fills in every argument."""
        return self._blanks or {}

    @classmethod
    def parse(cls, sent: Mapping[str, Any]) -> Self:
        """Validate `sent`, or raise one `UserError` that names everything wrong with it."""
        readers = _readers(cls)
        values: dict[str, Any] = {}
        problems: dict[str, str] = {}
        blanks: dict[str, object] = {}
        for name, value in sent.items():
            if name in _ADDED_BY_CLIENTS or (value is None and name in readers):
                continue
            if name not in readers:
                # Finding the nearest name is slow, and a call can hold any number of them.
                if len(problems) < _PROBLEMS_SHOWN:
                    problems[name] = cls._unknown_argument(name)
                continue
            try:
                value = readers[name](value)
            except ValueError as error:
                problems[name] = f"{name} {error}."
                continue
            # A model sends an empty value for what it means to leave out.
            if value not in (None, "", []) or (value == "" and cls.model_fields[name].is_required()):
                values[name] = value
            else:
                blanks[name] = sent[name]
        try:
            parsed = cls.model_validate(values)
        except ValidationError as error:
            for detail in error.errors():
                problems.setdefault(str(detail["loc"][0]), cls._explain(detail))
        if problems:
            raise UserError(" ".join(list(problems.values())[:_PROBLEMS_SHOWN]))
        if blanks:
            parsed._blanks = blanks
        return parsed

    @classmethod
    def _unknown_argument(cls, name: str) -> str:
        known = list(cls.model_fields)
        wanted = name[:60].lower()
        nearest = [field for field in known if field.startswith(wanted + "_")]
        if not nearest:
            nearest = difflib.get_close_matches(wanted, {*known, "idempotency_key"} - {name}, n=1, cutoff=0.6)
        if nearest:
            return f"Unknown argument {quote(name)}: did you mean {' or '.join(nearest)}?"
        return f"Unknown argument {quote(name)}. The arguments are: {', '.join(known) or 'none'}."

    @classmethod
    def _explain(cls, detail: ErrorDetails) -> str:
        name = str(detail["loc"][0])
        sent = detail["input"]
        match detail["type"]:
            case "missing" | "string_too_short":
                field = cls.model_fields[name]
                choices = choices_of(field.annotation)
                if choices:
                    return f"{name} is required: one of {', '.join(choices.values())}."
                return f"{name} is required ({field.description})."
            case "string_too_long":
                return too_long(name, str(sent), detail["ctx"]["max_length"])
            case _:
                return f"{name} {detail['msg'].removeprefix('Input ')}, not {quote(sent)}."


def too_long(name: str, text: str, limit: int) -> str:
    """The complaint about a text that is past its limit."""
    return f"{name} has {len(text):,} characters; send at most {limit:,}."


def too_many(count: int) -> str:
    """The complaint about a list that is past its limit, to follow the list's name."""
    return f"has {count:,} entries, which is too many for one call. Send it in parts"


@cache
def _readers(model: type[Arguments]) -> dict[str, Callable[[Any], Any]]:
    return {name: _reader(field, name in model.unbounded_lists) for name, field in model.model_fields.items()}


def _parts(annotation: Any) -> list[Any]:
    """A type, and all the types inside it."""
    parts = [annotation]
    for inner in get_args(annotation):
        parts += _parts(inner)
    return parts


def choices_of(annotation: Any) -> dict[str, str]:
    """The literal values that a type allows, each under its lower case."""
    choices: dict[str, str] = {}
    for part in _parts(annotation):
        if get_origin(part) is Literal:
            choices |= {choice.lower(): choice for choice in get_args(part)}
    return choices


def _reader(field: FieldInfo, is_unbounded: bool) -> Callable[[Any], Any]:
    parts = _parts(field.annotation)
    choices = choices_of(field.annotation)
    is_never_zero = NeverZero in (*parts, *field.metadata)

    def read_one(value: Any) -> Any:
        if isinstance(value, bool) and bool not in parts:
            raise ValueError("cannot be true or false")
        if is_never_zero and value in _ZEROS:
            return None
        if not isinstance(value, str):
            return value
        if DAMAGED_TEXT.search(value):
            raise ValueError("holds damaged text (U+FFFD, NUL or half a surrogate pair). Send it again as valid UTF-8")
        value = value.strip()
        return choices.get(value.lower(), value) if choices else value

    def read_list(value: Any) -> Any:
        entries = _as_list(value)
        if len(entries) > LIST_LIMIT and not is_unbounded:
            raise ValueError(too_many(len(entries)))
        return [entry for entry in map(read_one, entries) if entry not in (None, "")]

    return read_list if any(get_origin(part) is list for part in parts) else read_one


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, str):
        if not value.lstrip().startswith(("[", "{")):
            return re.split("[,，、]", value)
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            raise ValueError("is not a valid JSON list") from None
    return value if isinstance(value, list) else [value]
