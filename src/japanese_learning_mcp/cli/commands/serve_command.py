"""`serve [--port N] [--url PUBLIC_URL] [--core] [--allow-redirect HOST]`"""

import argparse
from collections.abc import Iterator
from contextlib import suppress

from japanese_learning_mcp import config
from japanese_learning_mcp.access.file import AccessFile
from japanese_learning_mcp.cli import other_memories
from japanese_learning_mcp.cli.output import say
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.invocation import command_line
from japanese_learning_mcp.mcp_api.remote import listening, log
from japanese_learning_mcp.mcp_api.remote.addresses import CHAT_HOSTS, Address, Redirects
from japanese_learning_mcp.mcp_api.remote.app import build_app
from japanese_learning_mcp.server import build_server
from japanese_learning_mcp.services.memory import Memory

_DEFAULT_PORT = 8765
_PORTS = range(65536)
# Every request waits while one waits for the access file.
_BUSY_SECONDS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=int,
        default=_DEFAULT_PORT,
        metavar="N",
        help=f"on 127.0.0.1; {_DEFAULT_PORT} by default, 0 for any",
    )
    parser.add_argument("--url", metavar="PUBLIC_URL", help="the https address that your tunnel forwards to this port")
    parser.add_argument("--core", action="store_true", help="offer the six core tools instead of all of them")
    parser.add_argument(
        "--allow-redirect",
        action="append",
        default=[],
        metavar="HOST",
        help=f"let a chat service at this host pair, besides {', '.join(CHAT_HOSTS)}; may be repeated",
    )


def run(arguments: argparse.Namespace) -> None:
    if arguments.port not in _PORTS:
        raise UserError(f"--port is a number from 0 to {_PORTS[-1]}.")
    public = None if arguments.url is None else Address.parse(arguments.url)
    redirects = Redirects(arguments.allow_redirect)
    with log.discreet(), listening.listen(arguments.port) as listener, Memory(config.database_path()) as memory:
        local = Address.loopback(listener.getsockname()[1])
        memory.open()
        file = AccessFile(memory.path, busy_seconds=_BUSY_SECONDS)
        file.check()
        server = build_server(memory, all_tools=not arguments.core, is_remote=True)
        app = build_app(server, file, public or local, redirects)
        instead = other_memories.offers(memory.path, "serve", *_flags(arguments))
        say("\n".join([*_advice(memory, local, public), *instead]))
        with suppress(KeyboardInterrupt):
            listening.WebServer(app, listener).run()


def _flags(arguments: argparse.Namespace) -> list[str]:
    flags = ["--port", str(arguments.port)]
    if arguments.url:
        flags += ["--url", arguments.url]
    if arguments.core:
        flags.append("--core")
    for host in arguments.allow_redirect:
        flags += ["--allow-redirect", host]
    return flags


def _advice(memory: Memory, local: Address, public: Address | None) -> Iterator[str]:
    yield f"Serving {memory.path} on {local.origin}"
    yield f"The address to give your client: {(public or local).mcp_url}"
    if public:
        yield f"To check the tunnel, run in another window: {command_line('doctor', '--url', public.origin)}"
    else:
        yield "It works on this computer alone. For a phone, start a tunnel and give its address with --url."
    yield f"For a pairing code, run in another window: {command_line('pair')}"
    yield "Leave this window open. Ctrl+C stops the server."
