"""Imported dates against Anki's own, on collections that the real `anki` package has been put through at random.

Run `python -m benchmarks.anki_dates [COLLECTIONS]`. It measures whichever version `PYTHONPATH` names.
"""

import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from . import anki_files
from .anki_files import AGAIN, EASY, GOOD, HARD

_NOTES = 170
_ROUNDS = 8
_BUTTONS = (AGAIN, HARD, GOOD, GOOD, GOOD, EASY, EASY)
_ZONES = ("UTC", "Asia/Shanghai", "Pacific/Honolulu", "Asia/Kolkata", "Pacific/Kiritimati")
_SUSPENDED_QUEUE = -1


class Expected(NamedTuple):
    """What Anki says of a note: the earliest date among the cards in use, and whether one of them is due."""

    due_at: int | None
    is_due: bool


def study(col, chance, notes=_NOTES, rounds=_ROUNDS):
    """Add notes and use every feature that moves a date. Return each word's cards."""
    cards_by_word = {}
    for number in range(notes):
        note_type = chance.choice(["Basic", "Basic", "Basic (and reversed card)"])
        word = f"語{number}"
        cards_by_word[word] = anki_files.add_note(col, note_type, {"Front": word, "Back": "word"})
    cards = list(col.find_cards(""))
    for _ in range(rounds):
        _end_loans(col)
        anki_files.pass_days(col, chance.randrange(1, 25))
        _study_for_a_day(col, chance, cards)
    return cards_by_word


def _study_for_a_day(col, chance, cards):
    def some(share):
        return chance.sample(cards, max(round(len(cards) * share), 1))

    def answer_each(chosen):
        for card in chosen:
            if col.get_card(card).queue >= 0:
                anki_files.answer(col, card, chance.choice(_BUTTONS))

    answer_each(some(0.2))
    for _ in range(2):
        answer_each([card for card in col.find_cards("is:due") if chance.random() < 0.8])
    col.sched.schedule_cards_as_new(some(0.03), reset_counts=chance.random() < 0.5)
    col.sched.set_due_date(some(0.05), chance.choice(["0", "1-90", "20-200!"]))
    if chance.random() < 0.2:
        anki_files.reschedule_with_fsrs(col, chance.choice([0.8, 0.85, 0.95]))
    # What add-ons do, leaving no row in the log.
    col.sched.reset_cards(some(0.01))
    for card in map(col.get_card, some(0.03)):
        if card.type == 2:
            card.due += chance.randrange(-9, 40)
            col.update_card(card)
    col.sched.unsuspend_cards(some(0.3))
    for reschedule in (True, False):
        lent = some(0.08)
        anki_files.lend(col, lent, reschedule=reschedule)
        answer_each(lent[::2])
    col.sched.suspend_cards(some(0.03))
    col.sched.bury_cards(some(0.03))


def _end_loans(col):
    col.sched.unbury_cards(col.find_cards("is:buried"))
    for deck in col.decks.all_names_and_ids():
        if col.decks.is_filtered(deck.id):
            col.sched.empty_filtered_deck(deck.id)


def ankis_view(col, cards_by_word):
    """Each word's `Expected`. Export first: to be asked, Anki has to take its cards home and unbury them."""
    _end_loans(col)
    col.set_config("collapseTime", 0)
    due_cards = set(col.find_cards("is:due"))
    expected = {}
    for word, cards in cards_by_word.items():
        in_use = [card for card in cards if col.get_card(card).queue != _SUSPENDED_QUEUE]
        dates = [anki_files.due_at(col, card) for card in in_use or cards]
        expected[word] = Expected(min(filter(None, dates), default=None), not due_cards.isdisjoint(in_use))
    return expected


def compare(database, expected, now):
    """Count the notes, and each way in which the memory differs from Anki."""
    counts = Counter()
    # By SQL, which reads a memory of any version.
    with closing(sqlite3.connect(database)) as conn:
        rows = conn.execute("SELECT expression, status, due_at FROM items JOIN item_state ON item = seq").fetchall()
    for word, status, due_at in rows:
        anki = expected[word]
        is_due = status == "learning" and due_at is not None and due_at <= now
        counts["notes"] += 1
        counts["due in Anki"] += anki.is_due
        counts["due only here"] += is_due and not anki.is_due
        counts["due only in Anki"] += anki.is_due and not is_due
        counts["not Anki's second"] += due_at != anki.due_at
        counts["a day or more off"] += abs((due_at or 0) - (anki.due_at or 0)) >= anki_files.DAY
    return counts


def _measure(seed, folder):
    chance = random.Random(seed)
    os.environ["TZ"] = chance.choice(_ZONES)
    time.tzset()
    with anki_files.collection(folder / "c.anki2") as col:
        is_whole = seed % 3 == 0
        if is_whole:
            col.set_config("rollover", chance.randrange(24))
        cards_by_word = study(col, chance)
        if is_whole:
            package = anki_files.export_collection(col, folder / "all.colpkg")
        else:
            package = anki_files.export_package(col, folder / "deck.apkg", legacy=seed % 3 == 1)
        now = time.time()
        expected = ankis_view(col, cards_by_word)
    database = folder / "memory.db"
    counts = {}
    _run(database, "import", package)
    for scheduler in ("fixed", "fsrs"):
        _run(database, "profile", "--scheduler", scheduler)
        counts[scheduler] = compare(database, expected, now)
    return counts


def _run(database, *arguments):
    environment = os.environ | {"JAPANESE_LEARNING_MCP_DB": str(database)}
    command = [sys.executable, "-m", "japanese_learning_mcp", *arguments]
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)


def main():
    totals = {"fixed": Counter(), "fsrs": Counter()}
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 12):
        with tempfile.TemporaryDirectory() as folder:
            for scheduler, counts in _measure(seed, Path(folder)).items():
                totals[scheduler].update(counts)
    for scheduler, counts in totals.items():
        print(f"{scheduler}: " + ", ".join(f"{name} {count:,}" for name, count in counts.items()))


if __name__ == "__main__":
    main()
