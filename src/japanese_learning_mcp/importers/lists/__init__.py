"""From the bytes of a word list to rows of cells."""
