"""Build the memories, run the measurements, and print them as Markdown."""

import argparse
import os
import platform
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from . import bulk, checkouts, extremes, load, peers, speed, tables
from .stock import Stock

PARTS = ("speed", "bulk", "extremes", "load")


class Bench:
    """One run: its options, its folders and what it measures on."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.cache = (options.cache or scratch / "cache").absolute()
        self.cache.mkdir(parents=True, exist_ok=True)
        measured = [checkouts.prepare(checkouts.THIS_TREE, checkouts.ROOT, scratch)]
        if options.beside:
            measured.append(checkouts.prepare(checkouts.BESIDE, checkouts.root_of(options.beside, scratch), scratch))
        self.stock = Stock(measured, options.words, options.items, self.cache, scratch)

    def speed(self) -> None:
        filled = self._filled_peers()
        samples = speed.measure(self.stock, filled, self.options.rounds, self.options.repeats)
        _show(tables.calls(samples, [self.stock.small, self.stock.large], self.options.beside))
        if filled:
            _show(tables.peers(samples, self.stock.small, [peer.name for peer in filled]))

    def bulk(self) -> None:
        _show(tables.jobs(bulk.measure(self.stock, self.options.repeats), self.options.beside))

    def extremes(self) -> None:
        _show(tables.extreme_cases(extremes.measure(self.stock)))

    def load(self) -> None:
        on_stdio = 5
        on_http = 3
        word_lists = sorted(self.options.words.glob("*.csv"))
        database = self.scratch / "load" / "memory.db"
        outcome = load.run(database, word_lists, on_stdio=on_stdio, on_http=on_http, kills_each=25)
        summary = (
            f"Load: {on_stdio} servers on stdio and {on_http} on HTTP, {outcome.kills} kills, {outcome.calls:,} calls "
            f"({outcome.calls_over_http:,} over HTTP, {len(outcome.acknowledged):,} writes, {outcome.retried} sent again), "
            f"{outcome.backups} backups, {outcome.busy} busy; errors: {outcome.errors or 'none'}"
        )
        _show([summary])

    def _filled_peers(self) -> list[peers.Peer]:
        if self.options.no_peers:
            return []
        installed = [
            peers.SrsMcp(self.cache, self.scratch),
            peers.Spacedrep(self.cache, self.scratch, self.options.python312),
            peers.ServerMemory(self.cache, self.scratch),
        ]
        for peer in installed:
            with peer.start() as server:
                for call in peer.fill(self.stock.words):
                    server.call(*call)
        return installed


def _show(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, flush=True)
    print(flush=True)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("words", type=Path, help="a folder of CSV word lists")
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part; repeatable")
    parser.add_argument(
        "--beside",
        metavar="PATH_OR_REVISION",
        help="also measure speed and bulk for that checkout or git revision, by turns with this one, and print the "
        "ratios; it runs with this Python's packages, and builds the memories if its format is older",
    )
    parser.add_argument("--cache", type=Path, help="keep built memories and installed peers here between runs")
    parser.add_argument("--items", type=_positive, default=10_000, help="the smaller size; the larger is ten times it")
    parser.add_argument("--rounds", type=_positive, default=40, help="rounds of five calls of each kind")
    parser.add_argument(
        "--repeats", type=_positive, default=1, help="multiply the starts, long calls and smaller bulk jobs by this"
    )
    parser.add_argument("--no-peers", action="store_true", help="install and measure no other server")
    parser.add_argument("--python312", default="python3.12", help="a Python 3.12 or newer, for spacedrep")
    return parser


def main() -> None:
    options = _parser().parse_args()
    print(
        f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}, mcp {version('mcp')}\n"
    )
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        parts = {"speed": bench.speed, "bulk": bench.bulk, "extremes": bench.extremes, "load": bench.load}
        for part in options.only or PARTS:
            began = time.monotonic()
            parts[part]()
            print(f"{part} took {time.monotonic() - began:.0f} s", file=sys.stderr)


main()
