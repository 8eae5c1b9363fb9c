"""Streamable HTTP with OAuth, put together from the SDK's handlers. The stdio server imports none of it."""
