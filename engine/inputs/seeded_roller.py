"""Engine dice in a fight. The seed, roller, purpose and draw number determine the faces."""

from collections.abc import Callable, Iterable
from hashlib import sha256

from ...events.commands import Fork
from ...events.dice import Dice, RollResult, keyed_faces
from ...events.steps import Step
from ...events.vocabulary import Rolled

type DrawKey = tuple[str, str]
type DrawCounts = dict[DrawKey, int]
"""The next draw number for each roller and purpose."""


def count_draws(draws: DrawCounts, steps: Iterable[Step]) -> DrawCounts:
    """Advance `draws` past `steps`, in place. After an amendment, draws can be out of order."""
    for step in steps:
        for event in step.events:
            if type(event) is Rolled and event.draw is not None:
                key = (event.who, event.purpose)
                draws[key] = max(draws.get(key, 0), event.draw + 1)
    return draws


def derive_seed(seed: str, reseeding_forks: Iterable[Fork]) -> str:
    """Return the seed in effect after `reseeding_forks`. The hash hides each parent's seed."""
    for fork in reseeding_forks:
        seed = sha256(f"{seed}\n{fork.name}".encode()).hexdigest()
    return seed


class SeededRoller:
    """`get_first_draw` is called lazily for each roller and purpose. None means 0."""

    def __init__(
        self, seed: str, get_first_draw: Callable[[DrawKey], int | None] = lambda _: 0
    ) -> None:
        self._seed = seed
        self._get_first_draw = get_first_draw
        self._next_draws: DrawCounts = {}

    def roll_next(self, who: str, purpose: str, dice: Dice) -> tuple[RollResult, int]:
        key = (who, purpose)
        draw = self._next_draws.get(key) or self._get_first_draw(key) or 0
        self._next_draws[key] = draw + 1
        return self.roll_draw(who, purpose, dice, draw)

    def roll_draw(self, who: str, purpose: str, dice: Dice, draw: int) -> tuple[RollResult, int]:
        return dice.throw(keyed_faces(self._seed, who, purpose, draw)), draw
