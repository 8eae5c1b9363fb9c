"""`pair [--token NAME | --list | --revoke ID]`"""

import argparse
from datetime import UTC, datetime
from typing import Any

from japanese_learning_mcp import config
from japanese_learning_mcp.access import pairing_code, pairings, registrations
from japanese_learning_mcp.access.file import AccessFile
from japanese_learning_mcp.access.pairings import Pairing
from japanese_learning_mcp.cli import other_memories
from japanese_learning_mcp.cli.output import add_json_flag, report, warn
from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.invocation import command_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--token", metavar="NAME", help="print a bearer token instead, for a client without OAuth")
    instead.add_argument("--list", action="store_true", help="show who has access, and when it was last used")
    instead.add_argument("--revoke", action="append", metavar="ID", help="end this access at once; may be repeated")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    database = config.database_path()
    file = AccessFile(database)
    if not database.exists():
        warn(
            f"There is no memory at {database} yet. If serve is running, it uses another: copy the pair line from its window."
        )
    for offer in other_memories.offers(database, "pair", *_flags(arguments)):
        warn(offer)
    if arguments.token is not None:
        _token(arguments, file)
    elif arguments.revoke:
        _revoke(arguments, file)
    elif arguments.list:
        _list(arguments, file)
    else:
        _code(arguments, file)


def _flags(arguments: argparse.Namespace) -> list[str]:
    if arguments.token is not None:
        return ["--token", arguments.token]
    return ["--list"] if arguments.list or arguments.revoke else []


def _code(arguments: argparse.Namespace, file: AccessFile) -> None:
    code = pairing_code.issue(file)
    lines = [
        f"Pairing code: {code.text}",
        "Type it on the page that opens when you connect from your chat app, and tell it to nobody.",
        f"It works once, for {pairing_code.MINUTES} minutes and {pairing_code.TRIES} tries. Any earlier code has ended.",
        f"It opens {config.database_path()}",
    ]
    report(arguments, {"code": code.text, "expires_at": iso(code.expires_at)}, lines)


def _token(arguments: argparse.Namespace, file: AccessFile) -> None:
    name = registrations.one_line(arguments.token)
    if not name:
        raise UserError("--token needs a name by which you will know it in the list, such as tablet.")
    pairing, token = pairings.pair_by_token(file, name)
    lines = [
        f"Token: {token}",
        "It is not shown again. The client sends it in the header Authorization, after the word Bearer and a space.",
        f"Whoever has it can read and change {config.database_path()}",
        f"To end that: {command_line('pair', '--revoke', pairing.id)}",
    ]
    report(arguments, {"token": token, **_view(pairing)}, lines)


def _list(arguments: argparse.Namespace, file: AccessFile) -> None:
    listed = pairings.listed(file)
    lines = [f"Nobody has access to {config.database_path()}"]
    if listed:
        lines = [*map(_line, listed), f"To end one: {command_line('pair', '--revoke', 'ID')}"]
    report(arguments, {"pairings": [_view(pairing) for pairing in listed]}, lines)


def _revoke(arguments: argparse.Namespace, file: AccessFile) -> None:
    """A mistyped id does not keep the others from being ended."""
    by_id = {pairing.id: pairing for pairing in pairings.listed(file)}
    asked = dict.fromkeys(text.strip().lower() for text in arguments.revoke)
    ended = [by_id[pairing_id] for pairing_id in asked if pairing_id in by_id]
    for pairing in ended:
        pairings.revoke(file, pairing.id)
    lines = [f"Ended: {_line(pairing)}" for pairing in ended]
    unknown = [quote(pairing_id) for pairing_id in asked if pairing_id not in by_id]
    if unknown:
        lines.append(f"Nobody has the id {', '.join(unknown)}. For the ids, run: {command_line('pair', '--list')}")
        raise UserError("\n".join(lines))
    report(arguments, {"revoked": [_view(pairing) for pairing in ended]}, lines)


def _view(pairing: Pairing) -> dict[str, Any]:
    return {
        "id": pairing.id,
        "name": pairing.name,
        "host": pairing.host,
        "address": pairing.address,
        "paired_at": iso(pairing.paired_at),
        "last_used_at": iso(pairing.used_at),
    }


def _line(pairing: Pairing) -> str:
    """The name stands last, because the client chose it."""
    way_in = f"{pairing.host} through {pairing.address}" if pairing.host else "a token"
    used = "never used" if pairing.used_at is None else f"last used {_local_time(pairing.used_at)}"
    return f'{pairing.id}  {way_in}, since {_local_time(pairing.paired_at)}, {used}, named "{pairing.name}"'


def _local_time(instant: int) -> str:
    return f"{datetime.fromtimestamp(instant, UTC).astimezone():%Y-%m-%d %H:%M}"
