"""The validation and resolution of each action."""
