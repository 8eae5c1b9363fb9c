"""Many servers on stdio and HTTP, an import and backups on one file, with servers killed along the way."""

import os
import random
import sqlite3
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from . import web
from .rpc import OUR_COMMAND, OUR_SERVER, Call, Refused, Server, our_variables

_SHARED = ["見落とす", "見逃す", "経済", "図書館"]
_TIME_LIMIT_SECONDS = 1800
_MARKS = "SELECT notes FROM reviews UNION ALL SELECT user_answer FROM mistakes UNION ALL SELECT expression FROM items"


@dataclass
class Outcome:
    kills: int = 0
    calls: int = 0
    calls_over_http: int = 0
    busy: int = 0
    retried: int = 0
    backups: int = 0
    acknowledged: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class _Run:
    def __init__(self, database: Path, clients: int, kills_each: int) -> None:
        self.database = database
        self.kills_left = [kills_each] * clients
        self.outcome = Outcome()
        self.lock = threading.Lock()
        self.commands_done = threading.Event()
        self.deadline = time.monotonic() + _TIME_LIMIT_SECONDS

    def tally(self, name: str) -> None:
        with self.lock:
            setattr(self.outcome, name, getattr(self.outcome, name) + 1)

    def is_out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def is_over(self) -> bool:
        is_complete = not any(self.kills_left) and self.commands_done.is_set()
        return is_complete or self.is_out_of_time()

    def client(self, number: int, start: Callable[[], Server]) -> None:
        """Like a real one: when its server dies, it starts another and sends the unanswered call again."""
        chance = random.Random(number)
        calls = (_call(chance, f"mark-{number}-{turn}") for turn in count())
        pending = None
        while pending or not self.is_over():
            with suppress(BrokenPipeError), start() as server:
                server.greet()
                killer = threading.Timer(chance.uniform(0.05, 1.5), self.kill, [number, server])
                killer.start()
                try:
                    while pending or not self.is_over():
                        pending = pending or next(calls)
                        self.send(server, pending)
                        pending = None
                except (EOFError, OSError):
                    self.tally("retried")
                killer.cancel()

    def kill(self, number: int, server: Server) -> None:
        with self.lock:
            if self.kills_left[number]:
                self.kills_left[number] -= 1
                self.outcome.kills += 1
                server.process.kill()

    def send(self, server: Server, call: Call) -> None:
        while True:
            try:
                server.call(*call)
            except Refused as refusal:
                if refusal.is_busy and not self.is_out_of_time():
                    self.tally("busy")
                    continue
                self.outcome.errors.append(f"{call.tool}: {refusal}")
            else:
                self.tally("calls")
                if isinstance(server, web.WebServer):
                    self.tally("calls_over_http")
                if "idempotency_key" in call.arguments:
                    self.outcome.acknowledged.append(call.arguments["idempotency_key"])
            return

    def command(self, *arguments: object) -> None:
        line = [*OUR_COMMAND, *map(str, arguments)]
        environment = os.environ | our_variables(self.database)
        while True:
            done = subprocess.run(line, env=environment, capture_output=True, errors="replace")
            if "busy" not in done.stderr or self.is_out_of_time():
                break
            self.tally("busy")
        if done.returncode:
            self.outcome.errors.append(f"{arguments[0]}: {done.stdout}{done.stderr}")


def _call(chance: random.Random, mark: str) -> Call:
    """A read or a write. A write stores `mark` in one of the columns of `_MARKS`."""
    word = chance.choice(_SHARED)
    review = {"item_id": word, "review_type": "recall", "score": chance.randrange(6), "notes": mark}
    mistake = {"item_id": word, "activity_type": "speaking", "problem_type": "particle", "user_answer": mark}
    once = {"idempotency_key": mark}
    calls = [
        Call("submit_review", review | once),
        Call("record_mistake", mistake | once),
        Call("upsert_item", {"item_type": "phrase", "expression": mark} | once),
        Call("record_session", {"reviews": [review], "summary": "s"} | once),
        Call("search_items", {"query": word}),
        Call("get_due_reviews", {}),
        Call("get_briefing", {}),
        Call("get_progress", {}),
    ]
    return chance.choice(calls)


def run(database: Path, files: list[Path], *, on_stdio: int, on_http: int, kills_each: int) -> Outcome:
    """Its `errors` also name every acknowledged write that is not stored exactly once."""
    variables = our_variables(database)
    with Server(OUR_SERVER, variables) as server:
        server.call("record_session", {"items": [{"item_type": "vocabulary", "expression": word} for word in _SHARED]})
    starters = [partial(Server, OUR_SERVER, variables)] * on_stdio
    starters += [partial(web.WebServer, variables, web.new_token(variables))] * on_http
    load = _Run(database, len(starters), kills_each)
    with ThreadPoolExecutor(len(starters) + 1) as pool:
        clients = [pool.submit(load.client, number, start) for number, start in enumerate(starters)]
        importing = pool.submit(load.command, "import", *files)
        while not load.commands_done.is_set():
            load.command("backup", "-o", database.with_name("copy.db"))
            load.tally("backups")
            if importing.done():
                load.commands_done.set()
        for task in (importing, *clients):
            task.result()
    load.command("doctor")
    with closing(sqlite3.connect(database)) as conn:
        stored = Counter(text for (text,) in conn.execute(_MARKS))
    for mark in load.outcome.acknowledged:
        if stored[mark] != 1:
            load.outcome.errors.append(f"{mark} is stored {stored[mark]} times")
    return load.outcome
