"""What Anki's packages and text exports share: notes by type, each with a deck and tags."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from japanese_learning_mcp.errors import UserError, clip
from japanese_learning_mcp.importers.fields import headers, labels
from japanese_learning_mcp.importers.fields.columns import NoWords
from japanese_learning_mcp.importers.fields.entries import clipped_tags
from japanese_learning_mcp.importers.fields.entry_reader import EntryReader
from japanese_learning_mcp.importers.fields.markup import plain_text
from japanese_learning_mcp.importers.parsed import Entry, Line, Options, Parsed, Table
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import count_kana, fold, has_japanese
from japanese_learning_mcp.models.terms import MEANING_LIMIT

from .rows import CardRow

_DECKS_NAMED = 20
_THIRD_TONE = re.compile("[ǎǐǒǔǚ]")
_TONE = re.compile("[áǎàéěèíǐìóǒòúǔùǘǚǜ]")


class Note(NamedTuple):
    line: Line
    deck: str | None
    tags: list[str]
    # A text export has none.
    cards: Sequence[CardRow] = ()


class ReadNote(NamedTuple):
    """A note, the entry that it gave, and the reader that knows which field holds what."""

    note: Note
    entry: Entry
    reader: EntryReader


def in_chosen_deck(
    file: str, notes_by_type: Mapping[str, list[Note]], deck: str | None, parsed: Parsed
) -> dict[str, list[Note]]:
    """The notes of a deck and its subdecks, or all if none is chosen. The others are noted as skipped."""
    if deck is None:
        return dict(notes_by_type)
    chosen: dict[str, list[Note]] = {}
    other_decks = set()
    for note_type, notes in notes_by_type.items():
        for note in notes:
            if f"::{fold(deck)}::" in f"::{fold(note.deck or '')}::":
                chosen.setdefault(note_type, []).append(note)
            else:
                parsed.skip(file, note.line, "it is in another deck")
                other_decks.add(note.deck)
    if not chosen:
        names = ", ".join(sorted(filter(None, other_decks))[:_DECKS_NAMED])
        raise UserError(f"it has no deck named {deck}. Its decks are: {names or 'not recorded'}")
    return chosen


def read_notes(table: Table, notes: list[Note], options: Options, parsed: Parsed) -> list[ReadNote]:
    """Add the entries of one note type, which may also serve other subjects, and either way round.

    `table` describes the note type; its lines are taken from the notes.
    """
    names_its_word = options.maps_every_table or "expression" in map(headers.field_of, table.headers or ())
    chinese_decks = _chinese_decks(notes)
    first_languages = Counter(_first_language(note, table) for note in notes if not names_its_word)
    # A first field of bare kanji could be either, and goes with the most.
    meanings_first: set[str | None] = {"en", "zh"}
    if first_languages["zh"] > 2 * first_languages["ja"]:
        meanings_first.add(None)
    groups: dict[str, list[Note]] = {}
    for note in notes:
        text = note.line.text
        if not has_japanese(text) or (note.deck in chinese_decks and not count_kana(text)):
            parsed.skip(table.file, note.line, "it holds no Japanese")
        elif names_its_word or _first_language(note, table) not in meanings_first:
            groups.setdefault(table.label, []).append(note)
        else:
            groups.setdefault(f"{table.label} (word not first)", []).append(note)
    read: list[ReadNote] = []
    for label, group in groups.items():
        lines = [note.line for note in group]
        read += _read_group(replace(table, label=label, lines=lines), group, options, parsed)
    return read


def _chinese_decks(notes: list[Note]) -> set[str | None]:
    texts_by_deck: dict[str | None, list[str]] = {}
    for note in notes:
        texts_by_deck.setdefault(note.deck, []).append(note.line.text)
    return {deck for deck, texts in texts_by_deck.items() if _are_chinese(texts)}


def _are_chinese(texts: list[str]) -> bool:
    """Whether most have pinyin and no kana. The third tone tells it from French or romaji."""
    toned = [text for text in texts if _TONE.search(text) and not count_kana(text)]
    return 2 * len(toned) > len(texts) and any(map(_THIRD_TONE.search, toned))


def _first_language(note: Note, table: Table) -> str | None:
    return language_of(plain_text(note.line.cell(0), has_html=table.has_html))


def _read_group(table: Table, notes: list[Note], options: Options, parsed: Parsed) -> Iterator[ReadNote]:
    try:
        reader = EntryReader(table, options, parsed)
    except NoWords:
        for note in notes:
            parsed.skip(table.file, note.line, "no field of its note type holds Japanese words")
        return
    by_number = {note.line.number: note for note in notes}
    for entry in reader.read_all():
        note = by_number[entry.row]
        entry.tags += clipped_tags(note.tags)
        entry.jlpt_level = entry.jlpt_level or labels.easiest_level(entry.tags)
        entry.source = clip(note.deck or entry.source, MEANING_LIMIT)
        yield ReadNote(note, entry, reader)
