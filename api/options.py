"""Keyword arguments that more than one method takes."""

from collections.abc import Callable, Sequence
from datetime import date
from os import PathLike
from typing import TypedDict

from ..engine.simulation.tactic_runner import Tactic

type Progress = Callable[[int, int], None]
"""Called with the amount of work done, and the total."""


class FilterOptions(TypedDict, total=False):
    """Selects the rows of a report. A date may be an ISO 8601 string."""

    fights: str | Sequence[str]
    combatants: str | Sequence[str]
    sides: str | Sequence[str]
    rules: str | Sequence[str]
    since: date | str
    until: date | str
    what_ifs: bool


class SimulationOptions(TypedDict, total=False):
    seed: str | None
    """The same seed gives the same result, whatever the number of workers."""
    tactic: Tactic | None
    """Replaces the ruleset's tactic. It must be picklable unless processes are forked."""
    rounds: int
    """The number of further rounds after which a fight is a stalemate. The default is 100."""
    workers: int | None
    """The number of processes. The default is the CPU count."""
    save: str | PathLike[str] | None
    """The path of a new campaign file in which to store the simulated fights."""
    progress: Progress | None
