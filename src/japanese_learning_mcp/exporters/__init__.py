"""Writing the memory in formats that other programs read."""
