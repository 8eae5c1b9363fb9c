"""What Anki's packages and text exports share: notes by type, each with a deck and tags."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from japanese_learning_mcp.errors import UserError, clip
from japanese_learning_mcp.importers.fields import cells, headers
from japanese_learning_mcp.importers.fields.columns import NoWords
from japanese_learning_mcp.importers.fields.entries import EntryReader, clipped_tags
from japanese_learning_mcp.importers.fields.markup import plain_text
from japanese_learning_mcp.importers.parsed import Entry, Line, Options, Parsed, Table
from japanese_learning_mcp.japanese.languages import language_of
from japanese_learning_mcp.japanese.normalize import count_kana, fold, has_japanese
from japanese_learning_mcp.models.terms import MEANING_LIMIT

_DECKS_NAMED = 20
_THIRD_TONE = re.compile("[ǎǐǒǔǚ]")
_TONE = re.compile("[áǎàéěèíǐìóǒòúǔùǘǚǜ]")


class Note(NamedTuple):
    line: Line
    deck: str | None
    tags: list[str]


def in_chosen_deck(
    file: str, notes: Mapping[str, list[Note]], deck: str | None, parsed: Parsed
) -> dict[str, list[Note]]:
    if deck is None:
        return dict(notes)
    chosen: dict[str, list[Note]] = {}
    for note_type, group in notes.items():
        for note in group:
            if f"::{fold(deck)}::" in f"::{fold(note.deck or '')}::":
                chosen.setdefault(note_type, []).append(note)
            else:
                parsed.skip(file, note.line, "it is in another deck")
    if not chosen:
        decks = sorted({note.deck for group in notes.values() for note in group if note.deck})
        raise UserError(
            f"it has no deck named {deck}. Its decks are: {', '.join(decks[:_DECKS_NAMED]) or 'not recorded'}"
        )
    return chosen


def read_notes(
    table: Table, notes: list[Note], options: Options, parsed: Parsed
) -> list[tuple[EntryReader, Note, Entry]]:
    """The entries of one note type, which may also serve other subjects, and either way round."""
    names_its_word = options.columns or any(headers.field_of(name) == "expression" for name in table.headers or ())
    groups: dict[str, list[Note]] = {}
    chinese_decks = _chinese_decks(notes)
    for note in notes:
        text = "".join(note.line.cells)
        if not has_japanese(text) or (note.deck in chinese_decks and not count_kana(text)):
            parsed.skip(table.file, note.line, "it holds no Japanese")
        elif names_its_word or not _opens_with_a_meaning(note, table):
            groups.setdefault(table.label, []).append(note)
        else:
            groups.setdefault(f"{table.label} (word not first)", []).append(note)
    return [
        read
        for label, group in groups.items()
        for read in _read_group(
            replace(table, label=label, lines=[note.line for note in group]), group, options, parsed
        )
    ]


def _chinese_decks(notes: list[Note]) -> set[str | None]:
    """The decks in which most notes have pinyin and no kana. The third tone tells it from French or romaji."""
    texts: dict[str | None, list[str]] = {}
    for note in notes:
        texts.setdefault(note.deck, []).append("".join(note.line.cells))
    toned = {deck: [text for text in own if _TONE.search(text) and not count_kana(text)] for deck, own in texts.items()}
    return {
        deck for deck, own in toned.items() if 2 * len(own) > len(texts[deck]) and any(map(_THIRD_TONE.search, own))
    }


def _opens_with_a_meaning(note: Note, table: Table) -> bool:
    return language_of(plain_text(note.line.cells[0], has_html=table.has_html)) in ("en", "zh")


def _read_group(
    table: Table, notes: list[Note], options: Options, parsed: Parsed
) -> Iterator[tuple[EntryReader, Note, Entry]]:
    try:
        reader = EntryReader(table, options.columns, parsed)
    except NoWords:
        for note in notes:
            parsed.skip(table.file, note.line, "no field of its note type holds Japanese words")
        return
    by_number = {note.line.number: note for note in notes}
    for line, entry in reader.read_all():
        note = by_number[line.number]
        entry.tags += clipped_tags(note.tags)
        entry.jlpt_level = entry.jlpt_level or cells.easiest_level(entry.tags)
        entry.source = clip(note.deck or entry.source, MEANING_LIMIT)
        yield reader, note, entry
