"""The server is the SDK's own, so whatever is added to it the SDK's way works beside ours."""

import anyio
import pytest
from mcp import Client, MCPError
from mcp.server.apps import Apps
from mcp.server.mcpserver import MCPServer
from mcp.types import INVALID_PARAMS

from japanese_learning_mcp.server import build_server
from japanese_learning_mcp.services.memory import Memory

CORE = "search_items, upsert_item, add_relation, record_mistake, get_due_reviews, submit_review"


@pytest.fixture
def memory(database, clock):
    with Memory(database, clock) as opened:
        yield opened


@pytest.fixture(params=["legacy", "auto"])
def talk(request):
    """Run a conversation with a server, once on each protocol."""

    async def connected(server, conversation):
        async with Client(server, mode=request.param) as client:
            await conversation(client)

    return lambda server, conversation: anyio.run(connected, server, conversation)


def test_it_is_the_sdks_class_with_nothing_overridden(memory):
    assert type(build_server(memory, all_tools=True)) is MCPServer


def test_a_tool_and_a_prompt_added_by_the_sdks_decorators_are_listed_and_answer(memory, talk):
    server = build_server(memory, all_tools=False)

    @server.tool()
    def twice(text: str) -> str:
        return text + text

    @server.prompt()
    def greet(name: str) -> str:
        return f"こんにちは、{name}"

    async def conversation(client):
        tools = await client.list_tools()
        assert ", ".join(tool.name for tool in tools.tools) == f"{CORE}, twice"
        doubled = await client.call_tool("twice", {"text": "時"})
        assert doubled.content[0].text == "時時"
        refused = await client.call_tool("twice", {})
        assert refused.is_error
        assert "text" in refused.content[0].text
        greeting = await client.get_prompt("greet", {"name": "猫"})
        assert greeting.messages[0].content.text == "こんにちは、猫"
        with pytest.raises(MCPError, match="Missing required"):
            await client.get_prompt("greet")

    talk(server, conversation)


def test_the_sdks_apps_extension_adds_its_tool_and_its_page(memory, talk):
    apps = Apps()
    apps.add_html_resource("ui://test/page", "<p>頁</p>")

    @apps.tool(resource_uri="ui://test/page")
    def show_page() -> str:
        return "shown"

    async def conversation(client):
        tools = await client.list_tools()
        assert tools.tools[-1].meta["ui"]["resourceUri"] == "ui://test/page"
        shown = await client.call_tool("show_page", {})
        assert shown.content[0].text == "shown"
        page = await client.read_resource("ui://test/page")
        assert page.contents[0].text == "<p>頁</p>"
        ours = await client.call_tool("search_items", {"query": ""})
        assert ours.structured_content == {"items": [], "has_more": False}

    talk(build_server(memory, all_tools=False, extensions=[apps]), conversation)


def test_an_unknown_tool_or_prompt_gets_the_real_names_and_not_its_own(memory, talk):
    async def conversation(client):
        refused = await client.call_tool("get_briefing", {})
        assert refused.is_error
        assert [part.text for part in refused.content] == [f"That tool is not on offer. The tools are: {CORE}."]
        with pytest.raises(MCPError) as raised:
            await client.get_prompt("weekly_review")
        assert raised.value.code == INVALID_PARAMS
        assert raised.value.message == (
            "Unknown prompt. The prompts are: review_today, analyze_confusion, finish_speaking_session."
        )

    talk(build_server(memory, all_tools=False), conversation)


@pytest.mark.parametrize("name", ["querry", "sent", "context"])
def test_a_wrong_argument_reaches_our_own_message_with_nothing_before_it(memory, talk, name):
    async def conversation(client):
        refused = await client.call_tool("search_items", {"query": "空", name: "{}"})
        assert refused.is_error
        assert refused.content[0].text.startswith(f'Unknown argument "{name}"')

    talk(build_server(memory, all_tools=False), conversation)
