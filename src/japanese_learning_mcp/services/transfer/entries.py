"""Saving what was read from a file. An import fills gaps and adds; it never overwrites."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from japanese_learning_mcp import clock
from japanese_learning_mcp.importers.parsed import AnkiReview, Entry, Parsed
from japanese_learning_mcp.japanese.normalize import fold, normalize_expression, share_a_reading, starts_with_tilde
from japanese_learning_mcp.models.command_results import Skipped
from japanese_learning_mcp.models.terms import MEANING_FIELDS, WORD_LIMIT
from japanese_learning_mcp.services.insight import workload
from japanese_learning_mcp.services.lookup import identity
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.services.study.queue import Queue
from japanese_learning_mcp.store import edits, items, keys
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.examples import same_example, store_example
from japanese_learning_mcp.store.item_edits import create_item, edit_item, tags_patch
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json, json_list, new_id

SWITCH_COMMAND = "japanese-learning-mcp profile --scheduler fsrs"
_AFFIX_LABEL = "（接尾）"
# Past the page cache SQLite starts writing to the file, and from then on readers have to wait.
_CACHE_KIB = 512_000


class Overrides(NamedTuple):
    status: str | None = None
    item_type: str | None = None
    jlpt_level: str | None = None
    tags: tuple[str, ...] = ()


def save_entries(txn: Txn, parsed: Parsed, entries: Iterable[Entry], overrides: Overrides) -> dict[str, Any]:
    """Save `entries`, which are those of `parsed` seen through a progress bar, and report."""
    txn.conn.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    importer = _Importer(txn, overrides)
    unsaved: list[Skipped] = []
    for entry in entries:
        try:
            importer.save(entry)
        except _Ambiguous as reason:
            unsaved.append({"file": entry.file, "row": entry.row, "reason": str(reason), "text": entry.expression})
    undatable = importer.counts["undatable"]
    warnings = [*parsed.warnings, *importer.labelled]
    warnings += [f"{undatable:,} reviews were left out: they are dated in the future or before 1971."] * bool(undatable)
    heavy = workload.heavy_load(txn)
    mapping: dict[str, dict[str, None]] = {}
    for columns in parsed.mappings.values():
        for name, column in columns.items():
            mapping.setdefault(name, {})[column] = None
    return {
        "rows": len(parsed.entries) + len(parsed.skipped),
        **{name: importer.counts[name] for name in ("created", "updated", "unchanged", "reviews")},
        "due_count": Queue(txn, txn.now).due_count(),
        "conflicts": importer.conflicts,
        "skipped": [*parsed.skipped, *unsaved],
        "mapping": {name: ", ".join(columns) for name, columns in mapping.items()},
        "mapping_by_table": parsed.mappings,
        "warnings": warnings,
        "advice": f"{heavy} To switch, run: {SWITCH_COMMAND}" if heavy else None,
        "change_id": txn.change_id,
    }


@dataclass
class _Importer:
    txn: Txn
    overrides: Overrides
    counts: Counter[str] = field(default_factory=Counter)
    conflicts: list[dict[str, Any]] = field(default_factory=list)
    labelled: list[str] = field(default_factory=list)

    def save(self, entry: Entry) -> None:
        txn = self.txn
        entry.item_type = self.overrides.item_type or entry.item_type
        entry.jlpt_level = self.overrides.jlpt_level or entry.jlpt_level
        entry.tags += self.overrides.tags
        stored = self._owner_of_history(entry) or self._same_item(entry)
        patch = self._gaps(entry, stored) if stored else {}
        seq = stored["seq"] if stored else self._create(entry)
        edit_item(txn, seq, patch)
        if stored and not patch and stored["source"] != entry.source:
            edits.restate(txn, "items", seq, {})
        example = self._add_example(seq, entry, is_new=not stored)
        reviews = self._add_reviews(seq, entry.reviews, is_new=not stored)
        if patch or reviews or not stored:
            derived.refresh(txn, seq)
        self.counts["created" if not stored else "updated" if patch or example or reviews else "unchanged"] += 1
        self.counts["reviews"] += reviews

    def _owner_of_history(self, entry: Entry) -> Item | None:
        """A note imported before is known by its reviews, even if the learner has corrected the item since."""
        sql = "SELECT item FROM reviews WHERE anki_id = ? AND anki_card = ? AND withdrawn_by IS NULL"
        known = self.txn.first(sql, entry.reviews[0][:2]) if entry.reviews else None
        owner = items.load(self.txn, known["item"]) if known else None
        if owner is None:
            return None
        # Generated decks can repeat ids, so the item must also have been saved under this spelling once.
        sql = f"SELECT json_extract(patch, '$.expression') FROM edits WHERE target = 'items' AND target_seq {IN_LIST}"
        once = self.txn.column(sql, (as_json(items.family(self.txn, owner["seq"])),))
        return owner if entry.expression in once else None

    def _same_item(self, entry: Entry) -> Item | None:
        is_word, is_affix = entry.item_type == "vocabulary", starts_with_tilde(entry.expression)
        if is_word and is_affix and (labelled := self._named(entry, _with_label(entry.expression))):
            return labelled
        stored = self._named(entry, entry.expression)
        if stored and is_word and is_affix != starts_with_tilde(stored["expression"]):
            if normalize_expression(stored["expression"]) != normalize_expression(entry.expression):
                return stored
            self._tell_affix_apart(entry, stored)
            return None
        return stored or next(filter(None, (self._named(entry, spelling) for spelling in entry.spellings)), None)

    def _named(self, entry: Entry, expression: str) -> Item | None:
        reading = entry.fields.get("reading")
        found = identity.named(self.txn, expression, [entry.item_type], reading)
        if entry.item_type == "vocabulary":
            found = [item for item in found if not identity.conflicts(self.txn, item, reading)]
        if len(found) > 1:
            meanings = {fold(text) for name, text in entry.fields.items() if name.startswith("meaning")}
            found = [
                item for item in found if any(fold(item[name] or "") in meanings for name in MEANING_FIELDS)
            ] or found
        if len(found) > 1 and not reading:
            raise _Ambiguous(f"it has no reading, and fits {identity.describe(self.txn, found)}")
        return found[0] if found else None

    def _tell_affix_apart(self, entry: Entry, stored: Item) -> None:
        """～本 and 本 have one identity, so the affix gets a label, whichever of them came first."""
        affix = entry.expression if starts_with_tilde(entry.expression) else stored["expression"]
        labelled = _with_label(affix)
        while self._named(entry, labelled):
            labelled += "*"
        self.labelled.append(f"{affix} is saved as {labelled}, to tell it from the plain word.")
        if affix == entry.expression:
            entry.expression = labelled
        else:
            edit_item(self.txn, stored["seq"], {"expression": labelled})
            derived.refresh(self.txn, stored["seq"])

    def _create(self, entry: Entry) -> int:
        patch: Patch = {"item_type": entry.item_type, "expression": entry.expression, **entry.fields}
        patch |= {"jlpt_level": entry.jlpt_level, "source": entry.source} | tags_patch(None, entry.tags)
        status = self.overrides.status or entry.status or ("learning" if entry.reviews else "backlog")
        return create_item(self.txn, patch | self._new_spellings(entry, entry.spellings, None), status)

    def _gaps(self, entry: Entry, stored: Item) -> Patch:
        patch: Patch = {"source": entry.source} if entry.source and not stored["source"] else {}
        level = {"jlpt_level": entry.jlpt_level} if entry.jlpt_level else {}
        for name, offered in {**entry.fields, **level}.items():
            kept = None if (name, stored[name]) == ("jlpt_level", "unknown") else stored[name]
            if not kept:
                patch[name] = offered
            elif fold(kept) != fold(offered) and not (name == "reading" and share_a_reading(kept, offered)):
                where = {"file": entry.file, "row": entry.row, "expression": stored["expression"], "field": name}
                reason = f"the stored {name} differs, and stays"
                self.conflicts.append({**where, "reason": reason, "stored": kept, "incoming": offered})
        spellings = self._new_spellings(entry, [entry.expression, *entry.spellings] if entry.spellings else [], stored)
        # Anki's tags hold no spaces, so one that went there comes back with underscores.
        exported = {tag.replace(" ", "_") for tag in json_list(stored["tags"])}
        return patch | tags_patch(stored["tags"], [tag for tag in entry.tags if tag not in exported]) | spellings

    def _new_spellings(self, entry: Entry, spellings: list[str], stored: Item | None) -> Patch:
        known = keys.names_of(stored) if stored else [entry.expression]
        taken = {normalize_expression(name.removesuffix(_AFFIX_LABEL)) for name in known}
        fresh = [spelling for spelling in spellings if normalize_expression(spelling) not in {"", *taken}]
        return edits.list_patch("spellings", stored["spellings"] if stored else None, fresh)

    def _add_example(self, seq: int, entry: Entry, *, is_new: bool) -> bool:
        if not entry.example:
            return False
        same = None if is_new else same_example(self.txn, seq, entry.example)
        if same and (same["translation"] or not entry.example_translation):
            return False
        source = same["source"] if same else entry.example_source
        store_example(self.txn, seq, entry.example, entry.example_translation, source)
        return True

    def _add_reviews(self, seq: int, reviews: list[AnkiReview], *, is_new: bool) -> int:
        txn = self.txn
        if reviews and not is_new:
            sql = f"SELECT anki_id FROM reviews WHERE item {IN_LIST} AND withdrawn_by IS NULL"
            seen = set(txn.column(sql, (as_json(items.family(txn, seq)),)))
            reviews = [review for review in reviews if review.anki_id not in seen]
        datable = [r for r in reviews if 366 * clock.DAY < r.anki_id // 1000 <= txn.now + clock.ALLOWED_LEAD]
        self.counts["undatable"] += len(reviews) - len(datable)
        if datable:
            change, zone = txn.change(), txn.zone
            txn.conn.executemany(
                """INSERT INTO reviews (anki_id, anki_card, review_type, score, anki_interval_seconds, response_time_ms,
                                        id, item, at, study_day, change) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                [
                    (*r, new_id(), seq, r.anki_id // 1000, clock.study_day(r.anki_id // 1000, zone), change)
                    for r in datable
                ],
            )
        return len(datable)


class _Ambiguous(Exception):
    """Why a row cannot be given to one item."""


def _with_label(affix: str) -> str:
    return affix[: WORD_LIMIT - len(_AFFIX_LABEL)] + _AFFIX_LABEL
