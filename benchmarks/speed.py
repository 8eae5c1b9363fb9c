"""Latency, start-up and memory over real stdio. Every server takes its turn in each round, so noise hits all alike."""

import random
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from pathlib import Path

import psutil

from . import workload
from .checkouts import Checkout, in_turn
from .memories import Word
from .peers import Peer
from .rpc import Call, Server
from .samples import Column, Samples

FLOOR = Column("floor")
_STARTS = 9
_CHAPTERS = 3
_FLOOR_SERVER = (sys.executable, str(Path(__file__).with_name("floor.py")))
_NEEDS_THE_DICTIONARY = Call("search_items", {"query": "見落とした"})


@dataclass
class Field:
    """The servers that are measured: the floor, each checkout on a database of each size, and the peers."""

    sizes: Sequence[str]
    checkouts: Sequence[Checkout]
    databases: Mapping[Column, Path]
    peers: Sequence[Peer]
    copy_databases: Callable[[Sequence[Checkout]], Mapping[Column, Path]]

    def starters(self, turn: int) -> dict[Column, Callable[[], Server]]:
        starters = {FLOOR: partial(Server, _FLOOR_SERVER, {})}
        for size in self.sizes:
            for checkout in in_turn(self.checkouts, turn):
                column = Column(size, checkout.name)
                starters[column] = partial(checkout.start_server, self.databases[column])
        for peer in self.peers:
            starters[Column(peer.name)] = peer.start
        return starters

    def arrangements(self) -> Iterator["Field"]:
        """Two checkouts also get new copies in the other order, because one copy of a file can read a tenth slower."""
        yield self
        if len(self.checkouts) > 1:
            yield replace(self, databases=self.copy_databases(self.checkouts[::-1]))


def measure(field: Field, words: Sequence[Word], rounds: int, repeats: int) -> Samples:
    """Times are in milliseconds. `repeats` multiplies the starts and the chapters, of which there are few."""
    samples = Samples()
    for turn in range(_STARTS * repeats):
        for column, start in field.starters(turn).items():
            _measure_start(samples, column, start, is_ours=column in field.databases)
    chance = random.Random(2)
    share = len(field.checkouts)
    for arrangement in field.arrangements():
        _measure_calls(samples, arrangement, words, chance, ceil(rounds / share), ceil(_CHAPTERS * repeats / share))
    return samples


def _measure_calls(
    samples: Samples, field: Field, words: Sequence[Word], chance: random.Random, rounds: int, chapters: int
) -> None:
    with ExitStack() as stack:
        servers = {column: stack.enter_context(start()) for column, start in field.starters(0).items()}
        for number in range(rounds + 1):
            turns = workload.draw_turns(chance, words)
            ours = workload.our_bursts(turns)
            if number <= chapters:
                ours |= workload.chapter(chance, words)
            # The first round loads dictionaries and takes the day's backup, so it does not count.
            kept = samples if number else Samples()
            _measure_bursts(kept, servers, [FLOOR], workload.FLOOR_BURSTS)
            for size in field.sizes:
                columns = [Column(size, checkout.name) for checkout in in_turn(field.checkouts, number)]
                _measure_bursts(kept, servers, columns, ours)
            for peer in field.peers:
                column = Column(peer.name)
                _measure_bursts(kept, servers, [column], workload.peer_bursts(peer, servers[column], turns))


def _measure_start(samples: Samples, column: Column, start: Callable[[], Server], *, is_ours: bool) -> None:
    began = time.perf_counter()
    with start() as server:
        server.greet()
        server.request("tools/list", {})
        samples.add("Start to `tools/list`", column, _milliseconds_since(began))
        if is_ours:
            server.call("get_briefing", {})
            server.call("get_due_reviews", {})
        resident_bytes = psutil.Process(server.process.pid).memory_info().rss
        samples.add("Memory before the dictionary, MB", column, resident_bytes / 1e6)
        if is_ours:
            samples.add("First call that needs the dictionary", column, _timed(server, _NEEDS_THE_DICTIONARY))


def _measure_bursts(
    samples: Samples, servers: Mapping[Column, Server], columns: Sequence[Column], bursts: workload.Bursts
) -> None:
    """Row by row, so that the figures of `columns` are taken within moments of each other."""
    for row, calls in bursts.items():
        for column in columns:
            for call in calls:
                samples.add(row, column, _timed(servers[column], call))


def _timed(server: Server, call: Call) -> float:
    began = time.perf_counter()
    server.call(*call)
    return _milliseconds_since(began)


def _milliseconds_since(began: float) -> float:
    return (time.perf_counter() - began) * 1000
