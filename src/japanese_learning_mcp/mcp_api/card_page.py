"""The flashcards as an MCP App: the page that a host shows for `show_cards`."""

from mcp.server.apps import APP_MIME_TYPE, Apps
from mcp.server.mcpserver.resources import FunctionResource

URI = "ui://japanese-learning/cards"
DESCRIPTION = "The flashcards that show_cards opens. It holds no saved text."


def extension() -> Apps:
    """The SDK's Apps extension, with the page on it."""
    apps = Apps()
    page = FunctionResource(
        fn=_render,
        uri=URI,
        name="cards",
        title="Flashcards",
        description=DESCRIPTION,
        mime_type=APP_MIME_TYPE,
        # The page draws its own.
        meta={"ui": {"prefersBorder": False}},
    )
    apps.add_resource(page)
    return apps


def _render() -> str:
    # No start should wait for the template engine.
    from japanese_learning_mcp.reports.cards import render_cards

    return render_cards()
