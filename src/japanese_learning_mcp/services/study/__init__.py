"""The queue, grading an answer, and saving a conversation."""
