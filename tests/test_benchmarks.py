"""That a comparison of two checkouts compares what it says. Nothing is timed here."""

import pytest

from benchmarks import checkouts, learning, memories, tables
from benchmarks.checkouts import BESIDE
from benchmarks.samples import Column, Samples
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


def test_the_ratio_is_this_trees_median_over_the_others():
    samples = Samples()
    for milliseconds in (2, 3, 50):
        samples.add("Search", Column("10"), milliseconds)
    samples.add("Search", Column("10", BESIDE), 2)
    samples.add("Start", Column("10"), 400)
    samples.add("Start", Column("10", BESIDE), 800)
    samples.add("Empty call", Column("floor"), 1)
    assert list(tables.beside(samples, ["10"], "Median, ms"))[2:] == [
        "| Search | 10 | 3.00 | 2.00 | 1.50 |",
        "| Start | 10 | 400 | 800 | 0.50 |",
        "\nThe highest ratio is 1.50: Search, at 10 items.",
    ]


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
