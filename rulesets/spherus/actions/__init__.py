"""The Spherus actions. Every technique is an action with the same parameters."""
