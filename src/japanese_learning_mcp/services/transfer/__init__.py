"""Entries into the memory, and the whole memory out and in."""
