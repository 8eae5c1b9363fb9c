"""Telling JSON and JSON Lines from other text, and parsing them."""

import json
import re
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.exporters.jsonl import FORMAT
from japanese_learning_mcp.importers.parsed import MOST_ROWS, check_row_count

MOST_DEPTH = 20
_MOST_BRACKETS = 20 * MOST_ROWS
# More than a bracket, since a list may begin with [名] 鏡, [Lesson 1], [[鏡]], [1,0] or {{c1::鏡}}.
_OPENING = re.compile(
    r"""[\[\s]*+\{\s*+(?:"[^"\n]*"|'[^'\n]*'|[A-Za-z_]+)\s*:"""
    r"""|\s*+\[[\[\s]*+(?>(?:[-\d.]+|null|true|false|\{\}|\]),[\s\[]*+)*+(?:\{?\s*"[^"\n]*"|'[^'\n]*')\s*(?:[,:]|\][\s\]]*+(?:[,\[]|\Z))"""
    r"""|\s*+[\[{][\[\]{} ]*+(?:[\r\n]|\Z)"""
)
_SPACE = re.compile(r"\s*")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff\0]")


@dataclass(slots=True)
class Object:
    """Its members in order. Unlike a dict, it keeps a word that is listed twice."""

    members: list[tuple[str, "Value"]]

    @property
    def keys(self) -> list[str]:
        return [key for key, _ in self.members]


# A number is kept as it was written.
Value: TypeAlias = "str | bool | Object | list[Value] | None"


class Document(NamedTuple):
    """A whole JSON file, or one line of JSON Lines."""

    line: int
    value: Value


def is_json(text: str) -> bool:
    """Whether it begins like JSON, valid or not."""
    return bool(_OPENING.match(text[:100_000]))


def parse(text: str) -> list[Document]:
    """The values that stand one after another in the text."""
    if text.count("[") + text.count("{") > _MOST_BRACKETS:
        raise UserError(f"it has more than {_MOST_BRACKETS:,} arrays and objects, which is the limit. Split it up")
    if "\n" not in text:
        text = text.replace("\r", "\n")
    decoder = json.JSONDecoder(
        object_pairs_hook=Object, parse_int=str, parse_float=str, parse_constant=_nothing, strict=False
    )
    documents = []
    line = 1
    counted = 0
    position = _after_space(text, 0)
    while position < len(text):
        line += text.count("\n", counted, position)
        counted = position
        try:
            value, end = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise UserError(f"the JSON is not valid at line {error.lineno}: {_cause(error)}") from None
        except RecursionError:
            raise too_deep() from None
        if not isinstance(value, Object | list):
            raise UserError(f"the JSON is not valid at line {line}: an array or an object should begin there")
        documents.append(Document(line, value))
        check_row_count(len(documents) - 1)
        position = _after_space(text, end)
    _refuse_export(documents)
    return documents


def too_deep() -> UserError:
    return UserError(f"its JSON is nested more than {MOST_DEPTH} deep, which is the limit")


def check_characters(row: int, text: str) -> None:
    """JSON's escapes can spell what no text file can hold."""
    if found := _HALF_A_CHARACTER.search(text):
        raise UserError(f"row {row} holds \\u{ord(found[0]):04x}, which is no whole character")


def _nothing(_constant: str) -> None:
    """Python programs write NaN for an empty cell."""


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _cause(error: json.JSONDecodeError) -> str:
    """Python's own words differ between versions, and blame the quotes for a comma too many."""
    before = error.doc[: error.pos].rstrip()
    rest = error.doc[error.pos : error.pos + 200].lstrip()
    if not rest or error.msg.startswith("Unterminated"):
        return "it ends too soon, so it is cut short or lacks a closing bracket or quote"
    if "trailing comma" in error.msg or (before.endswith(",") and rest[0] in "]}"):
        return "a comma stands before a closing bracket"
    if rest.startswith(("//", "/*")):
        return "JSON allows no comments"
    cause = error.msg.removesuffix(" at")
    return f"{cause[0].lower()}{cause[1:]} at {quote(rest.splitlines()[0][:20])}"


def _refuse_export(documents: list[Document]) -> None:
    """Its rows are history, and read as a list they would give words without any of it."""
    ends = [document.value for document in documents[:1] + documents[-1:] if isinstance(document.value, Object)]
    if not ends:
        return
    if ("format", FORMAT) in ends[0].members or ("table" in ends[0].keys and ends[-1].keys == ["rows"]):
        raise UserError("it is an export of this program, but not as it was written. Import the original on its own")
