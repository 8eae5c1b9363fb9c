"""Memories in which every word of some lists is due, and the worksheets that they give."""

import random
import re
import zlib
from typing import NamedTuple

from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.importers.parsed import AnkiReview, Parsed
from japanese_learning_mcp.models.arguments import GetDueReviews
from japanese_learning_mcp.reports.worksheet import numbered, render_worksheet
from japanese_learning_mcp.services.lookup import identity
from japanese_learning_mcp.services.transfer.entries import save_entries
from japanese_learning_mcp.services.transfer.new_items import Overrides
from japanese_learning_mcp.services.worksheet.selection import worksheet
from sheet_judge import KANJI, Row, glosses, simplified

GROUP_SIZE = 24
_SHEET_SIZE = 20
# Neighbours in these orders share a meaning, a sound or a kanji, so they get in each other's way.
ORDERS = {
    "meaning": lambda entry: entry.fields.get("meaning_en", "").lower(),
    "sound": lambda entry: entry.fields.get("reading") or entry.expression,
    "spelling": lambda entry: entry.expression,
    "chance": lambda entry: zlib.crc32(entry.expression.encode()),
}
_CHINESE = "们这吗呢吧啊哪很说让给跟从把被还该够"


class Drilled(NamedTuple):
    html: str
    # The word of each question, in order.
    asked: list[Row]
    questions: list


def row_of(entry, language):
    meaning = entry.fields.get(f"meaning_{language}") or entry.fields.get("meaning_en", "")
    return Row(entry.item_type or "vocabulary", entry.expression, entry.fields.get("reading", ""), meaning)


def stand_in_chinese(entry):
    """No Chinese word list is at hand. This is the word in simplified characters, a made-up gloss, or both.

    Words with one English gloss get one made-up gloss, and so are synonyms here too.
    """
    chance = random.Random(str(glosses(entry.fields.get("meaning_en", ""))[:1] or entry.expression))
    gloss = "".join(chance.choices(_CHINESE, k=4))
    own = simplified("".join(re.findall(f"[{KANJI}]", entry.expression))) or gloss
    return [gloss, own, f"{own}；{gloss}"][zlib.crc32(entry.expression.encode()) % 3]


def groups_of(entries, order):
    ordered = sorted(entries, key=ORDERS[order])
    return [ordered[start : start + GROUP_SIZE] for start in range(0, len(ordered), GROUP_SIZE)]


def save_as_due(tutor, entries, skill_of):
    """Each has failed the skill that `skill_of` gives for its number."""
    failed_at = (tutor.clock() - 2 * DAY) * 1000
    for number, entry in enumerate(entries):
        entry.status = "learning"
        entry.reviews = [
            AnkiReview(
                anki_id=failed_at + number,
                card=number + 1,
                review_type=skill_of(number),
                score=1,
                interval_seconds=DAY,
                response_time_ms=1000,
            )
        ]
    with tutor.memory.transaction("import", write=True) as txn:
        save_entries(txn, Parsed(entries, is_built_in=True), Overrides())


def drill(tutor, tag):
    with tutor.memory.transaction() as txn:
        sheet = worksheet(txn, GetDueReviews(tag=tag), _SHEET_SIZE)
        questions = [question for _, question in numbered(sheet)]
        asked = []
        for question in questions:
            item = identity.resolve(txn, question.reference)
            meaning = item.value_of(f"meaning_{sheet.language}") or item.meaning_en or ""
            asked.append(Row(item.item_type, item.expression, item.reading or "", meaning))
    return Drilled(render_worksheet(sheet), asked, questions)
