"""Looking at the memory as a whole. Nothing here writes."""
