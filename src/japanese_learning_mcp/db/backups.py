"""Consistent copies of a live database, and the rotating ones kept beside it."""

import filecmp
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from japanese_learning_mcp.clock import DAY, iso
from japanese_learning_mcp.errors import StorageError
from japanese_learning_mcp.files import replacing, unused_path

from . import drafts, lineage
from .connection import DAMAGED, DamagedFile, connect_read_only, explaining_faults, primary_code, unusable
from .lineage import Copy

KEPT_PER_REASON = 7
KEPT_MONTHS = 3
_DAILY = "daily"
_NAME = re.compile(r"(?P<database>.+)\.(?P<reason>[a-z]+)-(?P<month>\d{4}-\d\d)-\d\d.*")


def folder_of(database: Path) -> Path:
    """Where the automatic copies of `database` are kept."""
    return database.parent / "backups"


def copies_of(database: Path, reason: str = "") -> list[Path]:
    """The files in its backup folder that bear the name of `database`, by reason and then by date."""
    folder = folder_of(database)
    if not folder.is_dir():
        return []
    copies = []
    for path in folder.iterdir():
        name = _NAME.fullmatch(path.name)
        if name and name["database"] == database.name and path.name.startswith(f"{database.name}.{reason}"):
            copies.append(path)
    return sorted(copies, key=lambda path: path.stem)


def reason_of(path: Path) -> str:
    """Why one of `copies_of` was made, such as `daily`."""
    return _name_part(path, "reason")


def _name_part(path: Path, part: str) -> str:
    name = _NAME.fullmatch(path.name)
    assert name, "only the names of backups are read"
    return name[part]


def readable_copies(database: Path, reason: str = "") -> list[Copy]:
    """Those of `copies_of` that can be read, the one with the most changes last. A wrong clock cannot upset that."""
    copies = filter(None, map(lineage.read_copy, copies_of(database, reason)))
    return sorted(copies, key=lambda copy: copy.change_count)


def unused_name(database: Path, reason: str, now: int) -> Path:
    """A name for a new copy, which sorts after the earlier ones of the same reason."""
    stamp = iso(now).replace(":", "")
    taken = copies_of(database, f"{reason}-{stamp}")
    number = 1
    if taken:
        number += int(taken[-1].stem.split("-")[-1])
    return folder_of(database) / f"{database.name}.{reason}-{stamp}-{number:03}.db"


def copy_to(conn: sqlite3.Connection, database: Path, target: Path, *, check: bool = False) -> None:
    """Write a consistent copy of `database`, whole or not at all. With `check`, a damaged one is refused."""
    try:
        with explaining_faults(target), replacing(target) as draft:
            # Unlike a stepped backup, this finishes however busy the other writers are.
            conn.execute("VACUUM INTO ?", (str(draft),))
            damage = damage_in(draft) if check else None
            if damage:
                raise unusable(target, DAMAGED)
    except DamagedFile as error:
        # A new file is damaged only if its original is.
        raise unusable(database, DAMAGED) from error


def damage_in(path: Path) -> str | None:
    """Like `find_damage`, for a file that is not open."""
    with closing(connect_read_only(path)) as conn:
        return find_damage(conn)


def find_damage(conn: sqlite3.Connection) -> str | None:
    """The first thing wrong with the file or its references, or None if it is sound."""
    try:
        verdict: str = conn.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.DatabaseError as error:
        # Some damage stops the check itself.
        if primary_code(error) != sqlite3.SQLITE_CORRUPT:
            raise
        verdict = str(error)
    if verdict != "ok":
        return " ".join(verdict.split())
    orphan = conn.execute("PRAGMA foreign_key_check").fetchone()
    if orphan is None:
        return None
    table, _row, parent, _constraint = orphan
    return f"a row of {table} refers to a missing row of {parent}"


def rotate(conn: sqlite3.Connection, database: Path, reason: str, now: int) -> Path:
    """Make a copy, and delete the oldest ones of the same reason."""
    target = take(conn, database, reason, now)
    prune(conn, database, reason, spare=[target])
    return target


def take(conn: sqlite3.Connection, database: Path, reason: str, now: int) -> Path:
    """Make a copy in the backup folder, and delete none."""
    target = unused_name(database, reason, now)
    copy_to(conn, database, target)
    return target


def ensure_daily(conn: sqlite3.Connection, database: Path, study_day: str) -> None:
    """Make the study day's copy, unless this memory has one. The one that it replaced may have had the same day."""
    reason = f"{_DAILY}-{study_day}"
    if _own_copies(conn, database, reason):
        return
    target = unused_path(folder_of(database) / f"{database.name}.{reason}.db")
    try:
        copy_to(conn, database, target)
    except StorageError:
        # On Windows the loser of a race between two servers cannot replace the winner's copy.
        if not target.exists():
            raise
    prune(conn, database, _DAILY, spare=[target])


def prune(conn: sqlite3.Connection, database: Path, reason: str, spare: list[Path]) -> None:
    """Delete old copies, but only earlier states of the memory behind `conn`, and none of `spare`."""
    own = _own_copies(conn, database, reason)
    old = own[:-KEPT_PER_REASON]
    monthly = _monthly(old) if reason == _DAILY else []
    unwanted = [copy.path for copy in old if copy not in monthly]
    last_two = [copy.path for copy in own[-2:]]
    if reason == "import" and len(own) > 1 and _is_same(*last_two):
        # Imports that fail or change nothing must not push out the copy from before the one that did.
        unwanted = last_two
    for path in unwanted:
        with suppress(OSError):
            if not any(map(path.samefile, spare)):
                path.unlink()
    drafts.delete_abandoned(database, folder_of(database), older_than=DAY)


def _own_copies(conn: sqlite3.Connection, database: Path, reason: str) -> list[Copy]:
    return [copy for copy in readable_copies(database, reason) if lineage.descends_from(conn, copy)]


def _monthly(dailies: list[Copy]) -> list[Copy]:
    """The first of each of the latest months, which stay so that a loss noticed late can still be mended."""
    first_by_month: dict[str, Copy] = {}
    for copy in dailies:
        if copy.last:
            first_by_month.setdefault(_name_part(copy.path, "month"), copy)
    return list(first_by_month.values())[-KEPT_MONTHS:]


def _is_same(first: Path, second: Path) -> bool:
    try:
        return filecmp.cmp(first, second, shallow=False)
    except OSError:
        return False
