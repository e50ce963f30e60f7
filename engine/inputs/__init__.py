"""Sources of the rolls and choices that a rule requests."""
