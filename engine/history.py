"""A fight's steps in memory, with the state that they fold to."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import cast

from ..common.errors import Refused
from ..events.commands import Start
from ..events.steps import Step
from ..events.timeline import REWRITING_COMMANDS, Timeline
from ..events.vocabulary import FightStarted
from ..rulesets.contract import Ruleset
from ..rulesets.state import State
from .decider import AggregateState, apply_step, find_open_action_start
from .inputs.seeded_roller import DrawCounts, SeededRoller, count_draws, derive_seed

_CHECKPOINT_INTERVAL = 32


class FightHistory:
    """`steps` has every stored step and only grows. `current` is the state after the live ones."""

    def __init__(self, ruleset: Ruleset, steps: Iterable[Step] = ()) -> None:
        def fold_events(state: State, steps: Sequence[Step]) -> State:
            return ruleset.apply_events(state, chain.from_iterable([s.events for s in steps]))

        self.ruleset = ruleset
        self.steps = list(steps)
        self.timeline = Timeline(self.steps)
        self._states = _CheckpointedFold(ruleset.initial_state, fold_events)
        self._draws = _CheckpointedFold[DrawCounts]({}, lambda a, b: count_draws(dict(a), b))
        self.current = self.compute_state(len(self.timeline.live))
        self._previous = (len(self.steps), self.current)

    @property
    def start_command(self) -> Start:
        return cast(Start, self.timeline.live[0].command)

    @property
    def start_event(self) -> FightStarted:
        return cast(FightStarted, self.timeline.live[0].events[0])

    @property
    def seed(self) -> str:
        """The random seed of new rolls. A fork can change it."""
        return derive_seed(self.start_event.seed, self.timeline.reseeding_forks)

    @property
    def is_what_if(self) -> bool:
        return self.timeline.fork is not None and self.timeline.fork.what_if

    def add_step(self, step: Step) -> None:
        self._previous = (len(self.steps), self.current)
        self.timeline.add_steps((step,))
        self.steps.append(step)
        if type(step.command) in REWRITING_COMMANDS:
            self.current = self.compute_state(len(self.timeline.live))
        else:
            self.current = apply_step(self.ruleset, self.current, step)

    def compute_state(self, live_count: int) -> AggregateState:
        """Return the state after the first `live_count` live steps."""
        live = self.timeline.live
        action_start = find_open_action_start(live, live_count)
        result = AggregateState(self._states.compute_prefix(live, action_start))
        for step in live[action_start:live_count]:
            result = apply_step(self.ruleset, result, step)
        return result

    def compute_past_state(self, step_count: int) -> AggregateState:
        """Return the state at the time when the fight had `step_count` stored steps."""
        previous_count, previous = self._previous
        return previous if step_count == previous_count else self.copy_prefix(step_count).current

    def copy_prefix(self, step_count: int) -> "FightHistory":
        return FightHistory(self.ruleset, self.steps[:step_count])

    def create_roller(self) -> SeededRoller:
        """Return the engine dice that come next. Rolling them changes nothing."""
        live = self.timeline.live
        return SeededRoller(
            self.seed, lambda key: self._draws.compute_prefix(live, len(live)).get(key)
        )

    def validate_step_number(self, number: int) -> None:
        if not 1 <= number <= len(self.steps):
            message = f"there is no step {number}: the fight has steps 1 to {len(self.steps)}"
            raise Refused(message, "unknown_step", step=number)


class _CheckpointedFold[T]:
    """Folds any prefix of the live steps from the nearest checkpoint, in constant time."""

    def __init__(self, initial: T, fold: Callable[[T, Sequence[Step]], T]) -> None:
        self._fold = fold
        self._values = [initial]
        self._last_steps: list[Step] = []

    def compute_prefix(self, live: Sequence[Step], count: int) -> T:
        values, last_steps = self._values, self._last_steps
        # An amendment replaces the object of every later step, so identity proves the prefix.
        while (end := len(last_steps) * _CHECKPOINT_INTERVAL) and (
            end > len(live) or live[end - 1] is not last_steps[-1]
        ):
            del values[-1], last_steps[-1]
        for start in range(end, count - _CHECKPOINT_INTERVAL + 1, _CHECKPOINT_INTERVAL):
            block = live[start : start + _CHECKPOINT_INTERVAL]
            values.append(self._fold(values[-1], block))
            last_steps.append(block[-1])
        index = count // _CHECKPOINT_INTERVAL
        return self._fold(values[index], live[index * _CHECKPOINT_INTERVAL : count])
