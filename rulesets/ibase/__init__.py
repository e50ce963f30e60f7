"""iBase: old-school d20 combat in declared rounds."""

from .ruleset import IBase

RULESET = IBase()
