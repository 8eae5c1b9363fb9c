"""Opening the memory for a command that makes no sense without one."""

from japanese_learning_mcp import config
from japanese_learning_mcp.db import backups, recovery
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.services.memory import Memory


def existing_memory() -> Memory:
    """A mistyped path must not give a backup or export of a brand-new, empty file."""
    path = config.database_path()
    if path.exists():
        return Memory(path)
    if backups.copies_of(path):
        raise UserError(f"The database {path} is gone. {recovery.advice_after_damage(path)}")
    raise UserError(f"There is no database at {path} yet. If yours is elsewhere, set {config.DB_VARIABLE} to it.")
