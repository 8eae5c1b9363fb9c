"""`profile`"""

import argparse

from pydantic.fields import FieldInfo

from japanese_learning_mcp import config
from japanese_learning_mcp.cli.output import add_json_flag, report
from japanese_learning_mcp.models.arguments import UpdateProfile
from japanese_learning_mcp.models.validation import choices_of
from japanese_learning_mcp.services import profile_service, views
from japanese_learning_mcp.services.memory import Memory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, field in UpdateProfile.model_fields.items():
        action = "append" if name == "clear" else "store"
        parser.add_argument(f"--{name.replace('_', '-')}", action=action, metavar="VALUE", help=_help(name, field))
    add_json_flag(parser)


def _help(name: str, field: FieldInfo) -> str:
    choices = ", ".join(choices_of(field.annotation).values())
    return f"{field.description}{f' ({choices})' * bool(choices)}{'; repeatable' * (name == 'clear')}"


def run(arguments: argparse.Namespace) -> None:
    given = {name: getattr(arguments, name) for name in UpdateProfile.model_fields}
    sent = UpdateProfile.parse(given | {"clear": ",".join(arguments.clear or ()).replace("-", "_")})
    with Memory(config.database_path()) as memory:
        if sent.model_fields_set:
            result = dict(memory.write("update_profile", lambda txn: profile_service.update_profile(txn, sent)))
        else:
            result = {"action": "unchanged"}
        profile = {name: value for name, value in memory.read(views.profile).items() if value is not None}
    lines = [
        f"{name}: {'; '.join(value) if isinstance(value, list) else value}"
        for name, value in profile.items()
        if value != []
    ]
    report(arguments, result | {"profile": profile}, lines)
