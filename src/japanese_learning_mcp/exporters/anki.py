"""Items and mistakes as a text file for Anki's Basic note type. Stable GUIDs make a second import an update."""

import csv
import html
import re
from collections.abc import Mapping
from typing import NamedTuple, TextIO

from japanese_learning_mcp.models.records import ItemRecord, Notebook
from japanese_learning_mcp.models.results import MistakeView

GUID_PREFIX = "jlmcp-"
TYPE_TAG = "type::"
LEVEL_TAG = "JLPT::"
_HEADER = "#separator:tab\n#html:true\n#guid column:1\n#deck column:2\n#tags column:5\n"
# Basic is named in the language in which a collection was made. Anki takes the last of these that it finds, and with
# none of them whichever note type was used last, which may make two cards or a broken one.
_NAMES_OF_BASIC = (
    "Alap,Basies,Basilare,Basique,Basis,Baza,Bunúsach,Bàsica,Básica,Básico,Cơ bản,De bază,Einfach,Elementari,"
    "Grundläggande,Grundlæggende,Grunnleggende,Oddiy,Oinarrizkoa,Osnovna,Perusmalli,Podstawowy,Põhimudel,Temel,"
    "Základní,Základný,Βασικό,Базавая,Базовий,Основен,Основно,Простая,Қарапайым,Үндсэн,Հիմնական,พื้นฐาน,"
    "基础,基本型,基本,问答题,Basic"
).split(",")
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
# Anki would play [sound:…], typeset \[…\] and take a tab for the end of the field.
_SPECIAL_TO_ANKI = re.compile(r"[\[\]{}\\\t\r]")


class _Note(NamedTuple):
    """One line of the file, in the order of columns that its header declares."""

    guid: str
    deck: str
    front: str
    back: str
    tags: str


def write(out: TextIO, notebook: Notebook) -> None:
    """A note for each item that is not archived, and for each mistake that has a question and an answer."""
    out.write(_HEADER)
    out.writelines(f"#notetype:{name}\n" for name in _NAMES_OF_BASIC)
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    for record in notebook.items:
        if record.item["status"] != "archived":
            writer.writerow(_item_note(record))
    for _, mistake in notebook.mistakes:
        if mistake["expected_answer"] and (mistake["user_answer"] or mistake["prompt"]):
            writer.writerow(_mistake_note(mistake))


def _item_note(record: ItemRecord) -> _Note:
    item = record.item
    back: dict[str, object] = {name: value for name, value in item.items() if name in _BACK}
    if record.examples:
        back["example"] = record.examples[0]["sentence"]
        back["example_translation"] = record.examples[0]["translation"]
    tags = [tag.replace(" ", "_") for tag in item["tags"]]
    if item["jlpt_level"] != "unknown":
        tags.append(LEVEL_TAG + item["jlpt_level"])
    tags.append(TYPE_TAG + item["item_type"])
    return _Note(
        guid=GUID_PREFIX + item["id"],
        deck=f"{_DECK}::Items",
        front=_side({"expression": item["expression"]}),
        back=_side(back),
        tags=" ".join(dict.fromkeys(tags)),
    )


def _mistake_note(mistake: MistakeView) -> _Note:
    wrong = f"✗ {mistake['user_answer']}" if mistake["user_answer"] else None
    return _Note(
        guid=GUID_PREFIX + mistake["id"],
        deck=f"{_DECK}::Mistakes",
        front=_side({"prompt": _question(mistake), "wrong": wrong, "task": f"→ ? [{mistake['problem_type']}]"}),
        back=_side({"right": mistake["expected_answer"], "explanation": mistake["explanation"]}),
        tags=f"mistake::{mistake['problem_type']}",
    )


def _question(mistake: MistakeView) -> str | None:
    """A review that left no prompt is asked by its word, unless the word is the answer."""
    if mistake["prompt"]:
        return mistake["prompt"]
    word = mistake["expression"]
    if word and mistake["activity_type"] == "review" and word != mistake["expected_answer"]:
        return f"({word})"
    return None


def _side(parts: Mapping[str, object]) -> str:
    """A `div` for each part that has text. Its class names the part, which is how an import reads it back."""
    divs = []
    for name, text in parts.items():
        if text:
            language = f" lang={_LANGUAGES[name]}" if name in _LANGUAGES else ""
            divs.append(f"<div class={name}{language}>{_escaped(str(text))}</div>")
    return "".join(divs)


def _escaped(text: str) -> str:
    escaped = _SPECIAL_TO_ANKI.sub(lambda found: f"&#{ord(found[0])};", html.escape(text))
    return escaped.replace("\n", "<br>")
