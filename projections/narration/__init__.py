"""Events and commands as structured narration entries and text."""
