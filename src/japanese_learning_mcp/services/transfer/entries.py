"""Saving what was read from a file. An import fills gaps and adds; it overwrites nothing of the learner's."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from japanese_learning_mcp.importers.parsed import Entry, Parsed
from japanese_learning_mcp.invocation import command_line
from japanese_learning_mcp.japanese.normalize import fold, share_a_reading
from japanese_learning_mcp.models.command_results import Conflict, ImportReport, Skipped
from japanese_learning_mcp.services.insight import workload
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.services.study.queue import queue_at
from japanese_learning_mcp.store import edits
from japanese_learning_mcp.store.edits import Patch
from japanese_learning_mcp.store.item_edits import status_patch
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import Txn

from . import mending, new_items, preview, staging
from .anki_history import HistorySaver
from .entry_identity import Ambiguous
from .listed_identity import finder_for
from .new_items import Overrides
from .staging import Row, Staged
from .visits import Visit, Visits


def switch_command() -> str:
    """The line that changes the scheduler to FSRS."""
    return command_line("profile", "--scheduler", "fsrs")


def _nothing() -> None:
    pass


def save_entries(
    txn: Txn, parsed: Parsed, overrides: Overrides, staged: Staged | None = None, tick: Callable[[], object] = _nothing
) -> ImportReport:
    """Save the entries, and report. `tick` is called for each that was not staged."""
    importer = (_ListImporter if parsed.is_built_in else _Importer)(txn, parsed, overrides)
    if staged:
        rows = importer.take_in(parsed, staged)
    else:
        overrides.apply_to(parsed)
        rows = [Row(entry) for entry in parsed.entries]
    for row in rows:
        importer.save(row)
        tick()
    importer.visits.finish()
    warnings = [*parsed.warnings, *importer.finder.report()]
    if mended := mending.summary(importer.visits.mended):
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
        "mended": importer.visits.mended,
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
    def __init__(self, txn: Txn, parsed: Parsed, overrides: Overrides) -> None:
        self.txn = txn
        self.overrides = overrides
        self.finder = finder_for(txn, parsed)
        self.history = HistorySaver(txn)
        self.visits = Visits(txn)
        self.actions: Counter[str] = Counter()
        self.conflicts: list[Conflict] = []
        self.skipped: list[Skipped] = []

    def take_in(self, parsed: Parsed, staged: Staged) -> list[Row]:
        """Return the rows that are still to be saved."""
        created, rest = staging.take_in(self.txn, parsed, staged)
        self.actions["created"] += len(created)
        for entry in created:
            self.history.count_staged(entry, staged.blueprint.now)
        return rest

    def save(self, row: Row) -> None:
        entry = row.entry
        try:
            stored = self.finder.item_of(entry)
        except Ambiguous as reason:
            self.skipped.append({"file": entry.file, "row": entry.row, "reason": str(reason), "text": entry.expression})
            return
        if stored is None:
            derived.refresh(self.txn, [new_items.create(self.history, entry, self.overrides.status, row.place)])
            self.actions["created"] += 1
        else:
            self._update(entry, stored, self.visits.to(stored))

    def _update(self, entry: Entry, stored: Item, visit: Visit) -> None:
        patch = self._gaps(entry, stored)
        visit.edit(patch)
        added_tags = visit.add_tags(entry.tags)
        if not (patch or added_tags) and stored.source != entry.source:
            # This file needs the item too, so undoing the one that first brought it must leave it.
            visit.restate()
        added_example = self._add_example(entry, visit)
        written = self.history.save_unseen(visit.history, entry)
        visit.written += written
        if written and not self.overrides.status:
            visit.edit(mending.status_patch_for(self.txn, stored, entry, visit.written))
        self.actions["updated" if patch or added_tags or added_example or written else "unchanged"] += 1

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
        if entry.spellings:
            patch |= new_items.spellings_patch(stored.names, [entry.expression, *entry.spellings])
        return patch

    def _add_example(self, entry: Entry, visit: Visit) -> bool:
        return visit.add_example(entry)


class _ListImporter(_Importer):
    """A built-in list is not the learner's own data, so where the two differ there is nothing to report."""

    def _gaps(self, entry: Entry, stored: Item) -> Patch:
        patch = super()._gaps(entry, stored)
        self.conflicts.clear()
        if "source" not in patch:
            # The item keeps its source, and a filter by the list's name finds it too.
            patch |= edits.list_patch("sources", stored.sources, [entry.source])
        if self.overrides.status == "mastered" and mending.waits(stored):
            patch |= status_patch(self.txn, "mastered")
        return patch

    def _add_example(self, entry: Entry, visit: Visit) -> bool:
        """The newest example is shown first, and that should stay the learner's."""
        return not visit.examples and visit.add_example(entry)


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
