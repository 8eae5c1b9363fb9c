"""Failures whose message is written for the model or the learner."""


class UserError(Exception):
    """Says what was wrong and what to do instead. Nothing was saved."""


class StorageError(UserError):
    """The database file cannot be used, whatever the request."""


def clip(text: str, width: int) -> str:
    """At most `width` characters, of which the last is an ellipsis if any were cut."""
    return text if len(text) <= width else text[: width - 1] + "…"


def quote(value: object) -> str:
    """A caller's value, made short and safe to repeat in a message."""
    text = clip(str(value), 60)
    return '"' + text.encode("utf-8", "replace").decode("utf-8") + '"'
