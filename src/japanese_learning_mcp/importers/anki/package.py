"""Anki packages and collections, with their review history. The source is only read, and media is never unpacked."""

import json
import re
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.files import scratch_folder
from japanese_learning_mcp.importers.fields import cells
from japanese_learning_mcp.importers.fields.columns import MEANINGS
from japanese_learning_mcp.importers.fields.entries import EntryReader
from japanese_learning_mcp.importers.parsed import (
    MOST_REVIEWS,
    AnkiReview,
    Entry,
    Line,
    Options,
    Parsed,
    Table,
    check_row_count,
    check_unpacked_size,
)

from . import notes as anki_notes
from .notes import Note

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SQLITE_MARK = b"SQLite format 3"
# Newest first: a new package also holds a decoy under the oldest name, with one note that says to update Anki.
COLLECTION_NAMES = ("collection.anki21b", "collection.anki21", "collection.anki2")
_SCORE_BY_BUTTON = {1: 1, 2: 3, 3: 4, 4: 5}
_SUSPENDED = -1
_LONGEST_INTERVAL_DAYS = 36_500
_FIELD_REFERENCE = re.compile(r"\{\{([^#^/{}][^{}]*)\}\}")
_HIDING_FILTERS = {"cloze", "type", "hint"}


class _NoteType(NamedTuple):
    name: str
    fields: list[str]
    fronts: dict[int, str]


class _Card(NamedTuple):
    id: int
    template: int
    deck: int
    suspended: bool


def read_package(file: str, archive: zipfile.ZipFile, options: Options, parsed: Parsed) -> None:
    member = archive.getinfo(next(name for name in COLLECTION_NAMES if name in archive.namelist()))
    check_unpacked_size(member.file_size)
    with scratch_folder() as folder:
        copy = folder / "collection"
        try:
            with archive.open(member) as packed, copy.open("wb") as unpacked:
                stream = zstd.ZstdFile(packed) if member.filename == COLLECTION_NAMES[0] else packed
                while chunk := stream.read(1 << 20):
                    if not unpacked.tell():
                        _check_header(chunk)
                    # A zstd frame need not say how large it is, so it is measured as it comes.
                    check_unpacked_size(unpacked.tell() + len(chunk))
                    unpacked.write(chunk)
        except zstd.ZstdError as error:
            raise UserError("the collection inside it is damaged. Export it from Anki again") from error
        _read_collection(file, copy, options, parsed)


def _check_header(start: bytes) -> None:
    if not start.startswith(SQLITE_MARK):
        raise UserError("the collection inside it is damaged or encrypted")
    page_size, pages = int.from_bytes(start[16:18]), int.from_bytes(start[28:32])
    check_unpacked_size(page_size * pages)


def read_bare_collection(path: Path, options: Options, parsed: Parsed) -> None:
    """It is read from a copy, since SQLite would write beside the original and Anki may have it open."""
    check_unpacked_size(path.stat().st_size)
    with scratch_folder() as folder:
        copy = folder / "collection"
        for suffix in ("", "-wal"):
            if (part := path.with_name(path.name + suffix)).exists():
                shutil.copyfile(part, copy.with_name(copy.name + suffix))
        _read_collection(path.name, copy, options, parsed)


def _read_collection(file: str, path: Path, options: Options, parsed: Parsed) -> None:
    try:
        with closing(sqlite3.connect(path)) as conn:
            conn.create_collation("unicase", lambda a, b: (a.casefold() > b.casefold()) - (a.casefold() < b.casefold()))
            conn.text_factory = lambda raw: raw.decode("utf-8", "replace")
            _Collection(conn).read(file, options, parsed)
    except (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(f"the Anki collection is damaged ({error}). Export it from Anki again") from error


class _Collection:
    def __init__(self, conn: sqlite3.Connection) -> None:
        self.conn = conn
        self.tables = {name for (name,) in conn.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        if "schema_migrations" in self.tables and "item_state" in self.tables:
            raise UserError("it is a database of this program. Use `japanese-learning-mcp restore` for it")
        if not self.tables >= {"col", "notes", "cards", "revlog"}:
            raise UserError("it is a database, but not an Anki collection")
        check_row_count(conn.execute("SELECT count(*) FROM notes").fetchone()[0])
        if conn.execute("SELECT count(*) FROM revlog").fetchone()[0] > MOST_REVIEWS:
            raise UserError(f"it has more than {MOST_REVIEWS:,} reviews, which is the limit. Export one deck at a time")

    def read(self, file: str, options: Options, parsed: Parsed) -> None:
        note_types, decks, cards = self._note_types(), self._decks(), self._cards()
        notes: dict[str, list[Note]] = {}
        cards_by_row: dict[int, list[_Card]] = {}
        rows = self.conn.execute("SELECT id, mid, tags, flds FROM notes ORDER BY id")
        for number, (note_id, note_type, tags, fields) in enumerate(rows, start=1):
            own = cards_by_row[number] = cards.get(note_id, [])
            note = Note(Line(number, str(fields).split("\x1f")), decks.get(own[0].deck) if own else None, tags.split())
            notes.setdefault(str(note_type), []).append(note)
        owners: dict[int, tuple[Entry, str]] = {}
        for key, group in anki_notes.in_chosen_deck(file, notes, options.deck, parsed).items():
            note_type = note_types.get(key) or _NoteType(key, [], {})
            table = Table(
                file, f"{file}: {note_type.name}", note_type.fields or None, [], from_anki=True, has_html=True
            )
            shown = {number: _fields_shown(front, note_type.fields) for number, front in note_type.fronts.items()}
            for reader, note, entry in anki_notes.read_notes(table, group, options, parsed):
                own = cards_by_row[note.line.number]
                entry.status = "archived" if own and all(card.suspended for card in own) else None
                for card in own:
                    front = shown.get(card.template, shown.get(0, [0]))
                    owners[card.id] = entry, "recognition" if _shows_word(reader, note, entry, front) else "recall"
        self._add_reviews(owners)
        parsed.entries.sort(key=lambda entry: entry.row)

    def _add_reviews(self, owners: dict[int, tuple[Entry, str]]) -> None:
        # Ease 0 marks a date that was set by hand, not an answer.
        sql = "SELECT id, cid, ease, ivl, time FROM revlog WHERE ease BETWEEN 1 AND 4 ORDER BY id"
        for review_id, card, button, interval, spent_ms in self.conn.execute(sql):
            if card in owners:
                entry, skill = owners[card]
                # Anki counts days upward and seconds downward.
                seconds = min(int(-interval if interval < 0 else interval * 86_400), _LONGEST_INTERVAL_DAYS * 86_400)
                score = _SCORE_BY_BUTTON[button]
                entry.reviews.append(
                    AnkiReview(int(review_id), card, skill, score, seconds or None, int(spent_ms) or None)
                )

    def _cards(self) -> dict[int, list[_Card]]:
        cards: dict[int, list[_Card]] = {}
        # `odid` is the home deck of a card that is on loan to a filtered one.
        sql = "SELECT nid, id, ord, CASE WHEN odid THEN odid ELSE did END, queue FROM cards ORDER BY ord"
        for note_id, card_id, template, deck, queue in self.conn.execute(sql):
            cards.setdefault(note_id, []).append(_Card(card_id, template, deck, queue == _SUSPENDED))
        return cards

    def _decks(self) -> dict[int, str]:
        if "decks" in self.tables:
            return {deck: name.replace("\x1f", "::") for deck, name in self.conn.execute("SELECT id, name FROM decks")}
        decks = json.loads(self.conn.execute("SELECT decks FROM col").fetchone()[0])
        return {int(deck): str(about["name"]) for deck, about in decks.items()}

    def _note_types(self) -> dict[str, _NoteType]:
        if "notetypes" not in self.tables:
            models = json.loads(self.conn.execute("SELECT models FROM col").fetchone()[0])
            return {
                key: _NoteType(
                    model["name"],
                    [field["name"] for field in sorted(model["flds"], key=lambda field: field["ord"])],
                    {template["ord"]: template["qfmt"] for template in model["tmpls"]},
                )
                for key, model in models.items()
            }
        found = {str(key): _NoteType(name, [], {}) for key, name in self.conn.execute("SELECT id, name FROM notetypes")}
        # A package can hold the fields and templates of note types that it leaves out.
        for key, name in self.conn.execute(
            "SELECT ntid, f.name FROM fields f JOIN notetypes ON id = ntid ORDER BY ntid, ord"
        ):
            found[str(key)].fields.append(name)
        for key, number, config in self.conn.execute(
            "SELECT ntid, ord, t.config FROM templates t JOIN notetypes ON id = ntid"
        ):
            found[str(key)].fronts[number] = _front_of(config)
        return found


def _front_of(config: bytes) -> str:
    """A template's settings are a protobuf message whose first field, a length and then text, is the front."""
    if not config.startswith(b"\n"):
        return ""
    length = position = 0
    for position, byte in enumerate(config[1:6]):
        length |= (byte & 0x7F) << (7 * position)
        if byte < 0x80:
            break
    return config[position + 2 : position + 2 + length].decode("utf-8", "replace")


def _fields_shown(front: str, fields: list[str]) -> list[int]:
    references = ([part.strip() for part in found.split(":")] for found in _FIELD_REFERENCE.findall(front))
    shown = {name for *filters, name in references if _HIDING_FILTERS.isdisjoint(filters)}
    return [index for index, name in enumerate(fields) if name in shown]


def _shows_word(reader: EntryReader, note: Note, entry: Entry, front: list[int]) -> bool:
    def mapped(*fields: str) -> set[int]:
        return {index for field in fields for index in reader.layout.get(field, ())}

    if mapped("expression", "reading", "example").intersection(front):
        return True
    # A Chinese meaning can spell the word without showing it as Japanese.
    others = set(front) - mapped(*MEANINGS)
    return any(entry.expression in cells.without_furigana(reader.cell(note.line, index)) for index in others)
