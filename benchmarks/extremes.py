"""Inputs far from the usual, for this tree alone. Their sizes follow that of the smaller memory."""

import random
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, permutations
from math import inf
from statistics import median
from typing import Any, NamedTuple

from japanese_learning_mcp.clock import DAY, iso, system_clock
from japanese_learning_mcp.config import FOLDERS_VARIABLE
from japanese_learning_mcp.files import scratch_folder
from japanese_learning_mcp.importers.parsed import MOST_ROWS

from . import costs, odd_files, workload
from .checkouts import PACKAGE
from .rpc import OUR_SERVER, Call, Server
from .stock import Stock

PATIENCE_SECONDS = 60
_TURNS = 5
_STEPS = (1, 10, 100)
_ROWS_IN_A_SESSION = 200
_DAYS_OF_HISTORY = 1_000
_SKILLS = ("recognition", "recall", "listening", "speaking", "usage")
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


def _medians_by_turns(cases: Sequence[tuple[Server, Call]]) -> list[float]:
    """The first turn is left out, because it loads what the calls need."""
    turns = []
    for _ in range(_TURNS + 1):
        turns.append([server.timed(call).milliseconds for server, call in cases])
    return [median(times) for times in zip(*turns[1:], strict=True)]


def _save_in_sessions(server: Server, kind: str, rows: Sequence[dict[str, Any]]) -> None:
    for start in range(0, len(rows), _ROWS_IN_A_SESSION):
        server.call("record_session", {kind: rows[start : start + _ROWS_IN_A_SESSION]})


def _bulk_edit(stock: Stock) -> Iterator[Result]:
    edits = []
    undos = []
    with _start(stock) as server:
        # The day's backup is taken here.
        _save_in_sessions(server, "items", [{"item_type": "phrase", "expression": "はじめまして"}])
        for _ in range(3):
            edit = server.timed(Call("update_items", {"status": "learning", "set_status": "mastered"}))
            count = edit.answer["count"]
            edits.append(edit.milliseconds)
            undos.append(server.timed(Call("undo_change", {"id": edit.answer["change_id"]})).milliseconds)
    yield Result(f"`update_items`, the status of {count:,} items", median(edits))
    yield Result("`undo_change` of that", median(undos))


def _long_histories(stock: Stock) -> Iterator[Result]:
    titles = []
    cases = []
    with _start(stock) as server:
        for step in _STEPS:
            word = f"難語{step}"
            reviews = step * stock.small * 15 // 1_000
            mistakes = step * stock.small * 6 // 1_000
            _save_history(server, word, reviews, mistakes)
            titles.append(f"`submit_review` after {reviews:,} reviews and {mistakes:,} mistakes")
            cases.append((server, Call("submit_review", {"item_id": word, "review_type": "recall", "score": 4})))
        medians = _medians_by_turns(cases)
    return map(Result, titles, medians)


def _save_history(server: Server, word: str, review_count: int, mistake_count: int) -> None:
    chance = random.Random(4)
    reviews = []
    for at in _moments(review_count):
        skill = chance.choice(_SKILLS)
        reviews.append({"item_id": word, "review_type": skill, "score": chance.randrange(1, 6), "reviewed_at": at})
    slip = {"item_id": word, "activity_type": "speaking", "problem_type": "particle", "user_answer": f"{word}を好き"}
    _save_in_sessions(server, "items", [{"item_type": "vocabulary", "expression": word}])
    _save_in_sessions(server, "reviews", reviews)
    _save_in_sessions(server, "mistakes", [slip | {"occurred_at": at} for at in _moments(mistake_count)])


def _moments(count: int) -> list[str]:
    now = system_clock()
    return [iso(now - left * _DAYS_OF_HISTORY * DAY // count) for left in range(count, 0, -1)]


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
        _save_in_sessions(holding, "items", patterns)
        medians = _medians_by_turns([(without, call), (holding, call)])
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
