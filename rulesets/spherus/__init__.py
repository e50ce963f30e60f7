"""Spherus: percentile combat in declared rounds."""

from .ruleset import Spherus

RULESET = Spherus()
