"""Files by way of the chat: which ones a tool may read, `import_items`, `analyze_text` and `make_file`."""
