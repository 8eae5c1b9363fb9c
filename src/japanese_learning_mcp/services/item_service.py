"""Saving an item: `upsert_item`."""

from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.normalize import (
    has_japanese,
    is_kana,
    kanji_in,
    normalize_expression,
    reading_alternatives,
    readings_conflict,
)
from japanese_learning_mcp.models.arguments import UpsertItem
from japanese_learning_mcp.models.results import UpsertResult
from japanese_learning_mcp.models.terms import MEANING_FIELDS, SKILLS
from japanese_learning_mcp.store import edits, items, keys
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.examples import add_example
from japanese_learning_mcp.store.item_edits import (
    create_item,
    edit_item,
    replaced_tags_patch,
    restated,
    status_patch,
    tags_patch,
)
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import Txn, joined, json_list

from . import views
from .lookup import identity, matching
from .state import derived

_PLAIN_FIELDS = (*MEANING_FIELDS, "notes", "source")
_SIMILAR_SHOWN = 5


def upsert_item(txn: Txn, sent: UpsertItem, at: int | None = None) -> UpsertResult:
    sent = _with_reading_apart(txn, sent)
    _check(sent)
    stored = identity.resolve(txn, sent.item_id) if sent.item_id else _same_item(txn, sent)
    mastery = _mastery_to_set(sent, stored)
    patch = _patch(txn, sent, stored) if stored else {}
    seq = stored["seq"] if stored else _create(txn, sent)
    edit_item(txn, seq, patch)
    for skill, value in mastery.items():
        txn.append("mastery_settings", {"item": seq, "skill": skill, "value": value}, at=at or txn.now)
    example = None
    if sent.example:
        example = add_example(txn, seq, sent.example, sent.example_translation, sent.example_source or "llm_generated")
    if patch or mastery or not stored:
        derived.refresh(txn, seq)
    item = items.load(txn, seq)
    if patch.keys() & {"expression", "item_type", "reading"} and (twin := identity.twin_of(txn, item)):
        raise UserError(f"That would duplicate {identity.describe(txn, [twin])}. Update that item instead.")
    was_archived = stored is not None and stored["status"] == "archived"
    lacks_dictionary = not stored and has_japanese(sent.expression) and not dictionary.available()
    return {
        "action": "created" if not stored else "updated" if patch or mastery or example else "unchanged",
        "item": views.full(txn, item),
        "previous": _previous(stored, item, patch, mastery) if stored else None,
        "example": views.example(example) if example else None,
        "similar": [views.brief(txn, other) for other in matching.similar_to(txn, item)[:_SIMILAR_SHOWN]],
        "warning": joined(
            [views.archived_warning(item) if was_archived else None, dictionary.MISSING * lacks_dictionary]
        ),
    }


def _with_reading_apart(txn: Txn, sent: UpsertItem) -> UpsertItem:
    """Errors name a homograph as 上手[じょうず], and a model copies that."""
    _, word, reading = identity.split(sent.expression)
    is_reading = reading and is_kana(reading) and kanji_in(word) and len(reading) >= len(word) and reading != "する"
    if not is_reading or sent.item_type != "vocabulary" or readings_conflict(reading, sent.reading):
        return sent
    if identity.named(txn, sent.expression, [sent.item_type]):
        return sent
    return sent.model_copy(update={"expression": word, "reading": sent.reading or reading})


def _check(sent: UpsertItem) -> None:
    if not normalize_expression(sent.expression):
        raise UserError(f"expression {quote(sent.expression)} holds no word. Send the word or pattern itself.")
    if sent.example_translation and not sent.example:
        raise UserError("example_translation needs the example that it translates. Send both.")
    if sent.homograph and not sent.item_id and sent.item_type == "vocabulary" and not sent.reading:
        raise UserError("homograph=true needs the reading that tells this word from the other.")


def _same_item(txn: Txn, sent: UpsertItem) -> Item | None:
    namesakes = identity.named(txn, sent.expression, [sent.item_type], sent.reading)
    fitting = namesakes
    if sent.item_type == "vocabulary":
        fitting = [item for item in namesakes if not identity.conflicts(txn, item, sent.reading)]
        if sent.homograph:
            fitting = [item for item in fitting if reading_alternatives(item["reading"])]
        elif namesakes and not fitting:
            raise UserError(
                f"{sent.expression} is saved with another reading: {identity.describe(txn, namesakes)}. "
                f"To correct that item, repeat the call with its item_id. If {sent.reading} is a different word, "
                "repeat it with homograph=true to save a second item."
            )
    if len(fitting) > 1:
        raise UserError(
            f"{sent.expression} fits several items: {identity.describe(txn, fitting)}. "
            "Send the one reading that you mean, or its item_id."
        )
    return fitting[0] if fitting else None


def _create(txn: Txn, sent: UpsertItem) -> int:
    fields = ("item_type", "expression", "reading", "jlpt_level", *_PLAIN_FIELDS)
    patch = {field: getattr(sent, field) for field in fields} | tags_patch(None, sent.tags or ())
    return create_item(txn, patch | (_focus_patch(txn) if sent.focus else {}), sent.status or "learning")


def _patch(txn: Txn, sent: UpsertItem, stored: Item) -> Patch:
    cleared = sent.clear or []
    wanted: Patch = {field: "unknown" if field == "jlpt_level" else None for field in cleared if field != "tags"}
    wanted |= {field: value for field in _PLAIN_FIELDS if (value := getattr(sent, field))}
    if sent.jlpt_level not in (None, "unknown"):
        wanted["jlpt_level"] = sent.jlpt_level
    wanted |= _identity(txn, sent, stored)
    patch = {field: value for field, value in wanted.items() if value != stored[field]}
    patch |= (replaced_tags_patch if "tags" in cleared else tags_patch)(stored["tags"], sent.tags or ())
    if "source" in cleared and json_list(stored["sources"]) not in ([], [sent.source]):
        patch |= {"sources": None, "source": sent.source}
    if sent.focus is not None and sent.focus != views.has_focus(txn, stored):
        patch |= _focus_patch(txn) if sent.focus else {"focus_at": None, "focus_change": None}
    status = sent.status or ("learning" if stored["status"] == "backlog" else stored["status"])
    if status != stored["status"] or (sent.status and patch):
        patch |= status_patch(txn, status)
    same = restated(stored, wanted, None if patch else sent.status, sent.tags or ())
    edits.restate(txn, "items", stored["seq"], same)
    return patch


def _identity(txn: Txn, sent: UpsertItem, stored: Item) -> Patch:
    """The spelling, type and reading that the call asks for. A merged item's id or spelling never renames."""
    members = items.members(txn, stored["seq"])
    aliases = {keys.name_key(member["item_type"], name) for member in members for name in keys.names_of(member)}
    aliases.discard(keys.name_key(stored["item_type"], stored["expression"]))
    by_old_id = (sent.item_id or "").lower() in [member["id"] for member in members[1:]]
    corrects = bool(sent.item_id) and not by_old_id and keys.name_key(sent.item_type, sent.expression) not in aliases
    wanted: Patch = {"expression": sent.expression, "item_type": sent.item_type} if corrects else {}
    is_free = stored["reading"] in (None, sent.reading) or "reading" in (sent.clear or ())
    if sent.reading and (corrects or is_free or identity.conflicts(txn, stored, sent.reading)):
        wanted["reading"] = sent.reading
    return wanted


def _focus_patch(txn: Txn) -> Patch:
    return {"focus_at": txn.now, "focus_change": txn.change()}


def _mastery_to_set(sent: UpsertItem, stored: Item | None) -> dict[str, float]:
    current = dict(views.mastery(stored)) if stored else dict.fromkeys(SKILLS, 0.0)
    asked = {skill: getattr(sent, f"{skill}_mastery") for skill in SKILLS}
    changed = {skill: value for skill, value in asked.items() if value is not None and value != current[skill]}
    earned = [f"{skill}_mastery" for skill in changed if stored and stored[f"{skill}_score"] is not None]
    if stored and earned and not sent.item_id:
        raise UserError(
            f"{', '.join(earned)} would override what reviews of {stored['expression']} have earned. "
            f'Leave it out, or add item_id="{stored["id"]}" to override on purpose.'
        )
    return changed


def _previous(before: Item, after: Item, patch: Patch, mastery: dict[str, float]) -> dict[str, object] | None:
    fields = ("item_type", "expression", "reading", "jlpt_level", "status", *_PLAIN_FIELDS)
    overwritten = [field for field in fields if before[field] is not None and before[field] != after[field]]
    previous: dict[str, object] = {field: before[field] for field in overwritten}
    if before["jlpt_level"] == "unknown":
        previous.pop("jlpt_level", None)
    if "-tags" in patch:
        previous["tags"] = json_list(before["tags"])
    previous |= {f"{skill}_mastery": round(before[skill], views.MASTERY_DIGITS) for skill in mastery if before[skill]}
    return previous or None
