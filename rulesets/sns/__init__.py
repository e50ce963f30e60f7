"""S&S: rounds of ten one-second segments, and charges that run across them."""

from .ruleset import SnS

RULESET = SnS()
