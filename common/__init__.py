"""Errors, limits, name matching, viewers and the clock, which every layer uses."""
