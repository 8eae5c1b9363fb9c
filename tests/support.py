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
from japanese_learning_mcp.importers.built_in import read_lists
from japanese_learning_mcp.mcp_api import schemas
from japanese_learning_mcp.mcp_api.tools import CORE_TOOLS, TUTOR_TOOLS
from japanese_learning_mcp.models.terms import SESSION_ROW_LIMIT
from japanese_learning_mcp.server import build_server
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.state import verification
from japanese_learning_mcp.services.transfer.entries import save_entries
from japanese_learning_mcp.services.transfer.new_items import Overrides
from japanese_learning_mcp.services.transfer.notebook import read_notebook

ROOT = Path(__file__).parents[1]
# Real word lists and decks, which are not ours to ship. Tests that need them skip without them.
REAL_DATA = Path(os.environ.get("JAPANESE_LEARNING_MCP_TEST_DATA") or ROOT / "data" / "real")
needs_real_data = pytest.mark.skipif(not REAL_DATA.is_dir(), reason="no folder of real word lists and decks")
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
MARKUP = '</script><img src=x onerror="window.attacked=1">{{7*7}}<!--'
TOOLS = {tool.name: tool for tool in (*CORE_TOOLS, *TUTOR_TOOLS)}


def vocabulary(expression, **more):
    """The arguments of `upsert_item` for a word, which are also a row of `record_session`."""
    return {"item_type": "vocabulary", "expression": expression, **more}


def batches(rows):
    """The rows in lists as long as one `record_session` takes."""
    for start in range(0, len(rows), SESSION_ROW_LIMIT):
        yield rows[start : start + SESSION_ROW_LIMIT]


def form_cases(table):
    """A test case for each line of a word, its reading and its forms."""
    rows = [line.split() for line in table.strip().splitlines()]
    return [pytest.param(word, reading, forms, id=word) for word, reading, *forms in rows]


def instant(text):
    """An ISO 8601 time as seconds since the epoch."""
    return int(datetime.fromisoformat(text).timestamp())


START = instant("2026-03-02T12:00:00Z")


class Clock:
    """A clock that moves only when a test moves it."""

    def __init__(self, now=START):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, *, days=0, minutes=0):
        self.now += days * DAY + minutes * 60

    def after(self, *, days=0, minutes=0):
        """That much later, as the tools write a time. The clock itself stays."""
        return iso(self.now + days * DAY + minutes * 60)


def _closed(schema):
    """The published schema allows further keys; the tests allow none that it does not declare."""
    if "properties" in schema:
        properties = {name: _closed(each) for name, each in schema["properties"].items()}
        return {**schema, "properties": properties, "additionalProperties": False}
    if "items" in schema:
        return {**schema, "items": _closed(schema["items"])}
    return schema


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
        """The message of a call that has to fail."""
        with pytest.raises(Refused) as refused:
            self.call(tool, arguments)
        return str(refused.value)

    def save(self, expression, reading=None, item_type="vocabulary", **more):
        """Upsert an item and return it."""
        return self.upsert_item(item_type=item_type, expression=expression, reading=reading, **more)["item"]

    def review(self, item, score, skill="recognition", **more):
        return self.submit_review(item_id=item, review_type=skill, score=score, **more)

    def slip(self, item, answer=None, activity="speaking", problem="confusion", **more):
        """Record a mistake."""
        return self.record_mistake(
            item_id=item, user_answer=answer, activity_type=activity, problem_type=problem, **more
        )

    def relate(self, start, end, relation_type="similar_to", **more):
        return self.add_relation(from_item_id=start, to_item_id=end, relation_type=relation_type, **more)

    def found(self, query, **more):
        """The expressions that a search finds, in order."""
        return [item["expression"] for item in self.search_items(query=query, **more)["items"]]

    def queue(self, **more):
        """The expression and the reason of each row of the queue."""
        return [(row["expression"], row["reason"]) for row in self.get_due_reviews(**more)["items"]]

    def item(self, reference):
        return self.get_item(item_id=reference)["item"]


class Tutor(Calls):
    """The SDK's client on its in-memory transport, checking every result against its schema."""

    def __init__(self, portal, client, memory):
        self.portal = portal
        self.client = client
        self.memory = memory
        self.clock = memory.clock
        # The latest result as the model reads it.
        self.text = ""

    def call(self, tool, arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        self.text = result.content[0].text
        if result.is_error:
            raise Refused(self.text)
        assert json.loads(self.text) == result.structured_content
        _validator(tool).validate(result.structured_content)
        return result.structured_content

    def resource(self, name):
        result = self.portal.call(self.client.read_resource, f"japanese://{name}")
        return json.loads(result.contents[0].text)


@contextmanager
def tutor_on(database, clock=None, *, all_tools=True):
    """A `Tutor` connected to a server in this process."""
    with Memory(database, clock or Clock()) as memory, start_blocking_portal() as portal:
        server = build_server(memory, all_tools=all_tools)
        # `Tutor` checks results more strictly, and the SDK would compile every schema again for each test.
        client = Client(server, mode="legacy", validate_tool_results=False)
        with portal.wrap_async_context_manager(client):
            yield Tutor(portal, client, memory)


def save_lists(tutor, *names, status=None):
    """Import built-in lists, and return the report."""
    parsed = read_lists(names)
    with tutor.memory.transaction("import", write=True) as txn:
        return save_entries(txn, parsed, Overrides(status))


def discrepancies_of(memory):
    """Each way in which the derived tables differ from a replay of history."""
    with memory.transaction() as txn:
        return list(verification.discrepancies(txn))


def discrepancies(database):
    with Memory(database) as memory:
        return discrepancies_of(memory)


def environment(database, **more):
    return {**os.environ, **our_variables(database), **more}


class Process(Server, Calls):
    """A server process spoken to in plain JSON-RPC, so that a test can kill it or send it anything."""

    def __init__(self, database, *, command=OUR_SERVER[1:], prefix=(), **variables):
        super().__init__([*prefix, sys.executable, *command], our_variables(database) | variables, subprocess.PIPE)


def dying_server(database, statement):
    """A server process that dies at the first SQL statement that holds this text."""
    return Process(database, command=[str(ROOT / "tests" / "dying_server.py"), statement])


def run_command(database, *arguments, prefix=(), **variables):
    """The command line in a process of its own."""
    command = [*prefix, sys.executable, "-m", "japanese_learning_mcp", *map(str, arguments)]
    env = environment(database, **{"PYTHONIOENCODING": "utf-8", **variables})
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", errors="replace", timeout=300)
    assert "Traceback" not in done.stderr
    return done


def items_of(memory):
    """Every item in full, with its newest example as `example`."""
    items = []
    for record in memory.read(read_notebook).items:
        example = record.examples[0]["sentence"] if record.examples else None
        items.append({**record.item, "example": example})
    return items


def stored_items(database, *fields):
    """A tuple of the chosen fields for each of `items_of`."""
    rows = []
    with Memory(database) as memory:
        for item in items_of(memory):
            rows.append(tuple(item[field] for field in fields))
    return rows


def init_db(database):
    """`python -m japanese_learning_mcp.init_db` in a process of its own."""
    command = [sys.executable, "-m", "japanese_learning_mcp.init_db"]
    env = environment(database, PYTHONIOENCODING="utf-8")
    return subprocess.run(command, env=env, capture_output=True, encoding="utf-8")


def sql(database, statement):
    """The rows of one statement, run and committed on a connection of the test's own."""
    with closing(sqlite3.connect(database)) as conn, conn:
        return conn.execute(statement).fetchall()


def words_in(parsed):
    """The expression, reading and English meaning of each entry that was read from a file."""
    return [(entry.expression, entry.fields.get("reading"), entry.fields.get("meaning_en")) for entry in parsed.entries]
