"""Items as CSV that Excel opens correctly, and that imports back as it was."""

import csv
from collections.abc import Iterable
from typing import TextIO

from japanese_learning_mcp.models.records import ItemRecord
from japanese_learning_mcp.models.terms import SKILLS

_ITEM_COLUMNS = ("expression", "reading", "meaning_zh", "meaning_en", "meaning_ja", "item_type", "jlpt_level", "status")
READ_BACK = (
    *_ITEM_COLUMNS,
    "notes",
    "source",
    "tags",
    "spellings",
    "example",
    "example_translation",
    "example_source",
)
COLUMNS = (*READ_BACK, *(f"{skill}_mastery" for skill in SKILLS), "next_due_at", "id")
# A cell that starts with one of these is a formula to Excel. The apostrophe is here so that the guard can be undone.
_GUARDED = tuple("=+-@＝＋－＠\t\r\n'")


def write(out: TextIO, records: Iterable[ItemRecord]) -> None:
    """A header, and a row for each item with its newest example."""
    # Without the byte-order mark Excel assumes the system's legacy encoding.
    out.write("\ufeff")
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    for record in records:
        writer.writerow(map(_guarded, _cells(record)))


def _cells(record: ItemRecord) -> list[str]:
    item = record.item
    values = dict(item)
    values["tags"] = "\n".join(item["tags"])
    values["spellings"] = "\n".join(item["spellings"] or ())
    if record.examples:
        values["example"] = record.examples[0]["sentence"]
        values["example_translation"] = record.examples[0]["translation"]
        values["example_source"] = record.examples[0]["source"]
    for skill, mastery in item["mastery"].items():
        values[f"{skill}_mastery"] = f"{mastery:.3f}"
    return [str(values.get(column) or "") for column in COLUMNS]


def _guarded(cell: str) -> str:
    return "'" + cell if cell.startswith(_GUARDED) else cell


def unguarded(cell: str) -> str:
    """A cell of this export without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_GUARDED) else cell
