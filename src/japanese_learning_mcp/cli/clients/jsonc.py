"""Setting or removing one member of a JSON file that may hold comments, while every other byte stays as it was.

`json-five` can edit too, but it accepts JSON5, which the clients do not read, and misreads escaped surrogate pairs.
"""

import json
import re
from typing import Any, NamedTuple

_TOKEN = re.compile(
    r"""
    (?P<layout> \s+ | //[^\r\n]* | /\*.*?\*/ )
    | "(?>[^"\\]++|\\.)*+"  # a string
    | [{}\[\]:,]
    | [^\s{}\[\]:,"/]+    # a number or a word
    | .                   # anything else, for `json` to refuse
    """,
    re.DOTALL | re.VERBOSE,
)
_START_OF_LINE = re.compile(r"\r?\n[ \t]*\Z")
_END_OF_LINE = re.compile(r"[ \t]*\r?\n")
_OPENING = ("{", "[")
_CLOSING = ("}", "]")


class _Token(NamedTuple):
    text: str
    start: int
    end: int


class _Value(NamedTuple):
    """The indexes of a value's first and last token."""

    first: int
    last: int


class _Layout(NamedTuple):
    newline: str
    indent: str

    def line(self, depth: int) -> str:
        return self.newline + self.indent * depth

    def dumps(self, value: object, depth: int) -> str:
        return json.dumps(value, indent=self.indent).replace("\n", self.line(depth))


def loads(text: str) -> Any:
    """Comments and trailing commas are allowed. Anything else that is not JSON raises ValueError."""
    kept: list[str] = []
    for token in _tokens(text):
        if token.text in _CLOSING and _ends_in_a_comma_after_a_value(kept):
            kept.pop()
        kept.append(token.text)
    return json.loads(" ".join(kept) or "{}")


def set_member(text: str, path: list[str], value: object) -> str:
    """`text` must load, with an object or nothing at each step of `path`."""
    if not _tokens(text):
        text += "\n{}\n" if text.strip() else "{}\n"
    tokens = _tokens(text)
    layout = _layout_of(text)
    opening = 0
    for depth, key in enumerate(path, start=1):
        members = _members(tokens, opening)
        written = layout.dumps(_nested(path[depth:], value), depth)
        if key not in members:
            member = f"{layout.line(depth)}{json.dumps(key)}: {written}"
            member += "," if members else layout.line(depth - 1)
            after_brace = tokens[opening].end
            return text[:after_brace] + member + text[after_brace:]
        old = members[key]
        if depth == len(path) or tokens[old.first].text != "{":
            break
        opening = old.first
    return text[: tokens[old.first].start] + written + text[tokens[old.last].end :]


def remove_member(text: str, path: list[str]) -> str:
    """`text` must load, with an object at each step of `path` but the last. Only comments inside the member go too."""
    *parents, name = path
    while True:
        tokens = _tokens(text)
        opening = 0
        for key in parents:
            opening = _members(tokens, opening)[key].first
        members = _members(tokens, opening)
        # An earlier member of the same name counts once the last is gone.
        if name not in members:
            return text
        text = _without(text, tokens, members[name])


def _without(text: str, tokens: list[_Token], value: _Value) -> str:
    """The text without the member that has this value, and without the comma that parted it from the others."""
    previous, name = tokens[value.first - 3], tokens[value.first - 2]
    last, following = tokens[value.last], tokens[value.last + 1]
    before = text[: name.start]
    after = text[last.end :]
    if following.text == ",":
        after = text[last.end : following.start] + text[following.end :]
    elif previous.text == ",":
        before = text[: previous.start] + text[previous.end : name.start]
    follows_the_brace = previous.text == "{" and not text[previous.end : name.start].strip()
    if follows_the_brace and after.lstrip().startswith("}"):
        return before.rstrip() + after.lstrip()
    # Otherwise the line break may be what ends a comment.
    if follows_the_brace or _END_OF_LINE.match(after):
        before = _START_OF_LINE.sub("", before)
    return before + after


def _tokens(text: str) -> list[_Token]:
    return [_Token(found[0], *found.span()) for found in _TOKEN.finditer(text) if not found["layout"]]


def _ends_in_a_comma_after_a_value(tokens: list[str]) -> bool:
    return len(tokens) > 1 and tokens[-1] == "," and tokens[-2] not in (*_OPENING, ",")


def _layout_of(text: str) -> _Layout:
    newline = "\r\n" if "\r\n" in text else "\n"
    indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return _Layout(newline, indented[1] if indented else "  ")


def _nested(path: list[str], value: object) -> object:
    for key in reversed(path):
        value = {key: value}
    return value


def _members(tokens: list[_Token], opening: int) -> dict[str, _Value]:
    """Those of the object that starts at `opening`. Of two with one name the last counts, as it does for readers."""
    members = {}
    index = opening + 1
    while tokens[index].text != "}":
        name = json.loads(tokens[index].text)
        after_colon = index + 2
        members[name] = _value_from(tokens, after_colon)
        index = members[name].last + 1
        if tokens[index].text == ",":
            index += 1
    return members


def _value_from(tokens: list[_Token], first: int) -> _Value:
    depth = 0
    last = first
    while True:
        if tokens[last].text in _OPENING:
            depth += 1
        elif tokens[last].text in _CLOSING:
            depth -= 1
        if depth == 0:
            return _Value(first, last)
        last += 1
