"""Records a simulated fight as steps with table dice, which pass an audit and need no seed."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec.structs import replace

from ...events.commands import ActionCommand, Add, Answer, Start, TimelineCommand
from ...events.dice import Dice, RollResult
from ...events.steps import Step
from ...events.vocabulary import Asked, Event
from ...rulesets.contract import Ruleset
from ...rulesets.handlers.dispatcher import run_command
from ...rulesets.state import State
from ...rulesets.table import InputProvider, Table
from ..inputs.providers import filter_input_events, format_input
from .playout import SimulatedInputProvider, SimulationStart, replay_action


class StepRecorder:
    def __init__(self, time: datetime, steps: Sequence[Step] = ()) -> None:
        self.steps = list(steps)
        self._time = time

    def record_command(
        self, ruleset: Ruleset, state: State, command: ActionCommand, inputs: InputProvider
    ) -> Table[State]:
        """A `CommandRunner` that appends a step, and a second one for the inputs, if any."""
        if isinstance(command, Start | Add):
            entrants = tuple(replace(entrant, dice=None) for entrant in command.entrants)
            command = replace(command, entrants=entrants)
        if isinstance(command, Start):
            command = replace(command, dice="table", seed="")
        manual_inputs = _ManualInputAdapter(inputs)
        table = run_command(ruleset, state, command, manual_inputs)
        if manual_inputs.first_question is None:
            self._append_step(command, table.events)
        else:
            input_events = filter_input_events(table.events)
            index = table.events.index(input_events[0])
            self._append_step(command, [*table.events[:index], manual_inputs.first_question])
            self._append_step(Answer(tuple(map(format_input, input_events))), table.events[index:])
        return table

    def copy_actions(self, ruleset: Ruleset, actions: Iterable[Sequence[Step]]) -> State:
        """Record the finished `actions` of a real fight, and return the state after them."""
        state, fallback = ruleset.initial_state, SimulatedInputProvider("")
        for steps in actions:
            start = SimulationStart(state, steps)
            state, _ = replay_action(ruleset, start, fallback, self.record_command)
        return state

    def rename_fight(self, name: str) -> None:
        self.steps[0] = replace(self.steps[0], command=replace(self.steps[0].command, name=name))

    def _append_step(self, command: TimelineCommand, events: Sequence[Event]) -> None:
        self.steps.append(Step(len(self.steps) + 1, self._time, command, tuple(events)))


class _ManualInputAdapter(InputProvider):
    """Removes the draw numbers from the rolls of `inputs`, and records the first question."""

    def __init__(self, inputs: InputProvider) -> None:
        self._inputs = inputs
        self.first_question: Asked | None = None

    def roll_dice(
        self, state: State, who: str, purpose: str, dice: Dice, faces_needed: bool
    ) -> tuple[RollResult, int | None]:
        self.first_question = self.first_question or Asked(who, purpose, dice.text)
        return self._inputs.roll_dice(state, who, purpose, dice, faces_needed)[0], None

    def choose_option(self, state: State, who: str, purpose: str, options: Sequence[str]) -> str:
        self.first_question = self.first_question or Asked(who, purpose, options=tuple(options))
        return self._inputs.choose_option(state, who, purpose, options)
