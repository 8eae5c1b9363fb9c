"""Items and mistakes as a text file for Anki's Basic note type. Stable GUIDs make a second import an update."""

import csv
import html
import re
from collections.abc import Iterable, Mapping
from typing import TextIO

from japanese_learning_mcp.models.records import ItemRecord
from japanese_learning_mcp.models.results import MistakeView

GUID_PREFIX = "jlmcp-"
_HEADER = "#separator:tab\n#html:true\n#notetype:Basic\n#guid column:1\n#deck column:2\n#tags column:5\n"
_DECK = "Japanese memory"
_LANGUAGES = {
    "meaning_zh": "zh",
    "meaning_en": "en",
    "expression": "ja",
    "reading": "ja",
    "meaning_ja": "ja",
    "example": "ja",
}
_BACK = ("reading", "meaning_zh", "meaning_en", "meaning_ja", "notes")
TYPE_TAG = "type::"


def write(out: TextIO, records: Iterable[ItemRecord], mistakes: Iterable[MistakeView]) -> None:
    out.write(_HEADER)
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerows(_item_note(record) for record in records if record.item["status"] != "archived")
    writer.writerows(_mistake_note(m) for m in mistakes if m["expected_answer"] and (m["user_answer"] or m["prompt"]))


def _item_note(record: ItemRecord) -> list[str]:
    item = record.item
    back: dict[str, object] = {name: value for name, value in item.items() if name in _BACK}
    if record.examples:
        back |= {"example": record.examples[0]["sentence"], "example_translation": record.examples[0]["translation"]}
    level = [] if item["jlpt_level"] == "unknown" else [f"JLPT::{item['jlpt_level']}"]
    tags = [*(tag.replace(" ", "_") for tag in item["tags"]), *level, TYPE_TAG + item["item_type"]]
    front = _parts({"expression": item["expression"]})
    return [GUID_PREFIX + item["id"], f"{_DECK}::Items", front, _parts(back), " ".join(dict.fromkeys(tags))]


def _mistake_note(mistake: MistakeView) -> list[str]:
    about = f"({mistake['expression']})" if mistake["expression"] and mistake["activity_type"] == "review" else None
    hint = about if mistake["expression"] != mistake["expected_answer"] else None
    wrong = f"✗ {mistake['user_answer']}" if mistake["user_answer"] else None
    front = _parts({"prompt": mistake["prompt"] or hint, "wrong": wrong, "task": f"→ ? [{mistake['problem_type']}]"})
    back = _parts({"right": mistake["expected_answer"], "explanation": mistake["explanation"]})
    return [GUID_PREFIX + mistake["id"], f"{_DECK}::Mistakes", front, back, f"mistake::{mistake['problem_type']}"]


def _parts(values: Mapping[str, object]) -> str:
    def language(name: str) -> str:
        return f" lang={_LANGUAGES[name]}" if name in _LANGUAGES else ""

    return "".join(
        f"<div class={name}{language(name)}>{_escaped(str(text))}</div>" for name, text in values.items() if text
    )


def _escaped(text: str) -> str:
    """Brackets and braces are escaped too, or Anki would play [sound:…] and typeset \\[…\\]."""
    escaped = re.sub(r"[\[\]{}\\\t\r]", lambda found: f"&#{ord(found[0])};", html.escape(text))
    return escaped.replace("\n", "<br>")
