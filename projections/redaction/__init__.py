"""Removing what a viewer may not see."""
