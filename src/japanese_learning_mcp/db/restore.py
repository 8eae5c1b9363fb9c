"""Putting a backup in the place of the live database, through SQLite's own locking."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.files import copy_file, draft_beside

from . import backups, lineage, migrate, recovery
from .connection import BUSY, DamagedFile, connect, connect_read_only, explaining_faults, unusable


class _Kept(NamedTuple):
    """A copy of what is about to be replaced, and whether SQLite could read the original."""

    path: Path
    is_readable: bool


def restore(source: Path, database: Path, now: int) -> Path | None:
    """Return where the replaced contents were kept, if there were any."""
    if not source.is_file():
        raise UserError(f"There is no file {source}. Automatic backups are in {backups.folder_of(database)}.")
    if database.exists() and source.samefile(database):
        raise UserError(f"{source} is the live database itself. Name a backup.")
    # In the backup folder, where erase finds it if this process is killed.
    with explaining_faults(database), draft_beside(backups.folder_of(database) / database.name) as staged:
        _stage(source, staged, now)
        kept = _keep_current(database, source, now) if database.exists() else None
        _note_what_is_given_up(staged, database)
        if kept is None or kept.is_readable:
            _copy_pages(staged, database)
        else:
            # SQLite will not write into a file that it cannot read, and no server can be using one.
            copy_file(staged, database)
    return kept.path if kept else None


def _stage(source: Path, staged: Path, now: int) -> None:
    """Check the backup and bring a copy of it to the current format, before anything is replaced."""
    with explaining_faults(source), closing(connect_read_only(source)) as conn:
        if not migrate.stored_version(conn, source):
            raise unusable(source, "it is empty, not a backup")
        damage = backups.find_damage(conn)
        if damage:
            raise unusable(source, f"this backup is damaged ({damage}). Choose another")
        conn.execute("VACUUM INTO ?", (str(staged),))
    with explaining_faults(staged), closing(connect(staged)) as conn:
        migrate.upgrade(conn, staged, now)


def _keep_current(database: Path, source: Path, now: int) -> _Kept:
    """Even a damaged file is kept, since damage is the usual reason to restore."""
    with suppress(DamagedFile), explaining_faults(database), closing(connect(database)) as conn:
        # Our own file may be replaced whatever its version: restoring is the way back from an upgrade.
        is_ours = lineage.is_ours(conn)
        if not is_ours:
            migrate.stored_version(conn, database)
        kept = backups.take(conn, database, "restore", now)
        if is_ours:
            backups.prune(conn, database, "restore", spare=[kept, source])
        return _Kept(kept, is_readable=True)
    kept = backups.unused_name(database, "damaged", now)
    copy_file(database, kept)
    return _Kept(kept, is_readable=_opens(database))


def _note_what_is_given_up(staged: Path, database: Path) -> None:
    """Choosing a memory ends the warning about the others. Going back within the one in use does not."""
    with closing(connect(staged)) as chosen:
        first = lineage.first_change(chosen)
        current = lineage.read_copy(database)
        is_another = current.first != first if current else not database.exists()
        earlier = _given_up_in(database)
        for copy in recovery.lacking(chosen, backups.readable_copies(database)):
            if is_another or copy.first == first or copy.last_id in earlier:
                chosen.execute("INSERT OR IGNORE INTO given_up VALUES (?)", (copy.last_id,))


def _given_up_in(database: Path) -> set[str]:
    with suppress(sqlite3.Error), closing(connect_read_only(database)) as conn:
        return recovery.given_up(conn)
    return set()


def _opens(database: Path) -> bool:
    try:
        connect(database).close()
    except sqlite3.DatabaseError:
        return False
    return True


def _copy_pages(staged: Path, database: Path) -> None:
    def give_up_when_busy(status: int, _remaining: int, _total: int) -> None:
        # Python would otherwise wait for the lock for ever.
        if status == sqlite3.SQLITE_BUSY:
            raise unusable(database, BUSY)

    with closing(connect_read_only(staged)) as source, closing(connect(database)) as target:
        source.backup(target, progress=give_up_when_busy)
