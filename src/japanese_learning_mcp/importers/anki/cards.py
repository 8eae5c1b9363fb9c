"""The notes of a collection as entries, with what their cards add: the deck, suspension and reviews."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.importers.fields import cells
from japanese_learning_mcp.importers.fields.columns import MEANINGS
from japanese_learning_mcp.importers.parsed import AnkiReview, Entry, Line, Options, Parsed, Table

from .collection import CardRow, Collection, NoteType, RevlogRow
from .notes import Note, ReadNote, in_chosen_deck, read_notes

_SCORE_BY_BUTTON = {1: 1, 2: 3, 3: 4, 4: 5}
_LONGEST_INTERVAL = 36_500 * DAY


class _Tested(NamedTuple):
    """What a card asks about."""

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
                tested_by_card[card.id] = _Tested(read.entry, skill)
    for answer in collection.answers():
        tested = tested_by_card.get(answer.card_id)
        if tested:
            tested.entry.reviews.append(_review(answer, tested.skill))
    parsed.entries.sort(key=attrgetter("row"))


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


def _review(answer: RevlogRow, skill: str) -> AnkiReview:
    return AnkiReview(
        anki_id=int(answer.id),
        card=answer.card_id,
        review_type=skill,
        score=_SCORE_BY_BUTTON[answer.button],
        interval_seconds=min(answer.interval_seconds, _LONGEST_INTERVAL) or None,
        response_time_ms=int(answer.taken_ms) or None,
    )
