"""Choosing a command, and turning any failure into one clear message."""

import argparse
import importlib
import sys
from collections.abc import Sequence
from types import ModuleType

from japanese_learning_mcp import __version__
from japanese_learning_mcp.errors import UserError, printable
from japanese_learning_mcp.invocation import PROGRAM, command_line

from .output import prepare_console
from .parser import Parser

COMMANDS = {
    "demo": "play a short study conversation against the real server, on a throw-away database",
    "setup": "register the server with a chat client",
    "serve": "serve over HTTP, for a phone or a chat on the web, through your own tunnel",
    "pair": "print a code that lets one client in over HTTP, or list and revoke access",
    "import": "bring in Anki decks, word lists or this program's own exports",
    "export": "write the memory to a file",
    "backup": "make a checked copy of the database",
    "restore": "replace the database with a backup",
    "history": "list recent changes with their ids",
    "undo": "take back a change, or one review, mistake, example, relation or session",
    "profile": "show or change the learner's settings",
    "doctor": "check the installation and the database",
    "dashboard": "write one HTML page of the learner's progress",
    "worksheet": "write a printable A4 practice sheet with its answer key",
}
_INTERRUPTED = 130


def command_module(name: str) -> ModuleType:
    return importlib.import_module(f".commands.{name}_command", __package__)


def build_parser(commands: Sequence[str]) -> argparse.ArgumentParser:
    """Only the named commands are imported, since some of them load the whole SDK."""
    description = "A local memory for your AI Japanese tutor. With no command it serves MCP over stdio."
    parser = Parser(PROGRAM, description=description, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        described = summary[0].upper() + summary[1:] + "."
        subparser = subparsers.add_parser(name, help=summary, description=described, allow_abbrev=False)
        if name in commands:
            module = command_module(name)
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def run(argv: Sequence[str]) -> int:
    """Run one command, and return the exit code."""
    prepare_console()
    arguments = build_parser(argv[:1]).parse_args(argv)
    try:
        return int(arguments.run(arguments) or 0)
    except UserError as error:
        message = str(error)
    except BrokenPipeError:
        return 1
    except OSError as error:
        message = f"{error.filename or 'A file'} cannot be used: {error.strerror or error}."
    except KeyboardInterrupt:
        print("Stopped. A change is saved whole or not at all.", file=sys.stderr)
        return _INTERRUPTED
    except Exception as error:
        message = f"Internal error ({type(error).__name__}: {error}). `{command_line('doctor')}` may show why."
    print(printable(message), file=sys.stderr)
    return 1
