import json
import re
import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from japanese_learning_mcp.mcp_api.tools import TUTOR_TOOLS
from japanese_learning_mcp.server import build_server
from japanese_learning_mcp.services.memory import Memory
from support import ROOT, Clock, environment, tutor_on

CORE = ["search_items", "upsert_item", "add_relation", "record_mistake", "get_due_reviews", "submit_review"]
RESOURCES = ["japanese://profile", "japanese://stats", "japanese://recent-mistakes", "japanese://due-today"]
PROMPTS = ["review_today", "analyze_confusion", "finish_speaking_session"]


async def check_core_surface(client):
    assert client.server_info.name == "japanese-learning-memory"
    assert [tool.name for tool in (await client.list_tools()).tools] == CORE
    assert [str(resource.uri) for resource in (await client.list_resources()).resources] == RESOURCES
    assert [prompt.name for prompt in (await client.list_prompts()).prompts] == PROMPTS
    result = await client.call_tool("upsert_item", {"item_type": "vocabulary", "expression": "見落とす"})
    assert result.structured_content["action"] == "created"
    assert "見落とす" in result.content[0].text
    assert "見落とす" in (await client.read_resource("japanese://due-today")).contents[0].text
    assert "one question at a time" in (await client.get_prompt("review_today")).messages[0].content.text


def test_initialize_in_memory_finds_six_tools_four_resources_and_three_prompts(database):
    async def talk():
        with Memory(database, Clock()) as memory:
            async with Client(build_server(memory, all_tools=False), mode="legacy") as client:
                await check_core_surface(client)

    anyio.run(talk)


@pytest.mark.parametrize(
    ("mode", "module", "protocol"),
    [("legacy", "japanese_learning_mcp.server", "2025-"), ("auto", "japanese_learning_mcp", "2026-")],
)
def test_stdio_serves_the_old_and_the_current_protocol(database, mode, module, protocol):
    async def talk():
        env = environment(database, JAPANESE_LEARNING_MCP_TOOLS="")
        async with Client(
            StdioServerParameters(command=sys.executable, args=["-m", module], env=env), mode=mode
        ) as client:
            assert client.protocol_version.startswith(protocol)
            await check_core_surface(client)

    anyio.run(talk)


def definitions(tutor):
    tools = tutor.portal.call(tutor.client.list_tools).tools
    return [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]


def prompt_texts(tutor):
    prompts = tutor.portal.call(tutor.client.list_prompts).prompts
    return {p.name: tutor.portal.call(tutor.client.get_prompt, p.name).messages[0].content.text for p in prompts}


def test_definitions_match_their_snapshot(tutor):
    snapshot = json.loads((ROOT / "tests" / "fixtures" / "tools.json").read_text(encoding="utf-8"))
    assert definitions(tutor) == snapshot, "run python scripts/generate.py, and check that no client would break"


def test_the_core_definitions_fit_their_budget_even_with_spaces_and_escapes(tutor):
    read = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in definitions(tutor)[:6]]
    assert len(json.dumps(read)) <= 12_000


def test_all_definitions_together_fit_their_budget(tutor):
    read = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in definitions(tutor)]
    assert len(json.dumps(read, separators=(",", ":"))) <= 30_000


def test_every_tool_is_titled_hinted_typed_and_described(tutor):
    for tool in definitions(tutor):
        hints, arguments = tool["annotations"], tool["inputSchema"]["properties"]
        assert tool["title"] and tool["outputSchema"]["required"]
        assert {"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} <= hints.keys()
        assert hints["readOnlyHint"] == ("idempotency_key" not in arguments)
        assert "$ref" not in json.dumps(tool)
        assert all(argument["description"] for argument in arguments.values())


def test_no_core_text_names_a_tutor_tool(database):
    with tutor_on(database, all_tools=False) as tutor:
        tutor.save("空", "そら", status="archived")
        texts = [definitions(tutor), prompt_texts(tutor), tutor.client.instructions, tutor.review("空", 4)]
        texts += [tutor.resource(uri.removeprefix("japanese://")) for uri in RESOURCES]
        texts.append(tutor.refusal("get_briefing"))
        texts.append(tutor.refusal("submit_review", item_id="海", review_type="recall", score=1))
        tutor.save("海", "うみ")
        texts.append(
            tutor.refusal("upsert_item", item_type="vocabulary", expression="空", reading="そら", item_id="海")
        )
    assert not re.findall("|".join(tool.name for tool in TUTOR_TOOLS), json.dumps(texts))


def test_with_all_tools_the_prompts_and_instructions_use_them(tutor):
    texts = prompt_texts(tutor)
    assert list(texts) == [*PROMPTS, "practise", "record_from_image", "weekly_review"]
    assert all("record_session" in text for text in [*texts.values(), tutor.client.instructions])


def test_prompt_arguments_reach_the_text_and_wrong_ones_are_refused(tutor):
    prompt = tutor.portal.call(tutor.client.get_prompt, "analyze_confusion", {"first": "見落とす{x}", "second": ""})
    assert prompt.messages[0].content.text.endswith("One expression: 見落とす{x}")
    with pytest.raises(MCPError, match="first, second"):
        tutor.portal.call(tutor.client.get_prompt, "analyze_confusion", {"third": "x"})


def test_resources_hold_settings_figures_mistakes_and_the_rest_of_the_day(tutor):
    tutor.save("橋", "はし")
    tutor.review("橋", 0, "recall", user_answer="みち")
    assert tutor.queue() == []
    assert [row["reason"] for row in tutor.resource("due-today")["items"]] == ["relearn"]
    assert tutor.resource("recent-mistakes")["mistakes"][0]["user_answer"] == "みち"
    assert tutor.resource("stats")["reviews"] == 1
    profile = tutor.resource("profile")
    assert (profile["scheduler"], profile["mastery"]["recall"]) == ("fixed", 0)
    assert profile["weak_points"]["mistake_patterns"][0]["problem_type"] == "forgot"
