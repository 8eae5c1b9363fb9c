"""Failures whose message is written for the model or the learner."""

import re

# All but the tab and the line ends. A carriage return on its own would let later text overwrite a line.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f](?<!\r(?=\n))")
_CONTROL_LEFT_BY_JSON = re.compile("[\x7f-\x9f]")


class UserError(Exception):
    """Says what was wrong and what to do instead. Nothing was saved."""

    def __str__(self) -> str:
        return printable(super().__str__())


class StorageError(UserError):
    """The database file cannot be used, whatever the request."""


def clip(text: str, width: int) -> str:
    """At most `width` characters, of which the last is an ellipsis if any were cut."""
    return text if len(text) <= width else text[: width - 1] + "…"


def printable(text: str) -> str:
    r"""The text with each control character spelled out, as in `\x1b`, so that it cannot steer a terminal."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def printable_json(text: str) -> str:
    """The same JSON, with escapes for the control characters that an encoder leaves as they are."""
    return _CONTROL_LEFT_BY_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def quote(value: object) -> str:
    """A caller's value, made short and safe to repeat in a message."""
    text = printable(clip(str(value), 60))
    return '"' + text.encode("utf-8", "replace").decode("utf-8") + '"'
