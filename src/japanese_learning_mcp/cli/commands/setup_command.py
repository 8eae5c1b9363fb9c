"""`setup [CLIENT] [--remove]`"""

import argparse

from japanese_learning_mcp.cli.clients import adding, removing, survey
from japanese_learning_mcp.cli.clients.catalog import CLIENTS
from japanese_learning_mcp.cli.output import add_json_flag, report
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.invocation import command_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "client",
        nargs="?",
        type=str.lower,
        choices=list(CLIENTS),
        metavar="CLIENT",
        help=f"{', '.join(CLIENTS)}; without one, list those found on this computer",
    )
    parser.add_argument("--core", action="store_true", help="offer the six core tools instead of all of them")
    parser.add_argument("--print", action="store_true", help="show the entry or link, and change and open nothing")
    parser.add_argument("--remove", action="store_true", help="take the entry out, or say how to; the memory stays")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    _refuse_conflicts(arguments)
    if arguments.client is None:
        outcome = survey.survey()
    elif arguments.remove:
        outcome = removing.remove(CLIENTS[arguments.client])
    else:
        outcome = adding.add(CLIENTS[arguments.client], adding.Choices(arguments.core, arguments.print))
    report(arguments, outcome.result, outcome.lines)


def _refuse_conflicts(arguments: argparse.Namespace) -> None:
    flags = [f"--{name}" for name in ("remove", "core", "print") if getattr(arguments, name)]
    if arguments.remove and len(flags) > 1:
        raise UserError(f"--remove takes the entry out and {flags[1]} is for making one, so give only one of them.")
    if flags and arguments.client is None:
        raise UserError(
            f"{flags[0]} needs a client: {command_line('setup', 'CLIENT', *flags)}\nCLIENT is one of {', '.join(CLIENTS)}."
        )
