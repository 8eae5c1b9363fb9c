"""That the benchmark measures and compares what it says. Nothing is timed here."""

import shutil
import threading
from math import inf

import pytest

from benchmarks import bulk, checkouts, costs, extremes, learning, memories, odd_files, scenes, tables, waits, web
from benchmarks.checkouts import BESIDE, THIS_TREE
from benchmarks.costs import Cost
from benchmarks.rpc import Refused, our_variables
from benchmarks.samples import Column, Samples
from benchmarks.speed import FLOOR, OVER_HTTP
from japanese_learning_mcp.importers.parsed import Options
from japanese_learning_mcp.importers.reading import read_files
from support import tutor_on


def test_a_checkout_runs_its_own_source_and_not_the_installed_one(tmp_path, database):
    root = tmp_path / "other"
    package = checkouts.package_in(root)
    checkouts.copy_package(checkouts.ROOT, package)
    (package / "server.py").write_text("""print('{"id": "the other checkout"}')""", encoding="utf-8")
    checkout = checkouts.prepare(BESIDE, root, tmp_path / "scratch")
    with checkout.start_server(database) as server:
        assert server.receive() == {"id": "the other checkout"}
    assert list(root.rglob("__pycache__")) == []


def test_neither_checkout_always_goes_first():
    assert checkouts.in_turn(["a", "b"], turn=0) == ["a", "b"]
    assert checkouts.in_turn(["a", "b"], turn=1) == ["b", "a"]


def test_what_is_neither_a_checkout_nor_a_revision_is_named(tmp_path):
    assert checkouts.root_of(str(checkouts.ROOT), tmp_path) == checkouts.ROOT
    if shutil.which("git"):
        with pytest.raises(SystemExit, match="no-such-revision is neither"):
            checkouts.root_of("no-such-revision", tmp_path)


def test_calls_are_set_against_the_floor_stdio_and_the_other_checkout():
    samples = Samples()
    samples.add("Empty call", FLOOR, 0.5)
    for milliseconds in (2, 3, 50):
        samples.add("Search", Column(THIS_TREE, 10), milliseconds)
    samples.add("Search", Column(BESIDE, 10), 2)
    samples.add("Search", OVER_HTTP, 6)
    samples.add("Search", Column("quick"), 4)
    samples.add("Search", Column("slow"), 12)
    samples.add("Only here", Column(THIS_TREE, 10), 1)
    assert list(tables.calls(samples, [10], "v1")) == [
        "| Median, ms | Floor | 10 items | × floor | HTTP | × stdio | × v1, 10 |",
        "|---|--:|--:|--:|--:|--:|--:|",
        "| Empty call | 0.5 |  |  |  |  |  |",
        "| Search |  | 3.0 | 6.00 | 6.0 | 2.00 | 1.50 |",
        "| Only here |  | 1.0 | 2.00 |  |  |  |",
    ]
    assert list(tables.peers(samples, 10, ["slow", "quick"]))[2:] == ["| Search | 3.0 | 12.0 | 4.0 | 0.75 |"]


def test_an_import_is_set_against_the_other_checkout_and_anki():
    runs = {THIS_TREE: [Cost(6, 150, "")], BESIDE: [Cost(12, 200, "")], bulk.ANKI: [Cost(2, 100, "")]}
    lines = list(tables.jobs([bulk.Result("Import", 1000, runs, waits.Waits(0.5, 0))], "v1"))
    assert lines[2] == "| Import | 1,000 | 6.0 | 150 | 0.50 | 0 | 0.50 | 0.75 |"
    assert lines[-1] == "| 1,000 | 6.0 | 2.0 | 3.00 | 150 | 100 | 1.50 |"


def test_a_case_that_was_stopped_has_no_ratio():
    results = [extremes.Result("Many", 50, against=5), extremes.Result("More", inf, against=50)]
    assert list(tables.extreme_cases(results))[2:] == ["| Many | 50.0 | 10.0 |  |", "| More | over 60,000 |  |  |"]


def test_peak_memory_counts_a_passing_moment_and_not_the_parent(tmp_path):
    (tmp_path / "hungry.py").write_text("import sys\nb'x' * int(sys.argv[1])", encoding="utf-8")
    variables = {"PYTHONPATH": str(tmp_path)}
    ballast = b"x" * 200_000_000
    idle = costs.of_module(["hungry", "0"], variables, tmp_path)
    hungry = costs.of_module(["hungry", "100000000"], variables, tmp_path)
    assert idle.megabytes < len(ballast) / 2e6
    assert hungry.megabytes - idle.megabytes == pytest.approx(100, abs=25)


def test_a_command_that_ends_otherwise_than_expected_gives_no_figure(tmp_path, database):
    missing = [checkouts.PACKAGE, "import", "missing.csv"]
    with pytest.raises(RuntimeError, match="ended with 1"):
        costs.of_module(missing, our_variables(database), tmp_path)
    with pytest.raises(RuntimeError, match="ended with 1"):
        costs.of_module(missing, our_variables(database), tmp_path, refusal="which is the limit")


def test_every_busy_answer_during_a_job_is_counted():
    class BusyTwice:
        def __init__(self):
            self.calls = 0
            self.has_answered = threading.Event()

        def call(self, *_):
            self.calls += 1
            if self.calls in (2, 3):
                raise Refused("the database is busy")
            if self.calls == 4:
                self.has_answered.set()

    server = BusyTwice()
    assert waits.during(server.has_answered.wait, server).busy == 2


def test_a_card_graded_over_http_is_saved_as_a_cards_review(database):
    variables = our_variables(database)
    with web.WebServer(variables, web.new_token(variables)) as server:
        server.call("upsert_item", {"item_type": "vocabulary", "expression": "経済"})
        for _ in range(2):
            assert len(list(scenes.CARD.play(server))) == 1
        reviews = server.call("get_item", {"item_id": "経済"})["reviews"]
    assert [review["context"] for review in reviews] == ["cards", "cards"]


def test_the_odd_files_hold_what_they_say(tmp_path):
    odd_files.write_workbook(tmp_path / "a.xlsx", words=3, empty_rows=50)
    (tmp_path / "b.csv").write_text(odd_files.one_word(20), encoding="utf-8")
    (tmp_path / "c.csv").write_text(odd_files.one_spelling(20), encoding="utf-8")
    book, word, spelling = (read_files([tmp_path / name], Options()).entries for name in ("a.xlsx", "b.csv", "c.csv"))
    assert [entry.expression for entry in book] == ["語0", "語1", "語2"]
    assert len({entry.example for entry in word}) == 20
    assert len({entry.fields["reading"] for entry in spelling}) == 20


def test_a_long_history_is_read_as_an_export(tmp_path, database):
    (tmp_path / "history.jsonl").write_text(odd_files.long_history(reviews=7, mistakes=3), encoding="utf-8")
    costs.of_module([checkouts.PACKAGE, "import", "history.jsonl"], our_variables(database), tmp_path)
    with tutor_on(database) as tutor:
        detail = tutor.get_item(item_id=odd_files.WORD)
    assert sum(skill["reviews"] for skill in detail["skills"].values()) == 7
    assert len(detail["mistakes"]) == 3


def test_a_built_memory_has_its_history_and_nothing_beside_it(database):
    words = [memories.Word("経済", "けいざい", "economy", "N4"), memories.Word("図書館", "としょかん", "library", "N5")]
    memories.build(database, words, days=100)
    assert list(database.parent.iterdir()) == [database]
    with tutor_on(database) as tutor:
        assert tutor.get_briefing()["profile"]["target_level"] == "N1"
        history = tutor.get_item(item_id="経済")
    assert history["reviews"]
    assert history["mistakes"]


def test_the_simulated_learner_moves_reviews_into_conversation():
    quizzed = learning.simulate(learning.Scenario("quiz"), days=15, seed=1)
    talked = learning.simulate(learning.Scenario("talk", conversations_per_day=1), days=15, seed=1)
    assert quizzed.quiz_reviews == quizzed.all_reviews
    assert 15 * 6 <= talked.quiz_reviews < 0.7 * quizzed.quiz_reviews
    assert talked.retention == pytest.approx(quizzed.retention, abs=0.02)
