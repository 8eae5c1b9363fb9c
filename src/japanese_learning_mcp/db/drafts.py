"""The hidden, unfinished copies that a killed backup, export, import or restore leaves. They hold the learner's text."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from japanese_learning_mcp.files import PARTIAL_SUFFIX, draft_beside

from .connection import explaining_faults

_NOTE = ".writing-to"


@contextmanager
def noting(database: Path, target: Path) -> Iterator[None]:
    """Keep a note beside the database while `target` is written, by which its draft can be found after a kill."""
    with ExitStack() as stack:
        # A memory in a read-only folder must still be backed up.
        with suppress(OSError):
            note = stack.enter_context(draft_beside(database.with_name(database.name + _NOTE)))
            note.write_bytes(os.fsencode(target.resolve()))
        yield


@contextmanager
def scratch_file(database: Path) -> Iterator[Path]:
    """An empty draft to work in. One that a virus scanner holds at the end is left, like one after a kill."""
    stack = ExitStack()
    with explaining_faults(database):
        path = stack.enter_context(draft_beside(database))
    try:
        yield path
    finally:
        with suppress(OSError):
            stack.close()


def delete_abandoned(database: Path, backup_folder: Path, older_than: float | None = None) -> list[Path]:
    """Delete the drafts of that age in seconds, or all of them. Return those that could not be deleted."""
    left = []
    for draft in [*_drafts_in(backup_folder), *_drafts_of(database)]:
        # Another server may have finished this one meanwhile.
        with suppress(FileNotFoundError):
            if older_than is None or time.time() - draft.stat().st_mtime > older_than:
                left += _delete(draft)
    return left


def _delete(draft: Path) -> list[Path]:
    """A note goes after the drafts that it points to, and stays if they do."""
    left = []
    try:
        if f"{_NOTE}." in draft.name and draft.stat().st_size:
            for noted in _drafts_of(Path(os.fsdecode(draft.read_bytes()))):
                left += _delete(noted)
        if not left:
            draft.unlink(missing_ok=True)
    except OSError:
        left.append(draft)
    return left


def _drafts_of(path: Path) -> list[Path]:
    """With those of longer names that begin the same, such as the notes."""
    return [draft for draft in _drafts_in(path.parent) if draft.name.startswith(f".{path.name}.")]


def _drafts_in(folder: Path) -> list[Path]:
    """With their journals."""
    return sorted(folder.glob(f".*{PARTIAL_SUFFIX}*"))
