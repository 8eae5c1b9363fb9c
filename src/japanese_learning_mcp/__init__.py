"""A local memory for an AI Japanese tutor, served over MCP.

The public Python surface is `__version__`, `server.main` and `init_db.main`. Everything else is internal.
"""

__version__ = "1.1.0"
