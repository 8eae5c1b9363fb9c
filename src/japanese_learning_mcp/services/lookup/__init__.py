"""From what someone wrote to the saved items that it means. Nothing here writes."""
