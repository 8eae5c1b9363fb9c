"""Learning steps had three buttons under Anki's first scheduler."""

from datetime import UTC, datetime

import pytest

from benchmarks.anki_files import add_first_scheduler_log, add_word, answer, export_package, use_first_scheduler
from japanese_learning_mcp.importers.parsed import Options
from japanese_learning_mcp.importers.reading import read_files

IN_2013 = 1_370_000_000_000
IN_2021 = 1_620_000_000_000
# Again, Good, Good; a review's Hard and Again; Easy while relearning.
SCORES = [1, 4, 4, 3, 1, 5]


def scores(path):
    [entry] = read_files([path], Options()).entries
    return [review.score for review in entry.reviews]


@pytest.fixture
def card(anki):
    # Anki logs a step that crosses the end of its day like a graduation, so the day must not be about to end.
    anki.set_config("rollover", (datetime.now(UTC).hour + 12) % 24)
    return add_word(anki, "橋")[0]


@pytest.mark.parametrize("start", [IN_2013, IN_2021])
@pytest.mark.parametrize("is_upgraded", [False, True])
def test_good_in_an_old_learning_step_is_a_four(anki, card, tmp_path, start, is_upgraded):
    use_first_scheduler(anki)
    add_first_scheduler_log(anki, card, start)
    if is_upgraded:
        anki.upgrade_to_v2_scheduler()
    assert scores(export_package(anki, tmp_path / "new.apkg")) == SCORES
    assert scores(export_package(anki, tmp_path / "old.apkg", legacy=True)) == SCORES
    anki.close()
    assert scores(tmp_path / "year.anki2") == SCORES


def test_a_log_may_hold_both_numberings(anki, card, tmp_path):
    add_first_scheduler_log(anki, card, IN_2013)
    answer(anki, card, 2, 2)
    assert scores(export_package(anki, tmp_path / "deck.apkg")) == [*SCORES, 3, 3]


def test_four_buttons_are_recognised_in_a_file_that_names_no_scheduler(anki, card, tmp_path):
    answer(anki, card, 2, 3, 3)
    use_first_scheduler(anki)
    anki.close()
    assert scores(tmp_path / "year.anki2") == [3, 4, 4]
