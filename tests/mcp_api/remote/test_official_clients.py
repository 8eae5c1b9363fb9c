"""The SDKs' own clients, through the TLS proxy, and the official conformance scenarios."""

import json
import os
import shutil
import ssl
import subprocess
from urllib.parse import urlsplit

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from over_http import serving
from support import ROOT, vocabulary
from tunnel import proxy

NODE_FOLDER = ROOT / "tests" / "node"
WORDS = list("一二三四五六七八九十百千")
SCENARIOS = ["server-initialize", "ping", "tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"]


def node(least):
    program = shutil.which("node")
    if not program or not (NODE_FOLDER / "node_modules").is_dir():
        pytest.skip("run npm install --prefix tests/node")
    version = subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout
    if int(version.lstrip("v").split(".")[0]) < least:
        pytest.skip(f"needs Node.js {least}")
    return program


@pytest.mark.parametrize(("mode", "host_header"), [("legacy", None), ("auto", None), ("auto", "localhost:8765")])
def test_the_python_client_pairs_and_calls_in_parallel_across_an_expiry(
    tunnelled, certificate, clock, mode, host_header
):
    pages = []

    def https(**more):
        return httpx2.AsyncClient(
            verify=ssl.create_default_context(cafile=certificate), trust_env=False, timeout=60, **more
        )

    async def be_the_learner(url):
        async with https(follow_redirects=True) as browser:
            page = await browser.get(url)
            pages.append(urlsplit(str(page.url)).path)
            await browser.post(page.url, data={"code": site.code()})

    async def study():
        async with anyio.create_task_group() as browsing:

            async def open_url(url):
                browsing.start_soon(be_the_learner, url)

            auth = BrowserAuth("A Python client", open_url=open_url, http_client_factory=https)
            async with (
                https(auth=auth) as http,
                Client(streamable_http_client(site.mcp_url, http_client=http), mode=mode) as client,
            ):
                assert len((await client.list_tools()).tools) == 21
                clock.advance(minutes=61)
                async with anyio.create_task_group() as calls:
                    for word in WORDS:
                        calls.start_soon(client.call_tool, "upsert_item", vocabulary(word, meaning_en="number"))
                return (await client.call_tool("search_items", {"query": "number", "limit": 20})).structured_content

    with tunnelled() as site:
        if host_header:
            site.tunnel.overwrites = {"host": host_header}
        # The browser's own loop must not be running in this thread, so the client gets another.
        with anyio.from_thread.start_blocking_portal() as portal:
            found = portal.call(study)
    assert sorted(item["expression"] for item in found["items"]) == sorted(WORDS)
    assert pages == ["/pair"]


def test_the_typescript_client_pairs_and_calls_in_parallel_across_two_expiries(tunnelled, certificate, clock):
    command = [node(20), str(NODE_FOLDER / "oauth_client.mjs")]
    env = {**os.environ, "NODE_EXTRA_CA_CERTS": str(certificate)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with tunnelled() as site, subprocess.Popen([*command, site.mcp_url, site.code()], env=env, **pipes) as client:
        assert json.loads(client.stdout.readline()) == {"tools": 21, "pages": 1}
        for action in ("created", "unchanged"):
            clock.advance(minutes=61)
            print(" ".join(WORDS), file=client.stdin, flush=True)
            assert json.loads(client.stdout.readline()) == {"actions": [action] * len(WORDS), "pages": 1}
    assert client.returncode == 0


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_conformance(database, clock, cli, tmp_path, scenario):
    command = [
        node(22),
        str(NODE_FOLDER / "node_modules" / "@modelcontextprotocol" / "conformance" / "dist" / "index.js"),
    ]
    with serving(database, clock) as site, proxy() as adding_a_token:
        # The suite cannot sign in.
        adding_a_token.forwards_to = site.port
        adding_a_token.overwrites = {"authorization": f"Bearer {cli('pair', '--token', 'conformance')['token']}"}
        flags = ["server", "--url", f"http://127.0.0.1:{adding_a_token.server_port}/mcp", "--scenario", scenario]
        done = subprocess.run([*command, *flags], cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stdout
    assert "0 failed, 0 warnings" in done.stdout
