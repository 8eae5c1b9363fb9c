"""The chat clients that `setup` knows, and how the server gets into each and out again."""
