"""Inputs far from the usual, for this tree alone. Their sizes follow that of the smaller memory."""

import random
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, permutations
from math import inf
from statistics import median
from typing import NamedTuple

from japanese_learning_mcp.config import FOLDERS_VARIABLE
from japanese_learning_mcp.files import scratch_folder
from japanese_learning_mcp.importers.parsed import MOST_ROWS

from . import costs, odd_files, workload
from .checkouts import PACKAGE
from .rpc import OUR_SERVER, Call, Server
from .stock import Stock

PATIENCE_SECONDS = 60
_STEPS = (1, 10, 100)
_ROWS_IN_A_SESSION = 200
_PATTERN_PARTS = (
    "ば ほど も なら たり から まで でも として ても ながら より ほうが だけ しか ない のに ので こそ さえ ばかり など "
    "とか やら にも には では とは という ような ように ために ことが ものだ わけだ はずだ うちに たびに ところ "
    "くらい かぎり につれて によって にとって について かどうか"
).split()


class Result(NamedTuple):
    title: str
    # `inf` for what was stopped after `PATIENCE_SECONDS`.
    milliseconds: float
    # Those of the smaller case that it is set against.
    against: float | None = None
    megabytes: float | None = None


def measure(stock: Stock) -> Iterator[Result]:
    yield from _bulk_edit(stock)
    yield from _each_against_the_last(_long_histories(stock))
    yield from _each_against_the_last(_imports(stock, odd_files.one_word, "examples and tags of one word"))
    yield from _each_against_the_last(_imports(stock, odd_files.one_spelling, "readings of one spelling"))
    yield from _each_against_the_last(_gapped_patterns(stock))
    empty_rows = 100 * stock.small
    yield _workbook(stock, f"Reading a workbook with {empty_rows:,} formatted empty rows", 10, empty_rows)
    yield _workbook(stock, f"Refusing a workbook of {MOST_ROWS + 1:,} rows", MOST_ROWS + 1, 0)


def _each_against_the_last(results: Iterator[Result]) -> Iterator[Result]:
    last = None
    for result in results:
        yield result._replace(against=last)
        last = result.milliseconds


def _start(stock: Stock) -> Server:
    return stock.this_tree.start_server(stock.fresh_memory(stock.this_tree, stock.small))


def _medians_by_turns(servers: Sequence[Server], call: Call, turns: int) -> list[float]:
    """One more turn comes first, which loads what the call needs."""
    times = []
    for _ in range(turns + 1):
        times.append([server.timed(call).milliseconds for server in servers])
    return [median(of_one_server) for of_one_server in zip(*times[1:], strict=True)]


def _bulk_edit(stock: Stock) -> Iterator[Result]:
    edits = []
    undos = []
    with _start(stock) as server:
        # The day's backup is taken here.
        server.call("upsert_item", {"item_type": "phrase", "expression": "はじめまして", "status": "backlog"})
        for _ in range(3):
            edit = server.timed(Call("update_items", {"status": "learning", "set_status": "mastered"}))
            count = edit.answer["count"]
            edits.append(edit.milliseconds)
            undos.append(server.timed(Call("undo_change", {"id": edit.answer["change_id"]})).milliseconds)
    yield Result(f"`update_items`, the status of {count:,} items", median(edits))
    yield Result("`undo_change` of that", median(undos))


def _long_histories(stock: Stock) -> Iterator[Result]:
    """Each in a memory of its own, read from an export: the tools would replay the history after every row."""
    checkout = stock.this_tree
    call = Call("submit_review", {"item_id": odd_files.WORD, "review_type": "recall", "score": 4})
    for step in _STEPS:
        reviews = step * stock.small * 15 // 1_000
        mistakes = step * stock.small * 6 // 1_000
        with scratch_folder() as folder:
            database = folder / "memory.db"
            (folder / "history.jsonl").write_text(odd_files.long_history(reviews, mistakes), encoding="utf-8")
            costs.of_module([PACKAGE, "import", "history.jsonl"], checkout.variables(database), folder)
            with checkout.start_server(database) as server:
                [milliseconds] = _medians_by_turns([server], call, turns=5)
        yield Result(f"`submit_review` after {reviews:,} reviews and {mistakes:,} mistakes", milliseconds)


def _imports(stock: Stock, text_of: Callable[[int], str], what: str) -> Iterator[Result]:
    """By the tool, on a server that has imported before: a command's start would hide how the time grows."""
    for step in _STEPS:
        rows = step * stock.small // 50
        database = stock.fresh_memory(stock.this_tree, stock.small)
        path = database.with_name("words.csv")
        variables = stock.this_tree.variables(database) | {FOLDERS_VARIABLE: str(path.parent)}
        with Server(OUR_SERVER, variables) as server:
            # Without a map, a column of equal meanings is doubted.
            call = Call("import_items", {"path": str(path), "map": ["meaning=3"]})
            path.write_text("expression,reading,meaning\n鵺,ぬえ,chimera", encoding="utf-8")
            server.call(*call)
            path.write_text(text_of(rows), encoding="utf-8")
            milliseconds = _timed_with_patience(server, call)
        yield Result(f"`import_items`, {rows:,} {what}", milliseconds)


def _timed_with_patience(server: Server, call: Call) -> float:
    killer = threading.Timer(PATIENCE_SECONDS, server.process.kill)
    killer.start()
    try:
        return server.timed(call).milliseconds
    except EOFError:
        killer.join(timeout=1)
        if killer.is_alive():
            raise
        return inf
    finally:
        killer.cancel()


def _gapped_patterns(stock: Stock) -> Iterator[Result]:
    """The chapter's words are joined by the patterns' own parts, so that every pattern has places to be tried."""
    pairs = islice(permutations(_PATTERN_PARTS, 2), stock.small // 5)
    patterns = [{"item_type": "grammar", "expression": f"～{first}～{second}"} for first, second in pairs]
    joints = [*workload.JOINTS * 5, *_PATTERN_PARTS]
    call = workload.chapter(random.Random(5), stock.words, joints)
    with _start(stock) as without, _start(stock) as holding:
        for start in range(0, len(patterns), _ROWS_IN_A_SESSION):
            holding.call("record_session", {"items": patterns[start : start + _ROWS_IN_A_SESSION]})
        medians = _medians_by_turns([without, holding], call, turns=3)
    titles = ["`analyze_text` on a chapter, no gapped patterns", f"The same, {len(patterns):,} gapped patterns"]
    return map(Result, titles, medians)


def _workbook(stock: Stock, title: str, words: int, empty_rows: int) -> Result:
    refusal = "which is the limit" if words > MOST_ROWS else None
    with scratch_folder() as folder:
        odd_files.write_workbook(folder / "words.xlsx", words, empty_rows)
        variables = stock.this_tree.variables(folder / "memory.db")
        arguments = [PACKAGE, "import", "words.xlsx"]
        try:
            cost = costs.of_module(arguments, variables, folder, refusal=refusal, timeout=PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            return Result(title, inf)
    return Result(title, cost.seconds * 1000, megabytes=cost.megabytes)
