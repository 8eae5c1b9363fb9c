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
    return database.parent / "backups"


def copies_of(database: Path, reason: str = "") -> list[Path]:
    """The copies beside `database`, oldest first within each reason."""
    folder, prefix = folder_of(database), f"{database.name}.{reason}"
    found = folder.iterdir() if folder.is_dir() else ()
    return sorted((path for path in found if path.name.startswith(prefix)), key=lambda path: path.stem)


def unused_name(database: Path, reason: str, now: int) -> Path:
    stamp = iso(now).replace(":", "")
    taken = copies_of(database, f"{reason}-{stamp}")
    number = int(taken[-1].stem.rpartition("-")[2]) + 1 if taken else 1
    return folder_of(database) / f"{database.name}.{reason}-{stamp}-{number:03}.db"


def copy_to(conn: sqlite3.Connection, target: Path, *, check: bool = False) -> None:
    with explaining_faults(target), replacing(target) as draft:
        # Unlike a stepped backup, this finishes however busy the other writers are.
        conn.execute("VACUUM INTO ?", (str(draft),))
        if check:
            with closing(connect_read_only(draft)) as copy:
                if damage := find_damage(copy):
                    raise unusable(target, f"the copy failed its check, so the database is damaged ({damage})")


def find_damage(conn: sqlite3.Connection) -> str | None:
    verdict: str = conn.execute("PRAGMA integrity_check(1)").fetchone()[0]
    if verdict != "ok":
        return " ".join(verdict.split())
    orphan = conn.execute("PRAGMA foreign_key_check").fetchone()
    return f"a row of {orphan[0]} refers to a missing row of {orphan[2]}" if orphan else None


def rotate(conn: sqlite3.Connection, database: Path, reason: str, now: int, spare: Path | None = None) -> Path:
    target = unused_name(database, reason, now)
    copy_to(conn, target)
    _prune(database, reason, target, spare)
    return target


def ensure_daily(conn: sqlite3.Connection, database: Path, study_day: str) -> None:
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
    # Imports that fail or change nothing must not push out the copy from before the one that did.
    twins = [path for path in older[-1:] if reason == "import" and _is_same(path, newest)]
    for path in twins or older[: 1 - KEPT_PER_REASON]:
        with suppress(OSError):
            if not (spare and path.samefile(spare)):
                path.unlink()
    for draft in folder_of(database).glob(f".*{PARTIAL_SUFFIX}*"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > DAY:
                draft.unlink()


def _is_same(first: Path, second: Path) -> bool:
    try:
        return filecmp.cmp(first, second, shallow=False)
    except OSError:
        return False
