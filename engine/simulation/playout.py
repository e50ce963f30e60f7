"""Plays one fight to its end, in memory."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from ...common.errors import Refused
from ...events.commands import ActionCommand, SetVisibility
from ...events.dice import Dice, RollResult
from ...events.steps import Step
from ...events.vocabulary import Event
from ...rulesets.contract import Ruleset
from ...rulesets.state import State
from ...rulesets.table import InputProvider, Table
from ..inputs.providers import ResumingInputProvider, filter_input_events
from .tactic_runner import Tactic, choose_next_command

_MAX_COMMANDS_PER_COMBATANT_ROUND = 200

type CommandRunner = Callable[[Ruleset, State, ActionCommand, InputProvider], Table[State]]


class SimulationStart(Struct, frozen=True):
    """`action_steps` are the steps of an action that starts in `state`, and is finished first."""

    state: State
    action_steps: Sequence[Step] = ()


class Playout(Struct, frozen=True, kw_only=True):
    """The result of one fight. `winner` is None in a stalemate or a draw."""

    winner: str | None
    is_stalemate: bool
    last_round: int
    defeated_names: list[str]
    event_count: int


class SimulatedInputProvider(InputProvider):
    """Rolls pseudorandom dice from `seed`, and takes the first option of every choice."""

    def __init__(self, seed: str) -> None:
        # Of `Random`'s methods, only `random()` is stable across Python versions.
        uniform = Random(seed).random
        self._next_face: Callable[[int], int] = lambda sides: int(uniform() * sides) + 1

    def roll_dice(
        self, state: State, who: str, purpose: str, dice: Dice, faces_needed: bool
    ) -> tuple[RollResult, int | None]:
        return dice.throw(self._next_face), None

    def choose_option(self, state: State, who: str, purpose: str, options: Sequence[str]) -> str:
        return options[0]


class _UnorderedResumingProvider(InputProvider):
    """Replays each roller's inputs separately: concurrent questions are answered in any order."""

    def __init__(self, events: Iterable[Event], fallback: InputProvider) -> None:
        inputs = filter_input_events(events)
        self._fallback = fallback
        self._providers = {
            who: ResumingInputProvider([event for event in inputs if event.who == who], fallback)
            for who in {event.who for event in inputs}
        }

    def roll_dice(
        self, state: State, who: str, purpose: str, dice: Dice, faces_needed: bool
    ) -> tuple[RollResult, int | None]:
        provider = self._providers.get(who, self._fallback)
        return provider.roll_dice(state, who, purpose, dice, faces_needed)

    def choose_option(self, state: State, who: str, purpose: str, options: Sequence[str]) -> str:
        return self._providers.get(who, self._fallback).choose_option(state, who, purpose, options)


def replay_action(
    ruleset: Ruleset, start: SimulationStart, fallback: InputProvider, run_command: CommandRunner
) -> tuple[State, int]:
    """Run the action of `start` with its recorded inputs. Return the state and the event count."""
    if not (steps := start.action_steps):
        return start.state, 0
    inputs = _UnorderedResumingProvider((e for step in steps for e in step.events), fallback)
    table = run_command(ruleset, start.state, cast(ActionCommand, steps[0].command), inputs)
    state = table.state
    # A visibility change during an open question does not affect that action, as in play.
    for command in (step.command for step in steps[1:]):
        if isinstance(command, SetVisibility) and (
            targets := tuple(name for name in command.targets if name in state.combatants)
        ):
            state = run_command(ruleset, state, replace(command, targets=targets), fallback).state
    return state, len(table.events)


def run_playout(
    ruleset: Ruleset,
    start: SimulationStart,
    *,
    seed: str,
    tactic: Tactic,
    round_limit: int,
    run_command: CommandRunner,
) -> Playout:
    """Play until the fight is over, or for `round_limit` more rounds."""
    inputs = SimulatedInputProvider(seed)
    state, event_count = replay_action(ruleset, start, inputs, run_command)
    current_round, remaining_command_count = -1, 0
    last_round = max(state.round, 1) + round_limit - 1
    while not state.over and state.round <= last_round:
        if state.round != current_round:
            current_round = state.round
            remaining_command_count = _MAX_COMMANDS_PER_COMBATANT_ROUND * len(state.combatants)
        if not (remaining_command_count := remaining_command_count - 1):
            message = f"the tactic never ends round {current_round}: it must return None when done"
            raise Refused(message, "endless_tactic", round=current_round)
        table = run_command(ruleset, state, choose_next_command(ruleset, state, tactic), inputs)
        state, event_count = table.state, event_count + len(table.events)
    active_sides = state.get_active_sides()
    return Playout(
        winner=active_sides[0] if len(active_sides) == 1 else None,
        is_stalemate=len(active_sides) > 1,
        last_round=min(state.round, last_round),
        defeated_names=[name for name, combatant in state.combatants.items() if combatant.defeated],
        event_count=event_count,
    )
