"""Who may reach the memory over HTTP. It is kept in a file of its own, and knows nothing of HTTP or the memory."""
