"""Spellchrome: d20 turns on an optional grid, with manoeuvres and attacks of opportunity."""

from .ruleset import Spellchrome

RULESET = Spellchrome()
