"""The learner's settings and lasting facts: `update_profile`."""

from japanese_learning_mcp import clock
from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.models.arguments import UpdateProfile
from japanese_learning_mcp.models.tutor_results import ProfileResult
from japanese_learning_mcp.store import edits
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.txn import PROFILE_DEFAULTS, Txn, json_list

from . import views
from .state import derived

MOST_NOTES = 50
_SETTINGS = {"language", "target_level", "exam_date", "timezone", "scheduler", "desired_retention", "new_per_day"}


def update_profile(txn: Txn, sent: UpdateProfile) -> ProfileResult:
    before = txn.profile
    wanted = {name: PROFILE_DEFAULTS.get(name) for name in sent.clear or () if name != "notes"} | _settings(sent)
    settings = {name: value for name, value in wanted.items() if value != before[name]}
    notes = _notes_patch(before["notes"], sent)
    stored = txn.row("profile", 1)
    if same := {name: value for name, value in wanted.items() if value == stored[name]}:
        edits.restate(txn, "profile", 1, same)
    if settings or notes:
        with derived.rescheduling(txn):
            edits.apply(txn, "profile", 1, settings | notes)
    previous: dict[str, object] = {name: before[name] for name in settings if before[name] is not None}
    if "-notes" in notes:
        previous["notes"] = json_list(before["notes"])
    is_past = (settings.get("exam_date") or txn.today) < txn.today
    return {
        "action": "updated" if settings or notes else "unchanged",
        "profile": views.profile(txn),
        "previous": previous or None,
        "warning": "That exam date has passed; check the year." if is_past else None,
    }


def _settings(sent: UpdateProfile) -> Patch:
    settings = sent.model_dump(include=_SETTINGS, exclude_none=True)
    if sent.target_level == "unknown":
        del settings["target_level"]
    if sent.timezone:
        settings["timezone"] = clock.checked_zone_name(sent.timezone)
    if sent.exam_date:
        settings["exam_date"] = clock.parse_day(sent.exam_date)
        if not settings["exam_date"]:
            raise UserError(f"exam_date {quote(sent.exam_date)} is not a date. Send YYYY-MM-DD.")
    return settings


def _notes_patch(stored: str | None, sent: UpdateProfile) -> Patch:
    notes = json_list(stored)
    removed = notes if "notes" in (sent.clear or ()) else []
    if sent.remove_note and not removed:
        part = fold(sent.remove_note)
        removed = [note for note in notes if fold(note) == part] or [note for note in notes if part in fold(note)]
        if len(removed) != 1:
            listed = ", ".join(map(quote, removed or notes)) or "none"
            raise UserError(f"remove_note must pick exactly one note, and picks {len(removed)}. The notes: {listed}.")
    patch = edits.list_patch("notes", stored, [sent.add_note] if sent.add_note else [], removed)
    if "+notes" in patch and len(notes) - len(removed) >= MOST_NOTES:
        raise UserError(f"The profile holds at most {MOST_NOTES} notes. Send remove_note to make room.")
    return patch
