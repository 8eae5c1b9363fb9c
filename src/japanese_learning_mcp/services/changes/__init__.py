"""The change log: reading it, undoing, and erasing."""
