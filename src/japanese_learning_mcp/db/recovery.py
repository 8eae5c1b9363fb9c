"""Noticing that a memory was lost, and saying which backup to restore."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import lru_cache
from operator import attrgetter
from pathlib import Path

from japanese_learning_mcp import config
from japanese_learning_mcp.clock import iso

from . import backups, lineage
from .connection import connect_read_only
from .lineage import Copy

_MEMORIES_NAMED = 2


def other_memories(conn: sqlite3.Connection, database: Path) -> dict[str, list[Copy]]:
    """The backups of each other memory that has had this path, by its first change. The fullest copy is last."""
    own = lineage.first_change(conn)
    found: dict[str, list[Copy]] = {}
    for copy in backups.readable_copies(database):
        if copy.first and copy.first != own:
            found.setdefault(copy.first.id, []).append(copy)
    return found


def replaced_memories(conn: sqlite3.Connection) -> list[str]:
    """The first change of each memory that was given up for this one by `restore`."""
    return [first for (first,) in conn.execute("SELECT first_change FROM replaced_memories")]


def loss_warning(conn: sqlite3.Connection, database: Path) -> str | None:
    """What to say if the backups show that this file has taken the place of another memory."""
    lost = []
    for copies in other_memories(conn, database).values():
        if not _was_replaced_on_purpose(conn, database, copies):
            lost.append(_last_sound(copies) or copies[-1])
    if not lost:
        return None
    lost.sort(key=_item_count, reverse=True)
    described = "; and ".join(map(_described, lost[:_MEMORIES_NAMED]))
    return (
        f"An earlier memory seems lost, and the learner should know. The database in use (items: {_items_in(conn):,}) "
        f"is not the one backed up in {described}. To get that back, run {_restore_command(database, lost[0].path)}. "
        "What is saved now is then kept as a backup. To start afresh instead, move the backups folder elsewhere."
    )


def advice_after_damage(database: Path) -> str:
    """Which backup to restore over a file that is damaged or missing."""
    best = _last_sound(_in_order_made(database))
    if best is None:
        return (
            f"There is no sound backup in {backups.folder_of(database)}. If you have one elsewhere, run "
            "`japanese-learning-mcp restore FILE`."
        )
    return f"The latest sound backup is {_described(best)}. Restore it with {_restore_command(database, best.path)}."


def _restore_command(database: Path, backup: Path) -> str:
    """A terminal does not have the variable that a chat client gives its server."""
    command = f'`japanese-learning-mcp restore "{backup}"`'
    if database == config.default_database_paths()[0]:
        return command
    return f"{command} with {config.DB_VARIABLE} set to {database}"


def _was_replaced_on_purpose(conn: sqlite3.Connection, database: Path, copies: Sequence[Copy]) -> bool:
    first = copies[0].first
    assert first, "an empty copy belongs to no memory"
    if first.id in replaced_memories(conn):
        return True
    # Under format 1, a restore left only its copy of what it replaced. That is seldom the elder of the two.
    own = lineage.first_change(conn)
    was_restored_over = any(copy.path.name.startswith(f"{database.name}.restore-") for copy in copies)
    return was_restored_over and own is not None and own.made_at < first.made_at


def _in_order_made(database: Path) -> list[Copy]:
    """By the files' own times, because after a restore the fullest copy is not the one to go back to."""
    copies = []
    for copy in backups.readable_copies(database):
        # These two hold what a restore was meant to get rid of.
        if copy.last and not copy.path.name.startswith((f"{database.name}.restore-", f"{database.name}.damaged-")):
            copies.append(copy)
    return sorted(copies, key=attrgetter("written_ns"))


def _last_sound(copies: Sequence[Copy]) -> Copy | None:
    return next(filter(_is_sound, reversed(copies)), None)


@lru_cache(maxsize=64)
def _is_sound(copy: Copy) -> bool:
    """Remembered, because it reads the whole file, and every call repeats a warning."""
    try:
        return backups.damage_in(copy.path) is None
    except sqlite3.Error:
        return False


def _described(copy: Copy) -> str:
    assert copy.last, "an empty copy is never offered"
    return f"{copy.path.name} (items: {_item_count(copy):,}, last changed {iso(copy.last.made_at)[:10]})"


def _item_count(copy: Copy) -> int:
    with suppress(sqlite3.Error), closing(connect_read_only(copy.path)) as conn:
        return _items_in(conn)
    return 0


def _items_in(conn: sqlite3.Connection) -> int:
    return int(conn.execute("SELECT coalesce(sum(items), 0) FROM level_tally").fetchall()[0][0])
