"""The memory as a notebook. Nothing in it depends on the day it was written, so two exports diff cleanly."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import TextIO

from japanese_learning_mcp.models.records import ItemRecord, Notebook
from japanese_learning_mcp.models.results import MistakeView, ProfileView, SessionView
from japanese_learning_mcp.models.terms import ITEM_TYPES

_MARKUP = re.compile(r"[\\`*_\[\]|~#$!]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def write(out: TextIO, notebook: Notebook) -> None:
    """The profile, the items by type, and the mistakes and sessions by day."""
    out.write("# Japanese notebook\n")
    lines = chain(
        _profile(notebook.profile), _items(notebook.items), _mistakes(notebook.mistakes), _journal(notebook.sessions)
    )
    for line in lines:
        out.write(line + "\n")


def _text(value: object) -> str:
    """On one line, and escaped so that none of it is markup."""
    lines = str(value).translate(_ENTITIES).splitlines()
    return " / ".join(_MARKUP.sub(r"\\\g<0>", line.strip()) for line in lines)


def _facts(facts: Mapping[str, object], indent: str = "") -> Iterator[str]:
    for name, value in facts.items():
        if value not in (None, ""):
            yield f"{indent}- {name}: {_text(value)}"


def _profile(profile: ProfileView) -> Iterator[str]:
    yield "\n## Profile\n"
    for name, value in profile.items():
        if name != "notes":
            shown = ", ".join(value) if isinstance(value, list) else value
            yield from _facts({name.replace("_", " ").capitalize(): shown})
    for note in profile["notes"]:
        yield f"- Note: {_text(note)}"


def _items(records: Sequence[ItemRecord]) -> Iterator[str]:
    yield "\n## Items"
    for item_type in ITEM_TYPES:
        group = [record for record in records if record.item["item_type"] == item_type]
        if group:
            yield f"\n### {item_type.capitalize()}"
        for record in group:
            yield from _item(record)


def _item(record: ItemRecord) -> Iterator[str]:
    item = record.item
    title = item["expression"]
    if item["reading"] and item["reading"] != item["expression"]:
        title += f"（{item['reading']}）"
    yield f"\n#### {_text(title)}\n"
    mastery = (f"{skill} {value:.0%}" for skill, value in item["mastery"].items() if value)
    yield from _facts(
        {
            "Chinese": item["meaning_zh"],
            "English": item["meaning_en"],
            "Japanese": item["meaning_ja"],
            "Also spelled": ", ".join(item["spellings"] or ()),
            "Status": item["status"],
            "Level": None if item["jlpt_level"] == "unknown" else item["jlpt_level"],
            "Mastery": ", ".join(mastery),
            "Next review": item["next_due_at"],
            "Tags": ", ".join(item["tags"]),
            "Source": item["source"],
            "Notes": item["notes"],
        }
    )
    for example in reversed(record.examples):
        text = example["sentence"]
        if example["translation"]:
            text += f" — {example['translation']}"
        caveat = " (model-written, unverified)" if example["source"] == "llm_generated" else ""
        yield f"- Example: {_text(text)}{caveat}"
    for relation in record.relations:
        kind = relation["relation_type"].replace("_", " ")
        text = f"{relation['from_expression']} {kind} {relation['to_expression']}"
        if relation["explanation"]:
            text += f": {relation['explanation']}"
        yield f"- Relation: {_text(text)}"


def _mistakes(mistakes: Iterable[tuple[str, MistakeView]]) -> Iterator[str]:
    yield "\n## Mistakes"
    for day, group in groupby(mistakes, key=itemgetter(0)):
        yield f"\n### {day}\n"
        for _, mistake in group:
            about = f": {_text(mistake['expression'])}" if mistake["expression"] else ""
            yield f"- {mistake['problem_type'].replace('_', ' ')} ({mistake['activity_type']}){about}"
            facts = {
                "Question": mistake["prompt"],
                "My answer": mistake["user_answer"],
                "Right answer": mistake["expected_answer"],
                "Confused with": mistake["confused_with"],
                "Why": mistake["explanation"],
                "Source": mistake["source"],
            }
            yield from _facts(facts, "  ")


def _journal(sessions: Iterable[tuple[str, SessionView]]) -> Iterator[str]:
    yield "\n## Study journal"
    for day, group in groupby(sessions, key=itemgetter(0)):
        yield f"\n### {day}\n"
        for _, session in group:
            yield from _facts({"Summary": session["summary"], "Next steps": session["next_steps"]})
