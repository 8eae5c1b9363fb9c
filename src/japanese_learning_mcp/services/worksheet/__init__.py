"""What a printed practice sheet asks."""
