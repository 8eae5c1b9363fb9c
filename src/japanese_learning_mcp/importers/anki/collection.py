"""The rows of an Anki collection, in its old schema (JSON in the table `col`) or its new one (a table for each)."""

import json
import re
import sqlite3
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers.parsed import MOST_REVIEWS, check_row_count

# Anki joins a note's fields with this, and in the new schema also the levels of a deck's name.
_SEPARATOR = "\x1f"
_SUSPENDED_QUEUE = -1
_FIELD_REFERENCE = re.compile(r"\{\{([^#^/{}][^{}]*)\}\}")
_HIDING_FILTERS = {"cloze", "type", "hint"}


class NoteType(NamedTuple):
    name: str
    fields: list[str]
    # The source of each template's front, by the template's number.
    fronts: dict[int, str]

    def fields_on_front(self, template: int) -> list[int]:
        """The indexes of the fields that the front of a template shows openly."""
        shown = set()
        for reference in _FIELD_REFERENCE.findall(self.fronts[template]):
            *filters, name = map(str.strip, reference.split(":"))
            if _HIDING_FILTERS.isdisjoint(filters):
                shown.add(name)
        return [index for index, name in enumerate(self.fields) if name in shown]


class NoteRow(NamedTuple):
    id: int
    note_type_id: str
    tags: list[str]
    fields: list[str]


class CardRow(NamedTuple):
    id: int
    note_id: int
    template: int
    deck_id: int
    # Zero, unless the card is on loan to a filtered deck.
    original_deck_id: int
    queue: int

    @property
    def home_deck_id(self) -> int:
        """The deck that it belongs to, even while it is on loan."""
        return self.original_deck_id or self.deck_id

    @property
    def is_suspended(self) -> bool:
        return self.queue == _SUSPENDED_QUEUE


class RevlogRow(NamedTuple):
    # Also the time of the answer, in milliseconds.
    id: int
    card_id: int
    # 1 to 4 for Again, Hard, Good and Easy.
    button: int
    interval: int
    taken_ms: int

    @property
    def interval_seconds(self) -> int:
        """Anki counts days upward and seconds downward."""
        return int(-self.interval if self.interval < 0 else self.interval * DAY)


class Collection:
    """An open database that has proved to be an Anki collection within the limits."""

    def __init__(self, conn: sqlite3.Connection) -> None:
        # The new schema sorts names by this collation of Anki's own.
        conn.create_collation("unicase", _compare_without_case)
        conn.text_factory = lambda raw: raw.decode("utf-8", "replace")
        self._conn = conn
        self._tables = {name for (name,) in conn.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        if self._tables >= {"schema_migrations", "item_state"}:
            raise UserError("it is a database of this program. Use `japanese-learning-mcp restore` for it")
        if not self._tables >= {"col", "notes", "cards", "revlog"}:
            raise UserError("it is a database, but not an Anki collection")
        check_row_count(conn.execute("SELECT count(*) FROM notes").fetchone()[0])
        if conn.execute("SELECT count(*) FROM revlog").fetchone()[0] > MOST_REVIEWS:
            raise UserError(f"it has more than {MOST_REVIEWS:,} reviews, which is the limit. Export one deck at a time")

    def notes(self) -> Iterator[NoteRow]:
        """Oldest first."""
        for note_id, note_type, tags, fields in self._conn.execute("SELECT id, mid, tags, flds FROM notes ORDER BY id"):
            yield NoteRow(note_id, str(note_type), tags.split(), str(fields).split(_SEPARATOR))

    def cards_by_note(self) -> dict[int, list[CardRow]]:
        """The cards of each note's id, in the order of their templates."""
        cards: dict[int, list[CardRow]] = {}
        for row in self._conn.execute("SELECT id, nid, ord, did, odid, queue FROM cards ORDER BY ord"):
            card = CardRow(*row)
            cards.setdefault(card.note_id, []).append(card)
        return cards

    def answers(self) -> Iterator[RevlogRow]:
        """Oldest first. A row of ease 0 records a date that was set by hand, and is left out."""
        sql = "SELECT id, cid, ease, ivl, time FROM revlog WHERE ease BETWEEN 1 AND 4 ORDER BY id"
        return map(RevlogRow._make, self._conn.execute(sql))

    def deck_names(self) -> dict[int, str]:
        """By id, with `::` between the levels."""
        if "decks" in self._tables:
            rows = self._conn.execute("SELECT id, name FROM decks")
            return {deck_id: name.replace(_SEPARATOR, "::") for deck_id, name in rows}
        decks = json.loads(self._conn.execute("SELECT decks FROM col").fetchone()[0])
        return {int(deck_id): str(deck["name"]) for deck_id, deck in decks.items()}

    def note_types(self) -> dict[str, NoteType]:
        """By id, as text because the old schema has it so."""
        if "notetypes" in self._tables:
            return self._note_types_from_tables()
        return self._note_types_from_json()

    def _note_types_from_tables(self) -> dict[str, NoteType]:
        found = {}
        for type_id, name in self._conn.execute("SELECT id, name FROM notetypes"):
            found[str(type_id)] = NoteType(name, [], {})
        # The joins are there because a package can hold the fields and templates of note types that it leaves out.
        fields = "SELECT ntid, f.name FROM fields f JOIN notetypes ON id = ntid ORDER BY ntid, ord"
        for type_id, name in self._conn.execute(fields):
            found[str(type_id)].fields.append(name)
        templates = "SELECT ntid, ord, t.config FROM templates t JOIN notetypes ON id = ntid"
        for type_id, number, config in self._conn.execute(templates):
            found[str(type_id)].fronts[number] = _front_of(config)
        return found

    def _note_types_from_json(self) -> dict[str, NoteType]:
        models = json.loads(self._conn.execute("SELECT models FROM col").fetchone()[0])
        found = {}
        for type_id, model in models.items():
            fields = [field["name"] for field in sorted(model["flds"], key=itemgetter("ord"))]
            fronts = {template["ord"]: template["qfmt"] for template in model["tmpls"]}
            found[type_id] = NoteType(model["name"], fields, fronts)
        return found


def _compare_without_case(first: str, second: str) -> int:
    if first.casefold() == second.casefold():
        return 0
    return -1 if first.casefold() < second.casefold() else 1


def _front_of(config: bytes) -> str:
    """A template's settings are a protobuf message whose first field, a length and then text, is the front."""
    if not config.startswith(b"\n"):
        return ""
    length = 0
    start = 1
    # The length comes seven bits to a byte, lowest first. A byte's top bit says that another follows.
    for position, byte in enumerate(config[1:6]):
        length |= (byte & 0x7F) << (7 * position)
        start += 1
        if byte < 0x80:
            break
    return config[start : start + length].decode("utf-8", "replace")
