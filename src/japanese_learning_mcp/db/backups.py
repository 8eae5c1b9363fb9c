"""Consistent copies of a live database, and the rotating ones kept beside it."""

import filecmp
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from japanese_learning_mcp.clock import DAY, iso
from japanese_learning_mcp.errors import StorageError
from japanese_learning_mcp.files import PARTIAL_SUFFIX, replacing

from .connection import connect_read_only, explaining_faults, unusable

KEPT_PER_REASON = 7


def folder_of(database: Path) -> Path:
    """Where the automatic copies of `database` are kept."""
    return database.parent / "backups"


def copies_of(database: Path, reason: str = "") -> list[Path]:
    """The copies beside `database`, oldest first within each reason."""
    folder = folder_of(database)
    if not folder.is_dir():
        return []
    copies = [path for path in folder.iterdir() if path.name.startswith(f"{database.name}.{reason}")]
    return sorted(copies, key=lambda path: path.stem)


def unused_name(database: Path, reason: str, now: int) -> Path:
    """A name for a new copy, which sorts after the earlier ones of the same reason."""
    stamp = iso(now).replace(":", "")
    taken = copies_of(database, f"{reason}-{stamp}")
    number = 1
    if taken:
        number += int(taken[-1].stem.split("-")[-1])
    return folder_of(database) / f"{database.name}.{reason}-{stamp}-{number:03}.db"


def copy_to(conn: sqlite3.Connection, target: Path, *, check: bool = False) -> None:
    """Write a consistent copy, whole or not at all. With `check`, a damaged one is refused."""
    with explaining_faults(target), replacing(target) as draft:
        # Unlike a stepped backup, this finishes however busy the other writers are.
        conn.execute("VACUUM INTO ?", (str(draft),))
        if check:
            with closing(connect_read_only(draft)) as copy:
                damage = find_damage(copy)
            if damage:
                raise unusable(target, f"the copy failed its check, so the database is damaged ({damage})")


def find_damage(conn: sqlite3.Connection) -> str | None:
    """The first thing wrong with the file or its references, or None if it is sound."""
    verdict: str = conn.execute("PRAGMA integrity_check(1)").fetchone()[0]
    if verdict != "ok":
        return " ".join(verdict.split())
    orphan = conn.execute("PRAGMA foreign_key_check").fetchone()
    if orphan is None:
        return None
    table, _row, parent, _constraint = orphan
    return f"a row of {table} refers to a missing row of {parent}"


def rotate(conn: sqlite3.Connection, database: Path, reason: str, now: int, spare: Path | None = None) -> Path:
    """Make a copy, and delete the oldest ones of the same reason, though never `spare`."""
    target = unused_name(database, reason, now)
    copy_to(conn, target)
    _prune(database, reason, target, spare)
    return target


def ensure_daily(conn: sqlite3.Connection, database: Path, study_day: str) -> None:
    """Make the study day's copy, unless it exists."""
    target = folder_of(database) / f"{database.name}.daily-{study_day}.db"
    if target.exists():
        return
    try:
        copy_to(conn, target)
    except StorageError:
        # On Windows the loser of a race between two servers cannot replace the winner's copy.
        if not target.exists():
            raise
    _prune(database, "daily", target)


def _prune(database: Path, reason: str, newest: Path, spare: Path | None = None) -> None:
    # `newest` is spared by name, because a clock that was once wrong leaves copies dated after it.
    older = [path for path in copies_of(database, f"{reason}-") if path != newest]
    unwanted = older[: 1 - KEPT_PER_REASON]
    if reason == "import" and older and _is_same(older[-1], newest):
        # Imports that fail or change nothing must not push out the copy from before the one that did.
        unwanted = older[-1:]
    for path in unwanted:
        with suppress(OSError):
            if not (spare and path.samefile(spare)):
                path.unlink()
    _delete_abandoned_drafts(folder_of(database))


def _delete_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(f".*{PARTIAL_SUFFIX}*"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > DAY:
                draft.unlink()


def _is_same(first: Path, second: Path) -> bool:
    try:
        return filecmp.cmp(first, second, shallow=False)
    except OSError:
        return False
