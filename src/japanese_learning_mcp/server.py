"""Build the SDK's server and serve the memory over stdio: `python -m japanese_learning_mcp.server`."""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from . import __version__, config, garbage, logs
from .clock import Clock, system_clock
from .errors import UserError
from .services.memory import Memory

with garbage.never_collected():
    from mcp.server.mcpserver import Extension, MCPServer

    from .mcp_api import card_page, made_resources, prompts, resources, tools
    from .mcp_api.adapters import sdk_prompt, sdk_resource, sdk_tool
    from .mcp_api.unknown_names import UnknownNames

_OPENING_SECONDS = 0.5


def build_server(
    memory: Memory, *, all_tools: bool, is_remote: bool = False, extensions: Sequence[Extension] = ()
) -> MCPServer[None]:
    """The SDK's own server, with our tools, resources and prompts. `is_remote` is for callers on other computers."""
    server: MCPServer[None] = MCPServer(
        config.SERVER_NAME,
        title="Japanese learning memory",
        instructions=prompts.instructions(all_tools),
        version=__version__,
        log_level="WARNING",
        tools=[sdk_tool(tool, memory, is_remote=is_remote) for tool in tools.on_offer(all_tools)],
        # No change is ever announced, and an open stream would outlast its token.
        subscriptions=False if is_remote else None,
        extensions=[card_page.extension(), *extensions] if all_tools else extensions,
    )
    for resource in resources.RESOURCES:
        server.add_resource(sdk_resource(resource, memory))
    if all_tools:
        made_resources.register(server, memory.path)
    for prompt in prompts.on_offer(all_tools):
        server.add_prompt(sdk_prompt(prompt, all_tools))
    server.middleware.append(UnknownNames(server))
    return server


def main() -> None:
    """Serve until the client closes stdin. Logs go to stderr only."""
    logs.send_to_stderr()
    _serve(system_clock)


def _serve(clock: Clock) -> None:
    garbage.collect_rarely()
    try:
        with Memory(config.database_path(), clock) as memory, ThreadPoolExecutor(1) as thread:
            server = build_server(memory, all_tools=config.offers_all_tools())
            # A learner never sees a server's log, so it stays up and lets each call tell the model what is wrong.
            opening = thread.submit(_try_to_open, memory)
            # Upgrading a large file takes longer than a client waits for its handshake. Calls wait for the upgrade.
            wait([opening], timeout=_OPENING_SECONDS)
            server.run("stdio")
    except UserError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        return
    if not opening.result():
        sys.exit(1)


def _try_to_open(memory: Memory) -> bool:
    try:
        memory.open()
    except UserError as error:
        print(error, file=sys.stderr, flush=True)
        return False
    return True


if __name__ == "__main__":
    main()
