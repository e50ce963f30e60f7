"""The exact distribution of a dice expression. Play commands do not import it at start-up."""

from functools import lru_cache
from math import fsum

from msgspec import Struct

from ..expression import Dice
from .expressions import compute_total_probabilities


class Distribution(Struct, frozen=True):
    """`chances` maps each total, ascending, to its probability. It is cached: do not mutate it.

    `left_out` is the probability of the explosion chains that were truncated.
    """

    chances: dict[int, float]
    left_out: float
    mean: float


@lru_cache(maxsize=256)
def distribution(dice: Dice) -> Distribution:
    """Raise `Refused` if `dice` has too many outcomes or can divide by zero."""
    chances = compute_total_probabilities(dice.tree)
    left_out = max(0.0, 1 - fsum(chances.values())) if dice.explodes else 0.0
    return Distribution(chances, left_out, fsum(total * p for total, p in chances.items()))
