"""Anki's packages, collections and text exports."""
