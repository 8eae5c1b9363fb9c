"""Latency, start-up and memory of real servers. Every server takes its turn in each round, so noise hits all alike."""

import random
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from math import ceil
from pathlib import Path

import psutil

from . import scenes, web, workload
from .checkouts import Checkout, in_turn
from .peers import Peer
from .rpc import Call, Server
from .samples import Column, Samples
from .stock import Stock

FLOOR = Column("floor")
OVER_HTTP = Column("HTTP")
_STARTS = 9
_LONG_ROUNDS = 3
_FLOOR_SERVER = (sys.executable, str(Path(__file__).with_name("floor.py")))
_NEEDS_THE_DICTIONARY = Call("search_items", {"query": "見落とした"})


class _Field:
    """The servers on stdio: the floor, each checkout on a new copy of the memory of each size, and the peers."""

    def __init__(self, stock: Stock, checkouts: Sequence[Checkout], peers: Sequence[Peer]) -> None:
        self.stock = stock
        self.peers = peers
        self.sizes = (stock.small, stock.large)
        self.starters: dict[Column, Callable[[], Server]] = {FLOOR: partial(Server, _FLOOR_SERVER, {})}
        for checkout in checkouts:
            for items in self.sizes:
                database = stock.fresh_memory(checkout, items)
                self.starters[Column(checkout.name, items)] = partial(checkout.start_server, database)
        for peer in peers:
            self.starters[Column(peer.name)] = peer.start

    def ours(self, items: int, turn: int) -> list[Column]:
        return [Column(checkout.name, items) for checkout in in_turn(self.stock.checkouts, turn)]

    def start_over_http(self) -> Server:
        checkout = self.stock.this_tree
        variables = checkout.variables(self.stock.fresh_memory(checkout, self.stock.small))
        return web.WebServer(variables, web.new_token(variables))


def measure(stock: Stock, peers: Sequence[Peer], rounds: int, repeats: int) -> Samples:
    """Times are in milliseconds. `repeats` multiplies the starts and the long calls, of which there are few."""
    samples = Samples()
    chance = random.Random(2)
    share = len(stock.checkouts)
    # Two checkouts get new copies halfway, made in the other order, because one copy of a file can read a tenth slower.
    for half in range(share):
        field = _Field(stock, in_turn(stock.checkouts, half), peers)
        for turn in range(ceil(_STARTS * repeats / share)):
            _measure_starts(samples, field, turn + half)
        _measure_calls(samples, field, chance, ceil(rounds / share), ceil(_LONG_ROUNDS * repeats / share))
    return samples


def _measure_starts(samples: Samples, field: _Field, turn: int) -> None:
    for items in field.sizes:
        for column in field.ours(items, turn):
            _measure_start(samples, column, field.starters[column], is_ours=True)
    for column in (FLOOR, *(Column(peer.name) for peer in field.peers)):
        _measure_start(samples, column, field.starters[column], is_ours=False)


def _measure_start(samples: Samples, column: Column, start: Callable[[], Server], *, is_ours: bool) -> None:
    began = time.perf_counter()
    with start() as server:
        server.greet()
        server.request("tools/list", {})
        samples.add("Start to `tools/list`", column, (time.perf_counter() - began) * 1000)
        if is_ours:
            server.call("get_briefing", {})
            server.call("get_due_reviews", {})
        resident_bytes = psutil.Process(server.process.pid).memory_info().rss
        samples.add("Memory before the dictionary, MB", column, resident_bytes / 1e6)
        if is_ours:
            samples.add(
                "First call that needs the dictionary", column, server.timed(_NEEDS_THE_DICTIONARY).milliseconds
            )


def _measure_calls(samples: Samples, field: _Field, chance: random.Random, rounds: int, long_rounds: int) -> None:
    words = field.stock.words
    with ExitStack() as stack:
        servers = {column: stack.enter_context(start()) for column, start in field.starters.items()}
        servers[OVER_HTTP] = stack.enter_context(field.start_over_http())
        for number in range(rounds + 1):
            turns = workload.draw_turns(chance, words)
            common = workload.our_bursts(turns)
            rare = workload.SLOW_CALLS
            played = [scenes.CARD]
            if number <= long_rounds:
                rare = rare | workload.long_calls(chance, words)
                played.append(scenes.BUILT_IN_LIST)
            # The first round loads dictionaries and takes the day's backup, so it does not count.
            kept = samples if number else Samples()
            _measure_bursts(kept, servers, [FLOOR], workload.FLOOR_BURSTS)
            for items in field.sizes:
                columns = field.ours(items, number)
                with_http = [*columns, OVER_HTTP] if items == field.stock.small else columns
                _measure_bursts(kept, servers, with_http, common)
                _measure_bursts(kept, servers, columns, rare)
                _measure_scenes(kept, servers, with_http, played)
            for peer in field.peers:
                column = Column(peer.name)
                _measure_bursts(kept, servers, [column], workload.peer_bursts(peer, servers[column], turns))


def _measure_bursts(
    samples: Samples, servers: Mapping[Column, Server], columns: Sequence[Column], bursts: workload.Bursts
) -> None:
    """Row by row, so that the figures of `columns` are taken within moments of each other."""
    for row, calls in bursts.items():
        for column in columns:
            for call in calls:
                if call.tool in servers[column].tools:
                    samples.add(row, column, servers[column].timed(call).milliseconds)


def _measure_scenes(
    samples: Samples, servers: Mapping[Column, Server], columns: Sequence[Column], played: Sequence[scenes.Scene]
) -> None:
    for scene in played:
        for column in columns:
            if scene.needed_tool in servers[column].tools:
                for milliseconds in scene.play(servers[column]):
                    samples.add(scene.row, column, milliseconds)
