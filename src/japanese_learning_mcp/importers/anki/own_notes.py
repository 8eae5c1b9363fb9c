"""Reading back the notes of this program's own Anki export."""

import html
import re

from japanese_learning_mcp.exporters.anki import TYPE_TAG
from japanese_learning_mcp.importers.fields.cells import easiest_level
from japanese_learning_mcp.importers.fields.entries import Unusable, make_entry
from japanese_learning_mcp.importers.parsed import Parsed

from .notes import Note

_PART = re.compile(r"<div class=(\w+)[^<>]*>(.*?)</div>")


def read_back(file: str, notes: list[Note], parsed: Parsed) -> None:
    parsed.mappings[file] = {"expression": "Front", "reading": "Back", "meaning": "Back"}
    for note in notes:
        parts = _PART.findall("".join(note.line.cells))
        values = {name: html.unescape(text.replace("<br>", "\n")) for name, text in parts}
        item_type = next((tag.removeprefix(TYPE_TAG) for tag in note.tags if tag.startswith(TYPE_TAG)), "")
        try:
            if "expression" not in values:
                raise Unusable("it is a card made from a mistake, not an item")
            entry = make_entry(file, note.line.number, values | {"item_type": item_type}, "vocabulary", [], parsed)
        except Unusable as reason:
            parsed.skip(file, note.line, str(reason))
        else:
            entry.tags = [tag for tag in note.tags if not tag.startswith((TYPE_TAG, "JLPT::N"))]
            entry.jlpt_level = easiest_level(note.tags)
            parsed.entries.append(entry)
