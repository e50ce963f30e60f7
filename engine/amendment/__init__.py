"""Replacing an earlier step and running the later steps again."""
