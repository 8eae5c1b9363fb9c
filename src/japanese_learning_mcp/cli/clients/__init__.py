"""Chat clients' configuration files."""
