"""The notes of a collection as entries, with what their cards add: the deck, suspension and history."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from japanese_learning_mcp.importers.fields import cells
from japanese_learning_mcp.importers.fields.columns import MEANINGS
from japanese_learning_mcp.importers.parsed import Entry, Line, Options, Parsed, Table

from .card_history import HistoryReader
from .collection import Collection, NoteType
from .notes import Note, ReadNote, in_chosen_deck, read_notes
from .rows import CardRow


class _Tested(NamedTuple):
    """What a card asks about."""

    card: CardRow
    entry: Entry
    skill: str


def read_collection(file: str, collection: Collection, options: Options, parsed: Parsed) -> None:
    """Add an entry for each usable note, in the order in which the notes were made."""
    note_types = collection.note_types()
    tested_by_card: dict[int, _Tested] = {}
    for type_id, notes in in_chosen_deck(file, _notes_by_type(collection), options.deck, parsed).items():
        note_type = note_types.get(type_id) or NoteType(type_id, [], {})
        table = Table(file, f"{file}: {note_type.name}", note_type.fields or None, [], from_anki=True, has_html=True)
        fronts = {template: note_type.fields_on_front(template) for template in note_type.fronts}
        # The cards of a cloze note are numbered by their gaps, and all use the one template.
        usual_front = fronts.get(0, [0])
        for read in read_notes(table, notes, options, parsed):
            read.entry.status = "archived" if _is_suspended(read.note.cards) else None
            for card in read.note.cards:
                skill = "recognition" if _shows_word(read, fronts.get(card.template, usual_front)) else "recall"
                tested_by_card[card.id] = _Tested(card, read.entry, skill)
    _add_histories(collection, tested_by_card)
    parsed.entries.sort(key=attrgetter("row"))


def _add_histories(collection: Collection, tested_by_card: dict[int, _Tested]) -> None:
    reader = HistoryReader(collection)
    unlogged = dict(tested_by_card)
    for card_id, log in groupby(collection.log(), key=attrgetter("card_id")):
        if tested := unlogged.pop(card_id, None):
            reader.add_to(tested.entry, tested.card, tested.skill, list(log))
    for card, entry, skill in unlogged.values():
        reader.add_to(entry, card, skill, [])
    card_ids = frozenset(tested_by_card)
    for card, entry, skill in tested_by_card.values():
        entry.cards_in_file = card_ids
        entry.reviews.sort()
        if not card.is_suspended and entry.dates and all(date.is_suspended for date in entry.dates):
            # Without this card the note would pass for wholly suspended, and take its date from the others.
            entry.dates.append(reader.date_of_unstudied(card, skill))


def _notes_by_type(collection: Collection) -> dict[str, list[Note]]:
    deck_names = collection.deck_names()
    cards_by_note = collection.cards_by_note()
    notes: dict[str, list[Note]] = {}
    for number, row in enumerate(collection.notes(), start=1):
        cards = cards_by_note.get(row.id, [])
        deck = deck_names.get(cards[0].home_deck_id) if cards else None
        notes.setdefault(row.note_type_id, []).append(Note(Line(number, row.fields), deck, row.tags, cards))
    return notes


def _is_suspended(cards: Sequence[CardRow]) -> bool:
    return bool(cards) and all(card.is_suspended for card in cards)


def _shows_word(read: ReadNote, front: list[int]) -> bool:
    """Whether a front with these fields shows the Japanese, by their roles or else by their text."""
    reader = read.reader
    if reader.columns_of("expression", "reading", "example").intersection(front):
        return True
    # A Chinese meaning can spell the word without showing it as Japanese.
    for index in set(front) - reader.columns_of(*MEANINGS):
        if read.entry.expression in cells.without_furigana(reader.cell(read.note.line, index)):
            return True
    return False
