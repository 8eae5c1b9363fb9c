"""From rows of cells to entries: which column holds what."""
