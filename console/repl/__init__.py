"""The interactive prompt and its script runner."""
