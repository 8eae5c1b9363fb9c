"""Real servers, clients and commands for the tests. All Japanese examples in the tests are model-written."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path

import jsonschema
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client

from benchmarks.rpc import OUR_SERVER, Refused, Server, our_variables
from japanese_learning_mcp.clock import DAY, iso
from japanese_learning_mcp.mcp_api import schemas
from japanese_learning_mcp.mcp_api.tools import CORE_TOOLS, TUTOR_TOOLS
from japanese_learning_mcp.server import build_server
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.services.transfer.notebook import read_notebook

ROOT = Path(__file__).parents[1]
# Real word lists and decks, which are not ours to ship. Tests that need them skip without them.
REAL_DATA = Path(os.environ.get("JAPANESE_LEARNING_MCP_TEST_DATA") or ROOT.parent / "shared" / "data")
needs_real_data = pytest.mark.skipif(not REAL_DATA.is_dir(), reason="no folder of real word lists and decks")
TOOLS = {tool.name: tool for tool in (*CORE_TOOLS, *TUTOR_TOOLS)}


def instant(text):
    return int(datetime.fromisoformat(text).timestamp())


START = instant("2026-03-02T12:00:00Z")


class Clock:
    def __init__(self, now=START):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, *, days=0, minutes=0):
        self.now += days * DAY + minutes * 60

    def after(self, *, days=0, minutes=0):
        return iso(self.now + days * DAY + minutes * 60)


def _closed(schema):
    """The published schema allows further keys; the tests allow none that it does not declare."""
    if "properties" in schema:
        return {
            **schema,
            "properties": {k: _closed(v) for k, v in schema["properties"].items()},
            "additionalProperties": False,
        }
    return {**schema, "items": _closed(schema["items"])} if "items" in schema else schema


@cache
def _validator(tool):
    return jsonschema.Draft202012Validator(_closed(schemas.definition(TOOLS[tool]).output_schema))


class Calls:
    """`tutor.upsert_item(...)` calls that tool. A failure raises `Refused`."""

    def __getattr__(self, tool):
        if tool not in TOOLS:
            raise AttributeError(tool)
        return lambda **arguments: self.call(tool, arguments)

    def refusal(self, tool, **arguments):
        with pytest.raises(Refused) as refused:
            self.call(tool, arguments)
        return str(refused.value)

    def save(self, expression, reading=None, item_type="vocabulary", **more):
        return self.upsert_item(item_type=item_type, expression=expression, reading=reading, **more)["item"]

    def review(self, item, score, skill="recognition", **more):
        return self.submit_review(item_id=item, review_type=skill, score=score, **more)

    def slip(self, item, answer=None, activity="speaking", problem="confusion", **more):
        return self.record_mistake(
            item_id=item, user_answer=answer, activity_type=activity, problem_type=problem, **more
        )

    def found(self, query, **more):
        return [item["expression"] for item in self.search_items(query=query, **more)["items"]]

    def queue(self, **more):
        return [(row["expression"], row["reason"]) for row in self.get_due_reviews(**more)["items"]]

    def item(self, reference):
        return self.get_item(item_id=reference)["item"]


class Tutor(Calls):
    """The SDK's client on its in-memory transport, checking every result against its schema."""

    def __init__(self, portal, client, memory):
        self.portal, self.client, self.memory, self.clock = portal, client, memory, memory.clock

    def call(self, tool, arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        self.text = result.content[0].text
        if result.is_error:
            raise Refused(self.text)
        assert json.loads(self.text) == result.structured_content
        _validator(tool).validate(result.structured_content)
        return result.structured_content

    def resource(self, name):
        return json.loads(self.portal.call(self.client.read_resource, f"japanese://{name}").contents[0].text)


@contextmanager
def tutor_on(database, clock=None, *, all_tools=True):
    with Memory(database, clock or Clock()) as memory, start_blocking_portal() as portal:
        server = build_server(memory, all_tools=all_tools)
        # `Tutor` checks results more strictly, and the SDK would compile every schema again for each test.
        client = Client(server, mode="legacy", validate_tool_results=False)
        with portal.wrap_async_context_manager(client):
            yield Tutor(portal, client, memory)


def discrepancies(database):
    with Memory(database) as memory:
        return memory.read(lambda txn: list(derived.discrepancies(txn)))


def environment(database, **more):
    return {**os.environ, **our_variables(database), **more}


class Process(Server, Calls):
    """A server process spoken to in plain JSON-RPC, so that a test can kill it or send it anything."""

    def __init__(self, database, *, command=OUR_SERVER[1:], prefix=(), **variables):
        super().__init__([*prefix, sys.executable, *command], our_variables(database) | variables, subprocess.PIPE)


def run_command(database, *arguments, prefix=(), **variables):
    """The command line in a process of its own."""
    command = [*prefix, sys.executable, "-m", "japanese_learning_mcp", *map(str, arguments)]
    env = environment(database, **{"PYTHONIOENCODING": "utf-8", **variables})
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", errors="replace", timeout=300)
    assert "Traceback" not in done.stderr
    return done


def stored_items(database, *fields):
    """Chosen fields of every item, with its newest example as `example`."""
    with Memory(database) as memory:
        records = memory.read(read_notebook).items
    rows = [
        {**record.item, "example": record.examples[0]["sentence"] if record.examples else None} for record in records
    ]
    return [tuple(row[field] for field in fields) for row in rows]


def init_db(database, **options):
    command = [sys.executable, "-m", "japanese_learning_mcp.init_db"]
    env = environment(database, PYTHONIOENCODING="utf-8")
    return subprocess.run(command, env=env, capture_output=True, encoding="utf-8", **options)


def sql(database, statement):
    with closing(sqlite3.connect(database)) as conn, conn:
        return conn.execute(statement).fetchall()


DIES_AT = """
import os, sqlite3, sys
real = sqlite3.connect
def connect(*args, **options):
    conn = real(*args, **options)
    conn.execute("PRAGMA cache_size = 1")
    conn.set_trace_callback(lambda statement: sys.argv[1] in statement and os._exit(9))
    return conn
sqlite3.connect = connect
from japanese_learning_mcp.server import main
main()
"""
