"""Saving an item: `upsert_item`."""

from collections.abc import Mapping

from japanese_learning_mcp.errors import UserError, clip, quote
from japanese_learning_mcp.japanese import readings
from japanese_learning_mcp.japanese.normalize import (
    is_kana,
    kanji_in,
    normalize_expression,
    reading_alternatives,
    readings_conflict,
)
from japanese_learning_mcp.models.arguments import UpsertItem
from japanese_learning_mcp.models.results import UpsertResult
from japanese_learning_mcp.models.terms import (
    ANSWER_FIELDS,
    IDENTITY_FIELDS,
    LIST_LIMIT,
    MEANING_FIELDS,
    MEANING_LIMIT,
    SKILLS,
    TEXT_LIMIT,
    WORD_LIMIT,
    Skill,
)
from japanese_learning_mcp.models.validation import too_long, too_many
from japanese_learning_mcp.store import edits, items, keys
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.examples import add_example
from japanese_learning_mcp.store.focus import focus_patch, has_focus
from japanese_learning_mcp.store.item_edits import create_item, edit_item, restated, status_patch, tags_patch
from japanese_learning_mcp.store.rows import Example, Item
from japanese_learning_mcp.store.txn import Txn, as_json

from . import views
from .lookup import false_failures, identity, matching
from .state import derived

_PLAIN_FIELDS = (*MEANING_FIELDS, "notes", "source")
_SIMILAR_SHOWN = 5
_READINGS_SHOWN = 4
_VALUE_WIDTH = 1_000
_ZEROS_IGNORED = (
    "Masteries of 0 were taken for blanks and ignored, so what is stored stays. Nothing needs to be resent."
)
_FOCUS_KEPT = "focus=false was taken for a blank, like the masteries of 0, and ignored."


def upsert_item(txn: Txn, sent: UpsertItem, at: int | None = None) -> UpsertResult:
    """Create the item, or update the one that it names. `at` dates a mastery that is set."""
    sent = _with_reading_apart(txn, sent)
    _check(sent)
    stored = identity.resolve(txn, sent.item_id, call_type=sent.item_type) if sent.item_id else _same_item(txn, sent)
    _check_limits(sent, stored)
    _check_version(txn, sent, stored)
    if stored is None:
        return _create(txn, sent, at)
    return _update(txn, sent, stored, at)


def _create(txn: Txn, sent: UpsertItem, at: int | None) -> UpsertResult:
    patch = {field: getattr(sent, field) for field in (*IDENTITY_FIELDS, "jlpt_level", *_PLAIN_FIELDS)}
    patch |= tags_patch([], sent.tags or ())
    if sent.focus:
        patch |= focus_patch(txn, is_on=True)
    seq = create_item(txn, patch, sent.status or "learning")
    _set_mastery(txn, seq, {skill: value for skill, value in _mastery_sent(sent).items() if value}, at)
    example = _add_example(txn, seq, sent)
    derived.refresh(txn, [seq])
    item = items.load(txn, seq)
    result = _result(txn, "created", item, example)
    result["warning"] = views.dictionary_warning(sent.expression) or _reading_warning(item)
    return result


def _update(txn: Txn, sent: UpsertItem, stored: Item, at: int | None) -> UpsertResult:
    warnings: list[str | None] = []
    if _has_filled_in_zeros(txn, sent, stored):
        warnings += _about_zeros(txn, sent, stored)
        sent = _without_zeros(sent)
    mastery = _mastery_to_set(sent, stored)
    patch = _patch(txn, sent, stored)
    corrects = not patch.keys().isdisjoint(ANSWER_FIELDS)
    excused_before = false_failures.ids_of(txn, stored.seq) if corrects else frozenset()
    edit_item(txn, stored.seq, patch)
    _set_mastery(txn, stored.seq, mastery, at)
    example = _add_example(txn, stored.seq, sent)
    if patch or mastery:
        derived.refresh(txn, [stored.seq])
    item = items.load(txn, stored.seq)
    if patch.keys() & IDENTITY_FIELDS and (twin := identity.twin_of(txn, item)):
        raise UserError(f"That would duplicate {identity.describe(txn, [twin])}. Update that item instead.")
    result = _result(txn, "updated" if patch or mastery or example else "unchanged", item, example)
    result["previous"] = _previous(stored, item, patch, mastery) or None
    if corrects and (affected := false_failures.listed(txn, item.seq, excused_before)):
        result["affected"] = affected
        warnings.append(false_failures.WARNING)
    if patch.keys() & IDENTITY_FIELDS:
        warnings.append(_reading_warning(item))
    if stored.state.status == "archived":
        warnings.append(views.archived_warning(item))
    result["warning"] = views.joined(warnings)
    return result


def _result(txn: Txn, action: str, item: Item, example: Example | None) -> UpsertResult:
    return {
        "action": action,
        "item": views.full(txn, item),
        "previous": None,
        "example": views.example(example) if example else None,
        "similar": [views.brief(txn, other) for other in matching.similar_to(txn, item)[:_SIMILAR_SHOWN]],
        "affected": None,
        "warning": None,
    }


def _reading_warning(item: Item) -> str | None:
    # The dictionary lists words, and so cannot judge a kanji, a kana or a pattern.
    if item.item_type not in ("vocabulary", "phrase"):
        return None
    listed = readings.instead_of(item.expression, item.reading)
    if not listed:
        return None
    return (
        f"{item.expression} was saved as {item.reading}, but the dictionary reads it "
        f"{' or '.join(listed[:_READINGS_SHOWN])}. If yours is wrong, save the item again with its item_id and the right "
        "reading, and tell the learner."
    )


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


def _check_limits(sent: UpsertItem, stored: Item | None) -> None:
    """Only what is new has a limit. A merge joins notes and tags, and the item must go back in as it came out."""
    problems = []
    for field in _PLAIN_FIELDS:
        text = getattr(sent, field) or ""
        limit = TEXT_LIMIT if field == "notes" else MEANING_LIMIT
        if len(text) > limit and not (stored and text == (stored.value_of(field) or "").strip()):
            problems.append(too_long(field, text, limit))
    stored_tags = set(stored.tags if stored else ())
    new_tags = [tag for tag in sent.tags or () if tag not in stored_tags]
    longest = max(new_tags, key=len, default="")
    if len(new_tags) > LIST_LIMIT:
        problems.append(f"tags {too_many(len(new_tags))}.")
    elif len(longest) > WORD_LIMIT:
        problems.append(too_long("tags", longest, WORD_LIMIT))
    if problems:
        raise UserError(" ".join(problems))


def _check_version(txn: Txn, sent: UpsertItem, stored: Item | None) -> None:
    if sent.expected_version is None:
        return
    if stored is None:
        raise UserError(f"expected_version was sent, but {sent.expression} is not saved. Leave it out to save it anew.")
    version = items.version_of(txn, stored.seq)
    if version == sent.expected_version:
        return
    present = {field: stored.value_of(field) for field in (*IDENTITY_FIELDS, "jlpt_level", *_PLAIN_FIELDS, "tags")}
    shown = {
        field: clip(value, _VALUE_WIDTH) if isinstance(value, str) else value
        for field, value in present.items()
        if value
    }
    raise UserError(
        f"{stored.expression} is at version {version}, not {sent.expected_version}, so nothing was saved. If your change "
        f"still holds, send it with expected_version={version}. It now has: "
        f"{as_json({'status': stored.state.status, **shown})}"
    )


def _same_item(txn: Txn, sent: UpsertItem) -> Item | None:
    namesakes = identity.named(txn, sent.expression, [sent.item_type], sent.reading)
    fitting = namesakes
    if sent.item_type == "vocabulary":
        fitting = identity.not_ruled_out(txn, namesakes, sent.reading)
        if sent.homograph:
            fitting = [item for item in fitting if reading_alternatives(item.reading)]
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


def _patch(txn: Txn, sent: UpsertItem, stored: Item) -> Patch:
    """What the call changes. What it only repeats is noted for undo."""
    cleared = sent.clear or []
    wanted = _fields_wanted(sent) | _identity_wanted(txn, sent, stored)
    patch = {field: value for field, value in wanted.items() if value != stored.value_of(field)}
    removed_tags = stored.tags if "tags" in cleared else []
    patch |= tags_patch(stored.tags, sent.tags or (), removed_tags)
    if "source" in cleared and stored.sources not in ([], [sent.source]):
        patch |= {"sources": None, "source": sent.source}
    if sent.focus is not None and sent.focus != has_focus(txn, stored):
        patch |= focus_patch(txn, is_on=sent.focus)
    status = sent.status or stored.state.status
    # A word that the tutor saves has come up, so it stops waiting.
    if not sent.status and status == "backlog":
        status = "learning"
    if status != stored.state.status or (sent.status and patch):
        patch |= status_patch(txn, status)
    repeated_status = None if patch else sent.status
    edits.restate(txn, "items", stored.seq, restated(stored, wanted, repeated_status, sent.tags or ()))
    return patch


def _fields_wanted(sent: UpsertItem) -> Patch:
    wanted: Patch = {}
    for cleared in sent.clear or ():
        if cleared == "jlpt_level":
            wanted[cleared] = "unknown"
        elif cleared != "tags":
            wanted[cleared] = None
    for field in _PLAIN_FIELDS:
        if getattr(sent, field):
            wanted[field] = getattr(sent, field)
    if sent.jlpt_level not in (None, "unknown"):
        wanted["jlpt_level"] = sent.jlpt_level
    return wanted


def _identity_wanted(txn: Txn, sent: UpsertItem, stored: Item) -> Patch:
    """The spelling, type and reading that the call asks for."""
    wanted: Patch = {}
    corrects = _corrects(txn, sent, stored)
    if corrects:
        wanted |= {"expression": sent.expression, "item_type": sent.item_type}
    is_free = stored.reading in (None, sent.reading) or "reading" in (sent.clear or ())
    if sent.reading and (corrects or is_free or identity.conflicts(txn, stored, sent.reading)):
        wanted["reading"] = sent.reading
    return wanted


def _corrects(txn: Txn, sent: UpsertItem, stored: Item) -> bool:
    """Only `item_id` renames, and never with a merged item's id or with a further spelling."""
    if not sent.item_id:
        return False
    aliases: set[str] = set()
    for member in items.members(txn, stored.seq):
        if member.seq != stored.seq and member.id == sent.item_id.lower():
            return False
        aliases.update(keys.name_key(member.item_type, name) for name in member.names)
    aliases.discard(keys.name_key(stored.item_type, stored.expression))
    return keys.name_key(sent.item_type, sent.expression) not in aliases


def _add_example(txn: Txn, seq: int, sent: UpsertItem) -> Example | None:
    if not sent.example:
        return None
    return add_example(txn, seq, sent.example, sent.example_translation, sent.example_source or "llm_generated")


def _mastery_sent(sent: UpsertItem) -> dict[Skill, float]:
    values: dict[Skill, float] = {}
    for skill in SKILLS:
        value = getattr(sent, f"{skill}_mastery")
        if value is not None:
            values[skill] = value
    return values


def _has_filled_in_zeros(txn: Txn, sent: UpsertItem, stored: Item) -> bool:
    """Whether the zeros among five masteries stand for values that were left out, as some proxies send them.

    `item_id` makes them deliberate, unless the call has other blanks, or needs the id to correct the word.
    """
    values = _mastery_sent(sent).values()
    if len(values) < len(SKILLS) or all(values):
        return False
    if not sent.item_id or sent.blanks or sent.homograph is False:
        return True
    return any(value != stored.value_of(field) for field, value in _identity_wanted(txn, sent, stored).items())


def _about_zeros(txn: Txn, sent: UpsertItem, stored: Item) -> list[str]:
    """Warnings for those that would have changed something. None says how to force it, which a model would then do."""
    warnings = []
    if any(views.skill_mastery(stored, skill) for skill, value in _mastery_sent(sent).items() if not value):
        warnings.append(_ZEROS_IGNORED)
    if sent.focus is False and has_focus(txn, stored):
        warnings.append(_FOCUS_KEPT)
    return warnings


def _without_zeros(sent: UpsertItem) -> UpsertItem:
    zeros = [f"{skill}_mastery" for skill, value in _mastery_sent(sent).items() if not value]
    return sent.model_copy(update={**dict.fromkeys(zeros), "focus": sent.focus or None})


def _mastery_to_set(sent: UpsertItem, stored: Item) -> dict[Skill, float]:
    changed: dict[Skill, float] = {}
    earned = []
    for skill, value in _mastery_sent(sent).items():
        if value != views.skill_mastery(stored, skill):
            changed[skill] = value
            if stored.state.skill_score[skill] is not None:
                earned.append(f"{skill}_mastery")
    if earned and not sent.item_id:
        raise UserError(
            f"{', '.join(earned)} would override what reviews of {stored.expression} have earned. "
            f'Leave it out, or add item_id="{stored.id}" to override on purpose.'
        )
    return changed


def _set_mastery(txn: Txn, seq: int, mastery: Mapping[Skill, float], at: int | None) -> None:
    for skill, value in mastery.items():
        txn.append("mastery_settings", {"item": seq, "skill": skill, "value": value}, at=at or txn.now)


def _previous(before: Item, after: Item, patch: Patch, mastery: Mapping[Skill, float]) -> dict[str, object]:
    """The values that the call overwrote. Filling a gap overwrites nothing."""
    previous = _overwritten(before, after, (*IDENTITY_FIELDS, "jlpt_level"))
    if before.state.status != after.state.status:
        previous["status"] = before.state.status
    previous |= _overwritten(before, after, _PLAIN_FIELDS)
    if "-tags" in patch:
        previous["tags"] = before.tags
    for skill in mastery:
        if before.state.mastery[skill]:
            previous[f"{skill}_mastery"] = views.skill_mastery(before, skill)
    return previous


def _overwritten(before: Item, after: Item, fields: tuple[str, ...]) -> dict[str, object]:
    return {
        field: before.value_of(field)
        for field in fields
        if before.has(field) and before.value_of(field) != after.value_of(field)
    }
