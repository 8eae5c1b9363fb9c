"""The real command, in a process of its own."""

import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.invocation import command_line_on
from japanese_learning_mcp.mcp_api.remote.addresses import Address, Redirects
from over_http import PING, serve_command
from support import Process, discrepancies, run_command, sql

# A tool that fails with the learner's text in its exception.
CRASHING = """
from japanese_learning_mcp.__main__ import main
from japanese_learning_mcp.mcp_api import calls
calls.fit = lambda result, *_: int(str(result))
main()
"""
# A write that outlasts the server's patience at shutdown.
SLOW = """
import time
from japanese_learning_mcp.__main__ import main
from japanese_learning_mcp.mcp_api.remote import listening
from japanese_learning_mcp.services import receipts
listening._SHUTDOWN_SECONDS = 0.2
once = receipts.once
def slowly(*arguments):
    print("began", flush=True)
    time.sleep(3)
    return once(*arguments)
receipts.once = slowly
main()
"""


def test_pairings_survive_a_kill_and_stdio_shares_the_memory(database):
    flags = ("--url", "https://tunnel.test/mcp")
    with serve_command(database, *flags) as site:
        visitor, waiting = site.paired(), site.visitor()
        visitor.save("橋", "はし")
        site.process.kill()
    with (
        serve_command(database, *flags, port=site.port) as visitor.site,
        Process(database) as stdio,
        ThreadPoolExecutor(4) as threads,
    ):
        assert stdio.found("はし") == ["橋"]
        remote = threads.map(lambda score: visitor.review("橋", score), [3, 4, 5] * 5)
        for _ in range(15):
            stdio.review("橋", 4)
        list(remote)
        assert sql(database, "SELECT count(*) FROM reviews") == [(30,)]
        assert visitor.refresh().status_code == 200
        waiting.site = visitor.site
        assert waiting.pair().found("はし") == ["橋"]
    assert discrepancies(database) == []


@pytest.mark.parametrize(("flags", "count"), [((), 21), (("--core",), 6)])
def test_it_offers_all_tools_unless_told_otherwise(database, flags, count):
    with serve_command(database, *flags, JAPANESE_LEARNING_MCP_TOOLS="") as site:
        assert site.origin == f"http://127.0.0.1:{site.port}"
        assert len(site.paired().ask("tools/list")["result"]["tools"]) == count


@pytest.mark.skipif(os.name == "nt", reason="a console's Ctrl+C cannot be sent to one process")
def test_it_listens_on_loopback_alone_and_stops_quietly(database):
    with serve_command(database, "--url", "https://tunnel.test") as site:
        site.send(None)
        listening = [
            each.laddr for each in psutil.Process(site.process.pid).net_connections() if each.status == "LISTEN"
        ]
        assert listening == [("127.0.0.1", site.port)]
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(60) == 0
    assert re.search(r"stops the server\.\n\S+ \S+ Stopping\.\n$", site.printed)


@pytest.mark.skipif(os.name == "nt", reason="a console's Ctrl+C cannot be sent to one process")
def test_stopping_in_the_middle_of_a_call_is_one_line_and_saves_nothing(database):
    with serve_command(database, program=("-c", SLOW)) as site, ThreadPoolExecutor(1) as thread:
        call = thread.submit(site.paired().save, "橋")
        while "began" not in site.printed:
            site.printed += site.process.stdout.readline() or pytest.fail("the server ended")
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(60) == 0
        assert call.exception()
    assert [line[20:] for line in site.printed.split("Stopping.\n")[1].splitlines()] == [
        "A call was cut off. A change is saved whole or not at all."
    ]
    assert sql(database, "SELECT count(*) FROM items") == [(0,)]


def test_serve_and_pair_point_to_the_memory_that_a_client_uses(database, tmp_path):
    cursors = tmp_path / "cursors.db"
    run_command(cursors, "setup", "cursor")
    listing = run_command(database, "pair", "--list")
    assert "There is no memory at" in listing.stderr
    assert command_line_on(cursors, "pair", "--list") in listing.stderr
    assert not database.parent.exists()
    with serve_command(database, "--core", "--allow-redirect", "chat.test") as site:
        site.send(None)
    assert command_line_on(cursors, "serve", "--port", "0", "--core", "--allow-redirect", "chat.test") in site.printed


def test_the_log_has_no_token_code_or_text(database):
    with serve_command(database, program=("-c", CRASHING)) as site:
        visitor = site.visitor(client_name="秘密", token_endpoint_auth_method="client_secret_post")
        page, code = visitor.page(), site.code()
        granted = visitor.type_in(page, code).headers["location"].split("code=")[1].split("&")[0]
        visitor.exchange(granted)
        visitor.ask("tools/call", name="upsert_item", arguments={"item_type": "vocabulary", "expression": "秘密"})
        visitor.ask("resources/read", uri="japanese://files/秘密")
        visitor.ask("prompts/get", name="秘密")
        site.send(visitor.access, {"jsonrpc": "2.0", "method": "秘密", "params": 1})
        site.send(visitor.access, PING, Origin=f"https://{visitor.access}.test")
        site.http.get(f"/{visitor.access}")
        # A last line, so that all before it has been written.
        site.paired()
        while site.printed.count("Paired with") < 2:
            site.printed += site.process.stdout.readline() or pytest.fail("the server ended")
    assert "Paired with claude.ai" in site.printed
    assert "ValueError" in site.printed
    hidden = [
        code,
        granted,
        visitor.access,
        visitor.refresh_token,
        visitor.secret,
        page.url.params["ticket"],
        "秘密",
        "u79d8",
    ]
    assert [each for each in hidden if each in site.printed] == []


def test_a_console_that_takes_no_output_stops_no_call(database):
    with serve_command(database, program=("-c", CRASHING)) as site:
        visitor = site.paired()
        # Nothing reads the pipe meanwhile, and each failure logs a stack.
        assert all(visitor.refusal("search_items", query="橋") for _ in range(100))


def test_a_port_in_use_is_explained(database):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_command(database, "serve", "--port", taken.getsockname()[1])
    assert (done.returncode, done.stdout) == (1, "")
    assert "is in use" in done.stderr


@pytest.mark.parametrize(
    "flags", [["--port", "65536"], ["--url", "http://tunnel.test"], ["--url", ""], ["--allow-redirect", "*"]]
)
def test_bad_flags_start_nothing(database, flags):
    done = run_command(database, "serve", *flags)
    assert (done.returncode, done.stdout) == (1, "")
    assert not database.exists()


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" https://A.test/ ", "https://a.test"),
        ("https://a.test:443/mcp/", "https://a.test"),
        ("https://a.test:8443/mcp", "https://a.test:8443"),
        ("https://日本語.test", "https://xn--wgv71a119e.test"),
        ("http://localhost:8765", "http://localhost:8765"),
    ],
)
def test_an_address_is_taken_as_people_paste_it(typed, origin):
    assert Address.parse(typed).origin == origin


@pytest.mark.parametrize(
    "typed",
    [
        "a.test",
        "ftp://a.test",
        "https://a.test/other",
        "https://a.test?a=1",
        "https://u:p@a.test",
        "https://*.test",
        'https://a".test',
        "https://a.test -> http://localhost:8765",
        "https://\udcff",
    ],
)
def test_anything_else_is_no_address(typed):
    with pytest.raises(UserError):
        Address.parse(typed)


@pytest.mark.parametrize("typed", ["", "*.test", "https://a.test", "a.test/path", "a.test:8443", "u@a.test"])
def test_a_redirect_host_is_a_name_and_no_more(typed):
    with pytest.raises(UserError, match="only a host's name"):
        Redirects([typed])


def test_the_stdio_server_loads_none_of_it():
    program = "import sys, japanese_learning_mcp.server; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "japanese_learning_mcp.mcp_api.tools" in loaded
    assert [
        name
        for name in loaded
        if name.startswith(("japanese_learning_mcp.access", "japanese_learning_mcp.mcp_api.remote"))
    ] == []
