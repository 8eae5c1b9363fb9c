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
GUARDED = tuple("=+-@＝＋－＠\t\r\n'")


def write(out: TextIO, records: Iterable[ItemRecord]) -> None:
    # Without the byte-order mark Excel assumes the system's legacy encoding.
    out.write("\ufeff")
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    writer.writerows(map(_guarded, _cells(record)) for record in records)


def _cells(record: ItemRecord) -> list[str]:
    item, example = record.item, record.examples[0] if record.examples else None
    values = {
        **item,
        "tags": "\n".join(item["tags"]),
        "spellings": "\n".join(item["spellings"] or ()),
        "example": example and example["sentence"],
        "example_translation": example and example["translation"],
        "example_source": example and example["source"],
        **{f"{skill}_mastery": f"{value:.3f}" for skill, value in item["mastery"].items()},
    }
    return [str(values[column] or "") for column in COLUMNS]


def _guarded(cell: str) -> str:
    return "'" + cell if cell.startswith(GUARDED) else cell
