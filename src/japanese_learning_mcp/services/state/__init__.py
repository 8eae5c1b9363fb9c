"""What is derived from history: each item's status, mastery and dates."""
