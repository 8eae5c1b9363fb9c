"""The learner's settings and lasting facts: `update_profile`."""

from japanese_learning_mcp import clock
from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.models.arguments import ItemFilters, UpdateProfile
from japanese_learning_mcp.models.terms import DEFAULT_SKILLS
from japanese_learning_mcp.models.tutor_results import ProfileResult
from japanese_learning_mcp.store import edits
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.filters import unknown_name_warning
from japanese_learning_mcp.store.rows import Profile
from japanese_learning_mcp.store.tables import PROFILE_DEFAULTS
from japanese_learning_mcp.store.txn import PROFILE_SEQ, Txn

from . import views
from .state import derived

MOST_NOTES = 50
MOST_EXTERNAL_SOURCES = 50
_SETTINGS = set(edits.PATCHED_COLUMNS["profile"]) - {"notes"}
_MOVE_THE_QUEUE = ("scheduler", "desired_retention", "external_sources")
_DEFAULTS = {**PROFILE_DEFAULTS, "skills": list(DEFAULT_SKILLS), "external_sources": []}


def update_profile(txn: Txn, sent: UpdateProfile) -> ProfileResult:
    """Change settings and notes. Every due date is recomputed if a setting that it depends on has changed."""
    before = txn.profile
    warnings: list[str | None] = []
    # A caller that fills in one number that was left out fills in the other too.
    if sent.new_per_day == 0 and sent.blanks.get("desired_retention") == 0 and before.new_per_day:
        sent = sent.model_copy(update={"new_per_day": None})
        warnings.append(
            "new_per_day=0 was ignored, because desired_retention=0 shows that zeros were filled in. "
            f"To stop new items, send it with desired_retention={before.desired_retention}."
        )
    wanted = _settings_wanted(sent)
    old_values = _stored_settings(before)
    patch: Patch = {}
    previous: dict[str, object] = {}
    for name, value in wanted.items():
        old_value = old_values[name]
        if value != old_value:
            patch[name] = value
            if old_value not in (None, []):
                previous[name] = old_value
    patch |= _notes_patch(before.notes, sent)
    if "-notes" in patch:
        previous["notes"] = before.notes
    _restate(txn, wanted)
    if patch:
        with derived.rescheduling(txn):
            edits.apply(txn, "profile", {PROFILE_SEQ: patch})
    if patch.get("exam_date") and patch["exam_date"] < txn.today:
        warnings.append("That exam date has passed; check the year.")
    for source in sent.external_sources or ():
        warnings.append(unknown_name_warning(txn, ItemFilters.parse({"source": source})))
    return {
        "action": "updated" if patch else "unchanged",
        "profile": views.profile(txn),
        "previous": previous or None,
        "due_count": None if patch.keys().isdisjoint(_MOVE_THE_QUEUE) else _due_count(txn),
        "warning": views.joined(warnings),
    }


def _due_count(txn: Txn) -> int:
    sql = "SELECT count(*) FROM item_state WHERE status = 'learning' AND is_left_out = 0 AND due_at <= ?"
    return txn.count(sql, (txn.now,))


def _stored_settings(profile: Profile) -> Patch:
    return {name: getattr(profile, name) for name in _SETTINGS} | {"skills": list(profile.skills)}


def _settings_wanted(sent: UpdateProfile) -> Patch:
    cleared: Patch = {name: _DEFAULTS.get(name) for name in sent.clear or () if name != "notes"}
    settings = sent.model_dump(include=_SETTINGS, exclude_none=True)
    if sent.target_level == "unknown":
        del settings["target_level"]
    if sent.skills:
        settings["skills"] = list(dict.fromkeys(sent.skills))
    if sent.external_sources:
        settings["external_sources"] = list({fold(deck): deck for deck in sent.external_sources}.values())
        if len(settings["external_sources"]) > MOST_EXTERNAL_SOURCES:
            raise UserError(
                f"external_sources holds at most {MOST_EXTERNAL_SOURCES}. A deck's name covers its subdecks."
            )
    if sent.timezone:
        settings["timezone"] = clock.checked_zone_name(sent.timezone)
    if sent.exam_date:
        settings["exam_date"] = clock.parse_day(sent.exam_date)
        if not settings["exam_date"]:
            raise UserError(f"exam_date {quote(sent.exam_date)} is not a date. Send YYYY-MM-DD.")
    return cleared | settings


def _restate(txn: Txn, wanted: Patch) -> None:
    stored = edits.stored_values(txn, "profile", [PROFILE_SEQ], wanted)[PROFILE_SEQ]
    same = {name: value for name, value in wanted.items() if edits.as_stored(value) == stored[name]}
    if same:
        edits.restate(txn, "profile", PROFILE_SEQ, same)


def _notes_patch(notes: list[str], sent: UpdateProfile) -> Patch:
    removed = notes if "notes" in (sent.clear or ()) else []
    if sent.remove_note and not removed:
        removed = [_note_named(notes, sent.remove_note)]
    added = [sent.add_note] if sent.add_note else []
    patch = edits.list_patch("notes", notes, added, removed)
    if "+notes" in patch and len(notes) - len(removed) >= MOST_NOTES:
        raise UserError(f"The profile holds at most {MOST_NOTES} notes. Send remove_note to make room.")
    return patch


def _note_named(notes: list[str], text: str) -> str:
    part = fold(text)
    picked = [note for note in notes if fold(note) == part]
    if not picked:
        picked = [note for note in notes if part in fold(note)]
    if len(picked) != 1:
        listed = ", ".join(map(quote, picked or notes)) or "none"
        raise UserError(f"remove_note must pick exactly one note, and picks {len(picked)}. The notes: {listed}.")
    return picked[0]
