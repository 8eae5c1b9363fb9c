"""Saving what was read from a file. An import fills gaps and adds; it overwrites nothing of the learner's."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from japanese_learning_mcp.importers.parsed import Entry, Parsed
from japanese_learning_mcp.invocation import command_line
from japanese_learning_mcp.japanese.normalize import fold, normalize_expression, share_a_reading
from japanese_learning_mcp.models.command_results import Conflict, ImportReport, Mended, Skipped
from japanese_learning_mcp.services.insight import workload
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.services.study.queue import queue_at
from japanese_learning_mcp.store import edits
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.examples import examples_of, same_example, store_example
from japanese_learning_mcp.store.item_edits import create_item, edit_item, status_patch, tags_patch
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import Txn

from . import mending, preview
from .anki_history import HistorySaver
from .entry_identity import AFFIX_LABEL, Ambiguous, ItemFinder
from .listed_identity import ListedItemFinder

# Past the page cache SQLite starts writing to the file, and from then on readers have to wait.
_CACHE_KIB = 512_000


class Overrides(NamedTuple):
    """What the import's own options set on every entry."""

    status: str | None = None
    item_type: str | None = None
    jlpt_level: str | None = None
    tags: tuple[str, ...] = ()


def switch_command() -> str:
    """The line that changes the scheduler to FSRS."""
    return command_line("profile", "--scheduler", "fsrs")


def save_entries(txn: Txn, parsed: Parsed, entries: Iterable[Entry], overrides: Overrides) -> ImportReport:
    """Save `entries`, which are those of `parsed` seen through a progress bar, and report."""
    txn.conn.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    importer = _ListImporter(txn, overrides) if parsed.is_built_in else _Importer(txn, overrides)
    for entry in entries:
        importer.save(entry)
    warnings = [*parsed.warnings, *importer.finder.report()]
    if mended := mending.summary(importer.mended):
        warnings.insert(0, mended)
    if count := importer.history.undatable_reviews:
        warnings.append(f"{count:,} reviews were left out: they are dated in the future or before 1971.")
    heavy = workload.heavy_load(txn)
    report: ImportReport = {
        "rows": len(parsed.entries) + len(parsed.skipped),
        "created": importer.actions["created"],
        "updated": importer.actions["updated"],
        "unchanged": importer.actions["unchanged"],
        "reviews": importer.history.counts["reviews"],
        "mended": importer.mended,
        "due_count": queue_at(txn, txn.now).due_count(),
        "conflicts": importer.conflicts,
        "skipped": [*parsed.skipped, *importer.skipped],
        "mapping": _joined_mapping(parsed.mappings.values()),
        "mapping_by_table": parsed.mappings,
        "warnings": warnings,
        "advice": f"{heavy} To switch, run: {switch_command()}" if heavy else None,
        "change_id": txn.change_id,
    }
    if parsed.encodings:
        report["encoding"] = _each_once(parsed.encodings)
    preview.add_to(report, parsed)
    return report


def _joined_mapping(mappings: Iterable[Mapping[str, str]]) -> dict[str, str]:
    columns_by_field: dict[str, list[str]] = {}
    for mapping in mappings:
        for field, column in mapping.items():
            columns_by_field.setdefault(field, []).append(column)
    return {field: _each_once(columns) for field, columns in columns_by_field.items()}


def _each_once(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))


class _Importer:
    def __init__(self, txn: Txn, overrides: Overrides) -> None:
        self.txn = txn
        self.overrides = overrides
        self.finder = ItemFinder(txn)
        self.actions: Counter[str] = Counter()
        self.history = HistorySaver(txn)
        self.mended: Mended = {"previews": 0, "scores": 0, "dates": 0, "resets": 0}
        self.conflicts: list[Conflict] = []
        self.skipped: list[Skipped] = []

    def save(self, entry: Entry) -> None:
        if self.overrides.item_type:
            entry.item_type = self.overrides.item_type
            entry.is_type_guessed = False
        entry.jlpt_level = self.overrides.jlpt_level or entry.jlpt_level
        entry.tags += self.overrides.tags
        try:
            stored = self.finder.item_of(entry)
        except Ambiguous as reason:
            self.skipped.append({"file": entry.file, "row": entry.row, "reason": str(reason), "text": entry.expression})
            return
        if stored is None:
            self._create(entry)
        else:
            self._update(entry, stored)

    def _create(self, entry: Entry) -> None:
        patch: Patch = {"item_type": entry.item_type, "expression": entry.expression, **entry.fields}
        patch |= {"jlpt_level": entry.jlpt_level, "source": entry.source}
        patch |= tags_patch([], entry.tags)
        patch |= _spellings_patch([entry.expression], entry.spellings)
        usual_status = "learning" if entry.is_begun else "backlog"
        seq = create_item(self.txn, patch, self.overrides.status or entry.status or usual_status)
        if entry.example:
            store_example(self.txn, seq, entry.example, entry.example_translation, entry.example_source)
        self.history.save_new(seq, entry)
        derived.refresh(self.txn, seq)
        self.actions["created"] += 1

    def _update(self, entry: Entry, stored: Item) -> None:
        patch = self._gaps(entry, stored)
        edit_item(self.txn, stored.seq, patch)
        if not patch and stored.source != entry.source:
            # This file needs the item too, so undoing the one that first brought it must leave it.
            edits.restate(self.txn, "items", stored.seq, {})
        added_example = self._add_example(stored.seq, entry)
        written = self._update_history(entry, stored)
        if patch or written:
            derived.refresh(self.txn, stored.seq)
        if written:
            mending.count(self.txn, self.mended, stored, written)
        self.actions["updated" if patch or added_example or written else "unchanged"] += 1

    def _gaps(self, entry: Entry, stored: Item) -> Patch:
        """The patch for what the item lacks. A value that differs is reported instead."""
        patch: Patch = {}
        if entry.source and not stored.source:
            patch["source"] = entry.source
        offered = dict(entry.fields)
        if entry.jlpt_level:
            offered["jlpt_level"] = entry.jlpt_level
        for field, value in offered.items():
            if not stored.has(field):
                patch[field] = value
            elif not _agree(field, stored.value_of(field), value):
                self.conflicts.append(_conflict(entry, stored, field, value))
        # Anki's tags hold no spaces, so one that went there comes back with underscores.
        exported = {tag.replace(" ", "_") for tag in stored.tags}
        if unseen_tags := [tag for tag in entry.tags if tag not in exported]:
            patch |= tags_patch(stored.tags, unseen_tags)
        if entry.spellings:
            patch |= _spellings_patch(stored.names, [entry.expression, *entry.spellings])
        return patch

    def _add_example(self, seq: int, entry: Entry) -> bool:
        """Add the sentence, or a translation that it lacks."""
        if not entry.example:
            return False
        same = same_example(self.txn, seq, entry.example)
        if same and (same.translation or not entry.example_translation):
            return False
        source = same.source if same else entry.example_source
        store_example(self.txn, seq, entry.example, entry.example_translation, source)
        return True

    def _update_history(self, entry: Entry, stored: Item) -> Counter[str]:
        """Return what was written."""
        written = self.history.save_unseen(stored.seq, entry)
        if written and not self.overrides.status:
            patch = mending.status_patch_for(self.txn, stored, entry, lost_previews=written["previews"] > 0)
            edit_item(self.txn, stored.seq, patch)
        return written


class _ListImporter(_Importer):
    """A built-in list is not the learner's own data, so where the two differ there is nothing to report."""

    def __init__(self, txn: Txn, overrides: Overrides) -> None:
        super().__init__(txn, overrides)
        self.finder = ListedItemFinder(txn)

    def _gaps(self, entry: Entry, stored: Item) -> Patch:
        patch = super()._gaps(entry, stored)
        self.conflicts.clear()
        if "source" not in patch:
            # The item keeps its source, and a filter by the list's name finds it too.
            patch |= edits.list_patch("sources", stored.sources, [entry.source])
        if self.overrides.status == "mastered" and stored.state.status == "backlog":
            patch |= status_patch(self.txn, "mastered")
        return patch

    def _add_example(self, seq: int, entry: Entry) -> bool:
        """The newest example is shown first, and that should stay the learner's."""
        if not entry.example or examples_of(self.txn, seq):
            return False
        return super()._add_example(seq, entry)


def _agree(field: str, stored: str, offered: str) -> bool:
    if stored == offered:
        return True
    return fold(stored) == fold(offered) or (field == "reading" and share_a_reading(stored, offered))


def _conflict(entry: Entry, stored: Item, field: str, offered: str) -> Conflict:
    return {
        "file": entry.file,
        "row": entry.row,
        "expression": stored.expression,
        "field": field,
        "reason": f"the stored {field} differs, and stays",
        "stored": stored.value_of(field),
        "incoming": offered,
    }


def _spellings_patch(names: Sequence[str], offered: Sequence[str]) -> Patch:
    """The patch that adds those spellings to an item that it does not go by yet. `names` begins with its own."""
    if not offered:
        return {}
    taken = {normalize_expression(name.removesuffix(AFFIX_LABEL)) for name in names} | {""}
    fresh = [spelling for spelling in offered if normalize_expression(spelling) not in taken]
    return edits.list_patch("spellings", names[1:], fresh)
