"""Scarik's house rules for Pendragon: opposed rolls in declared rounds."""

from .ruleset import Scarik

RULESET = Scarik()
