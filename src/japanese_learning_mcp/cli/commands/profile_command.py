"""`profile`"""

import argparse
from collections.abc import Iterator, Mapping

from pydantic.fields import FieldInfo

from japanese_learning_mcp import config
from japanese_learning_mcp.cli.output import add_json_flag, report, warn
from japanese_learning_mcp.errors import quote
from japanese_learning_mcp.invocation import flag_for
from japanese_learning_mcp.models.arguments import UpdateProfile
from japanese_learning_mcp.models.validation import choices_of
from japanese_learning_mcp.services import profile_service, views
from japanese_learning_mcp.services.memory import Memory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, field in UpdateProfile.model_fields.items():
        action = "append" if name == "clear" else "store"
        parser.add_argument(flag_for(name), action=action, metavar="VALUE", help=_help(name, field))
    add_json_flag(parser)


def _help(name: str, field: FieldInfo) -> str:
    text = str(field.description)
    choices = ", ".join(choices_of(field.annotation).values())
    if choices:
        text += f" ({choices})"
    if name == "clear":
        text += "; repeatable"
    return text


def run(arguments: argparse.Namespace) -> None:
    given = {name: getattr(arguments, name) for name in UpdateProfile.model_fields}
    given["clear"] = ",".join(arguments.clear or ()).replace("-", "_")
    sent = UpdateProfile.parse(given)
    _warn_of_unused(given, sent)
    with Memory(config.database_path()) as memory:
        if sent.model_fields_set:
            result = dict(memory.write("update_profile", lambda txn: profile_service.update_profile(txn, sent)))
        else:
            result = {"action": "unchanged"}
        profile = {name: value for name, value in memory.read(views.profile).items() if value is not None}
    lines = list(_lines(profile))
    if result.get("warning"):
        lines.append(str(result["warning"]))
    report(arguments, result | {"profile": profile}, lines)


def _warn_of_unused(given: Mapping[str, object], sent: UpdateProfile) -> None:
    """A tool takes such a value for one that was left out, but a person who typed it meant something."""
    for name, value in given.items():
        is_no_level = name == "target_level" and sent.target_level == "unknown"
        if is_no_level or (value and name not in sent.model_fields_set):
            warn(
                f"{flag_for(name)} {quote(value)} changes nothing. See --help for its values; --clear resets a setting."
            )


def _lines(profile: Mapping[str, object]) -> Iterator[str]:
    for name, value in profile.items():
        if not isinstance(value, list):
            yield f"{name}: {value}"
        elif value:
            yield f"{name}: {'; '.join(value)}"
