"""The rows of an Anki collection, in its old schema (JSON in the table `col`) or its new one (a table for each)."""

import json
import re
import sqlite3
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers.parsed import MOST_REVIEWS, check_row_count
from japanese_learning_mcp.invocation import command_line

from .buttons import SHOWS_FOUR, SHOWS_THREE, Buttons, Sign
from .days import Calendar
from .rows import CardRow, RevlogRow

TABLES = frozenset(("col", "notes", "cards", "revlog"))
# Anki joins a note's fields with this, and in the new schema also the levels of a deck's name.
_SEPARATOR = "\x1f"
_FIELD_REFERENCE = re.compile(r"\{\{([^#^/{}][^{}]*)\}\}")
_SETTINGS = ("schedVer", "creationOffset", "localOffset", "rollover")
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


class Collection:
    """An open database that has proved to be an Anki collection within the limits."""

    def __init__(self, conn: sqlite3.Connection) -> None:
        # The new schema sorts names by this collation of Anki's own.
        conn.create_collation("unicase", _compare_without_case)
        conn.text_factory = lambda raw: raw.decode("utf-8", "replace")
        self._conn = conn
        self._tables = {name for (name,) in conn.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        if self._tables >= {"schema_migrations", "item_state"}:
            raise UserError(
                "it is a database of this program. To replace the memory with it, run "
                f"`{command_line('restore', 'FILE')}` with its path in place of FILE"
            )
        if not self._tables >= TABLES:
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
        sql = """SELECT id, nid, ord, did, odid, type, queue, due, odue, CAST(mod AS INTEGER),
                        reps > 0 OR factor > 0 OR data LIKE '%"lrt"%' FROM cards ORDER BY ord"""
        for row in self._conn.execute(sql):
            card = CardRow(*row)
            cards.setdefault(card.note_id, []).append(card)
        return cards

    def log(self) -> Iterator[RevlogRow]:
        """Card by card, each one's oldest row first."""
        sql = "SELECT id, cid, ease, ivl, factor, time, type FROM revlog ORDER BY cid, id"
        return map(RevlogRow._make, self._conn.execute(sql))

    def exported_ms(self) -> int:
        """When a package was written, or a whole collection last changed."""
        return int(self._conn.execute("SELECT mod FROM col").fetchone()[0])

    def calendar(self) -> Calendar:
        return Calendar(self._conn.execute("SELECT crt FROM col").fetchone()[0], self._settings)

    def buttons(self) -> Buttons:
        """What the log shows of the buttons in learning steps, or failing that what the settings say."""
        names_first_scheduler = self._settings.get("schedVer") != 2
        signs = self._signs(SHOWS_THREE, has_three=True)
        if signs or names_first_scheduler:
            signs += self._signs(SHOWS_FOUR, has_three=False)
        # Every .apkg of today's Anki names the second scheduler, but only an upgraded collection has this offset.
        is_upgraded = not names_first_scheduler and "creationOffset" in self._settings
        if is_upgraded or not signs:
            signs.append(Sign(self.exported_ms(), has_three=names_first_scheduler))
        return Buttons(signs)

    def _signs(self, condition: str, *, has_three: bool) -> list[Sign]:
        rows = self._conn.execute(f"SELECT id FROM revlog WHERE {condition}")
        return [Sign(time_ms, has_three) for (time_ms,) in rows]

    @cached_property
    def _settings(self) -> dict[str, Any]:
        """Those about days and the scheduler."""
        if "config" in self._tables:
            rows = self._conn.execute("SELECT key, val FROM config")
            stored = {name: json.loads(value) for name, value in rows if name in _SETTINGS}
        else:
            stored = json.loads(self._conn.execute("SELECT conf FROM col").fetchone()[0] or "{}")
        return {name: stored[name] for name in _SETTINGS if stored.get(name) is not None}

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
