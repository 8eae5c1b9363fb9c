"""Setting one member of a JSON file that may hold comments, while every other byte stays as it was."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_TOKEN = re.compile(r'(\s+|//[^\r\n]*|/\*.*?\*/)|"(?:[^"\\]|\\.)*+"|[{}\[\]:,]|[^\s{}\[\]:,"/]+|.', re.DOTALL)


class _Token(NamedTuple):
    text: str
    start: int
    end: int


def _tokens(text: str) -> list[_Token]:
    return [_Token(found[0], *found.span()) for found in _TOKEN.finditer(text) if not found[1]]


def loads(text: str) -> Any:
    """Comments and trailing commas are allowed. Anything else that is not JSON raises ValueError."""
    tokens = ["", *(token.text for token in _tokens(text)), ""]
    kept = (
        token
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if not (token == "," and after in ("}", "]") and before not in ("{", "[", ","))
    )
    return json.loads(" ".join(kept) or "{}")


def set_member(text: str, path: list[str], value: object) -> str:
    """`text` must load, with an object or nothing at each step of `path`."""
    if not _tokens(text):
        text += "\n{}\n" if text.strip() else "{}\n"
    tokens = _tokens(text)
    newline = "\r\n" if "\r\n" in text else "\n"
    indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    step = indented[1] if indented else "  "

    def laid_out(content: object, depth: int) -> str:
        return json.dumps(content, indent=step).replace("\n", newline + step * depth)

    opening = 0
    for depth, key in enumerate(path, start=1):
        # Of two members with one name, readers take the last.
        spans = {name: (first, last) for name, first, last in _members(tokens, opening)}
        content = _nested(path[depth:], value)
        if key not in spans:
            at = tokens[opening].end
            tail = "," if spans else newline + step * (depth - 1)
            return f"{text[:at]}{newline}{step * depth}{json.dumps(key)}: {laid_out(content, depth)}{tail}{text[at:]}"
        opening, last = spans[key]
        if depth == len(path) or tokens[opening].text != "{":
            break
    return text[: tokens[opening].start] + laid_out(content, depth) + text[tokens[last].end :]


def _nested(path: list[str], value: object) -> object:
    return {path[0]: _nested(path[1:], value)} if path else value


def _members(tokens: list[_Token], opening: int) -> Iterator[tuple[str, int, int]]:
    """Each name in the object that starts at `opening`, with the first and last token of its value."""
    index = opening + 1
    while tokens[index].text != "}":
        first = last = index + 2
        depth = 0
        while depth := depth + (tokens[last].text in ("{", "[")) - (tokens[last].text in ("}", "]")):
            last += 1
        yield json.loads(tokens[index].text), first, last
        index = last + 1 + (tokens[last + 1].text == ",")
