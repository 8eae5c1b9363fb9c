"""Noticing that work was lost, and saying which backup to restore."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.invocation import command_line_on

from . import backups, lineage
from .connection import connect_read_only
from .lineage import Copy

_MEMORIES_NAMED = 2
_NOTHING_BACKED_UP = (
    "The learner should know that the database is new, and that an earlier one at this path is gone. "
    "Its backups are from before anything was saved in it."
)


def lacking(conn: sqlite3.Connection, copies: Sequence[Copy]) -> list[Copy]:
    """Those that have changes which this memory has not."""
    return [copy for copy in copies if not lineage.holds_all_of(conn, copy)]


def given_up(conn: sqlite3.Connection) -> set[str]:
    """The last change of each backup that `restore` left behind in choosing this memory."""
    return {change for (change,) in conn.execute("SELECT last_change FROM given_up")}


def loss_warning(conn: sqlite3.Connection, database: Path) -> str | None:
    """What to say if the backups show that this file has taken the place of another memory, or of a later state."""
    copies = backups.readable_copies(database)
    first, last = lineage.first_change(conn), lineage.last_change(conn)
    lost = []
    for best in _best_of_each_memory(_lost_by_accident(conn, copies), copies):
        # Once the learner has gone on further than the backup did, going back would lose more than it mends.
        if best.first != first or (last and best.change_count > last.seq):
            lost.append(best)
    if lost:
        return (
            f"Earlier work seems lost, and the learner should know. The database in use (items: {_items_in(conn):,}) "
            f"lacks what is backed up in {_described(lost)}. To go back to it, run "
            f"{_restore_command(database, lost[0].path)}. What is saved now is then kept as a backup. "
            "If this was meant, move the backups folder elsewhere."
        )
    if first is None and not all(lineage.descends_from(conn, copy) or copy.last for copy in copies):
        return _NOTHING_BACKED_UP
    return None


def advice_after_damage(database: Path) -> str:
    """Which backup to restore over a file that is damaged or missing."""
    copies = []
    with suppress(OSError):
        copies = backups.readable_copies(database)
    best = _best_of_each_memory(copies, copies)
    if not best:
        return (
            f"No sound backup was found in {backups.folder_of(database)}. If you have one elsewhere, run "
            f"{_restore_command(database, 'FILE')} with its path in place of FILE."
        )
    return f"The best sound backup is {_described(best)}. Run {_restore_command(database, best[0].path)}."


def _lost_by_accident(conn: sqlite3.Connection, copies: Sequence[Copy]) -> list[Copy]:
    missing = lacking(conn, copies)
    if not missing:
        return []
    on_purpose = given_up(conn)
    # Format 1 has no record of a restore, apart from the copy that it kept of what it replaced.
    replaced_then = [copy for copy in missing if copy.format == 1 and _was_replaced(copy)]
    return [copy for copy in missing if copy.last_id not in on_purpose and not _is_in_any(copy, replaced_then)]


def _best_of_each_memory(candidates: Sequence[Copy], copies: Sequence[Copy]) -> list[Copy]:
    """Each memory's fullest sound copy, the largest memory first. What a restore once replaced is a last resort.

    Names only break ties, and file times count for nothing, since clocks are wrong and folders get copied.
    """
    replaced = list(filter(_was_replaced, copies))

    def merit(copy: Copy) -> tuple[bool, bool, int, str]:
        return not _is_in_any(copy, replaced), copy not in replaced, copy.change_count, copy.path.name

    best: dict[str, Copy] = {}
    for copy in sorted(candidates, key=merit, reverse=True):
        if copy.first and copy.first.id not in best and _is_sound(copy):
            best[copy.first.id] = copy
    return sorted(best.values(), key=_item_count, reverse=True)


def _was_replaced(copy: Copy) -> bool:
    return backups.reason_of(copy.path) in ("restore", "damaged")


def _is_in_any(copy: Copy, others: Sequence[Copy]) -> bool:
    return any(_holds(other, copy) for other in others)


# These three read files that never change, and every call repeats a warning, so their answers are remembered.
@lru_cache(maxsize=1024)
def _holds(whole: Copy, part: Copy) -> bool:
    with suppress(sqlite3.Error), closing(connect_read_only(whole.path)) as conn:
        return lineage.holds_all_of(conn, part)
    return False


@lru_cache(maxsize=64)
def _is_sound(copy: Copy) -> bool:
    with suppress(sqlite3.Error):
        return backups.damage_in(copy.path) is None
    return False


@lru_cache(maxsize=64)
def _item_count(copy: Copy) -> int:
    with suppress(sqlite3.Error), closing(connect_read_only(copy.path)) as conn:
        return _items_in(conn)
    return 0


def _items_in(conn: sqlite3.Connection) -> int:
    return int(conn.execute("SELECT coalesce(sum(items), 0) FROM level_tally").fetchall()[0][0])


def _described(best: Sequence[Copy]) -> str:
    parts = []
    for copy in best[:_MEMORIES_NAMED]:
        assert copy.last, "an empty copy is never offered"
        parts.append(f"{copy.path.name} (items: {_item_count(copy):,}, last changed {iso(copy.last.made_at)[:10]})")
    return ", or for another memory ".join(parts)


def _restore_command(database: Path, backup: Path | str) -> str:
    return f"`{command_line_on(database, 'restore', str(backup))}`"
