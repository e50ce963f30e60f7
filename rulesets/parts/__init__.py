"""Round structures and map rules that several games share."""
