"""Build the memories, run the measurements, and print them as Markdown."""

import argparse
import os
import platform
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.files import copy_file

from . import bulk, checkouts, load, memories, peers, speed, tables
from .samples import Column, Samples

PARTS = ("speed", "bulk", "load")
_YEAR = 365


class Size(NamedTuple):
    items: int
    days_of_history: int

    @property
    def name(self) -> str:
        return f"{self.items:,}"


class Bench:
    """One run: its options, its folders and the checkouts that it measures."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.cache = (options.cache or scratch / "cache").absolute()
        self.cache.mkdir(parents=True, exist_ok=True)
        self.sizes = (Size(options.items, 3 * _YEAR), Size(10 * options.items, 10 * _YEAR))
        self.size_names = [size.name for size in self.sizes]
        self.checkouts = [checkouts.prepare(checkouts.THIS_TREE, checkouts.ROOT, scratch)]
        if options.beside:
            self.checkouts.append(checkouts.prepare(checkouts.BESIDE, options.beside, scratch))

    def speed(self) -> None:
        words = memories.words_from(self.options.words, self.options.items)
        databases = self._fresh_databases(self.checkouts)
        field = speed.Field(
            self.size_names, self.checkouts, databases, self._filled_peers(words), self._fresh_databases
        )
        samples = speed.measure(field, words, self.options.rounds, self.options.repeats)
        _show(tables.calls(samples, field))
        if self.options.beside:
            _show(tables.beside(samples, self.size_names, "Median, ms"))

    def bulk(self) -> None:
        samples = Samples()
        megabytes = {}
        for size in self.sizes:
            opened = {checkout: self._opened_by(checkout, size) for checkout in self.checkouts}
            megabytes[size.name] = opened[self.checkouts[0]].stat().st_size / 1e6
            for turn in range(self.options.repeats):
                bulk.measure(samples, size.name, opened, self._package(size), turn)
        _show(tables.jobs(samples, megabytes))
        if self.options.beside:
            _show(tables.beside(samples, self.size_names, "Command"))

    def load(self) -> None:
        servers = 8
        word_lists = sorted(self.options.words.glob("*.csv"))
        outcome = load.run(self.scratch / "load" / "memory.db", word_lists, servers, kills=200)
        print(
            f"Load: {servers} servers, {outcome.kills} kills, {outcome.calls:,} calls "
            f"of which {len(outcome.acknowledged):,} writes, {outcome.retried} sent again, "
            f"{outcome.backups} backups, {outcome.busy} busy; errors: {outcome.errors or 'none'}"
        )

    def _memory(self, size: Size) -> Path:
        path = self.cache / f"memory-{size.items}-items-{size.days_of_history}-days.db"
        if not path.exists():
            memories.build(path, memories.words_from(self.options.words, size.items), size.days_of_history)
        return path

    def _opened_by(self, checkout: checkouts.Checkout, size: Size) -> Path:
        """The memory in that checkout's format, so that no upgrade is timed."""
        path = self.scratch / f"opened by {checkout.name}" / self._memory(size).name
        if not path.exists():
            copy_file(self._memory(size), path)
            checkout.upgrade(path)
        return path

    def _package(self, size: Size) -> Path:
        path = self.cache / f"deck-{size.items}.apkg"
        if not path.exists():
            memories.build_package(path, memories.words_from(self.options.words, size.items))
        return path

    def _fresh_databases(self, in_order: Sequence[checkouts.Checkout]) -> dict[Column, Path]:
        databases = {}
        for checkout in in_order:
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
            for size in self.sizes:
                databases[Column(size.name, checkout.name)] = Path(shutil.copy(self._opened_by(checkout, size), folder))
        return databases

    def _filled_peers(self, words: list[memories.Word]) -> list[peers.Peer]:
        if self.options.no_peers:
            return []
        installed = [
            peers.SrsMcp(self.cache, self.scratch),
            peers.Spacedrep(self.cache, self.scratch, self.options.python312),
            peers.ServerMemory(self.cache, self.scratch),
        ]
        for peer in installed:
            with peer.start() as server:
                for call in peer.fill(words):
                    server.call(*call)
        return installed


def _show(lines: Iterable[str]) -> None:
    print("\n".join(lines), end="\n\n", flush=True)


def _checkout(text: str) -> Path:
    root = Path(text)
    if not checkouts.package_in(root).is_dir():
        raise argparse.ArgumentTypeError(f"there is no {checkouts.package_in(root)}")
    return root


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
        type=_checkout,
        metavar="PATH_TO_CHECKOUT",
        help="also measure each row of speed and bulk for that checkout, by turns with this one, and print the ratios; "
        "it runs with this Python's packages, and must be able to read the format of the cached memories",
    )
    parser.add_argument("--cache", type=Path, help="keep built memories and installed peers here between runs")
    parser.add_argument("--items", type=_positive, default=10_000, help="the smaller size; the larger is ten times it")
    parser.add_argument("--rounds", type=_positive, default=40, help="rounds of five calls of each kind")
    parser.add_argument(
        "--repeats", type=_positive, default=1, help="take this many times the starts, chapters and large jobs"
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
        parts = {"speed": bench.speed, "bulk": bench.bulk, "load": bench.load}
        for part in options.only or PARTS:
            parts[part]()


main()
