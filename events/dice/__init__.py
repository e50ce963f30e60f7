"""Dice expressions: parsing, rolling, manual input and the seeded generator."""

from .expression import Dice, parse
from .result import RollResult, describe_faces
from .seeded_generator import ALGORITHM, keyed_faces

__all__ = ["ALGORITHM", "Dice", "RollResult", "describe_faces", "keyed_faces", "parse"]
