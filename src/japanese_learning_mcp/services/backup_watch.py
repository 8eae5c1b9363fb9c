"""A server's look at the backups: the day's copy, and what to warn of. It remembers, so most calls look at nothing."""

import logging
import sqlite3
from contextlib import suppress
from pathlib import Path

from japanese_learning_mcp.clock import MINUTE, day_end
from japanese_learning_mcp.db import backups, migrate, recovery
from japanese_learning_mcp.db.connection import DamagedFile
from japanese_learning_mcp.errors import StorageError
from japanese_learning_mcp.store.txn import Txn

_CHECK_SECONDS = 10 * MINUTE


class BackupWatch:
    """Good for as long as the same file is open. Its methods take a connection outside any transaction."""

    def __init__(self, database: Path) -> None:
        self._database = database
        # The times during which the daily backup need not be looked for again.
        self._backed_up = range(0)
        self.may_show_a_loss = True

    def ensure_daily(self, conn: sqlite3.Connection, now: int) -> str | None:
        """A failed backup must not cost the learner today's work, so it only returns a warning."""
        if now in self._backed_up:
            return None
        migrate.checked_version(conn, self._database)
        txn = Txn(conn, now)
        try:
            backups.ensure_daily(conn, self._database, txn.today)
        except (OSError, StorageError) as error:
            logging.getLogger(__name__).warning("%s", error)
            return self._warning_after(error)
        self._backed_up = range(now, min(day_end(txn.today, txn.zone), now + _CHECK_SECONDS))
        return None

    def loss_warning(self, conn: sqlite3.Connection) -> str | None:
        if not self.may_show_a_loss:
            return None
        warning = None
        # Each write says that the folder cannot be used.
        with suppress(OSError):
            warning = recovery.loss_warning(conn, self._database)
        self.may_show_a_loss = warning is not None
        return warning

    def _warning_after(self, error: Exception) -> str:
        if isinstance(error, DamagedFile):
            return (
                "Saved, but the database file is damaged and cannot be backed up. The learner should know now, because "
                f"restoring loses what is saved until then. {recovery.advice_after_damage(self._database)}"
            )
        folder = backups.folder_of(self._database)
        return f"Saved, but today's automatic backup failed: check free space and {folder}."
