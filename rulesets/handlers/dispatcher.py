"""Runs one command through the rules. Play, audit, amendment and simulation all use it."""

from typing import Any

from ...common.errors import Refused
from ...events import commands
from ...events.dice import ALGORITHM
from ...events.vocabulary import FightEnded, FightResumed, FightStarted
from ..contract import Ruleset, validate_not_over
from ..state import State
from ..table import InputProvider, InputRequired, Table
from .combatants import add_entrants, complete_settings
from .rulings import apply_ruling


def run_command[S: State](
    ruleset: Ruleset[S], state: S, command: commands.ActionCommand, inputs: InputProvider
) -> Table[S]:
    """Return the table after `command`. If it needs more input, the last event is `Asked`."""
    table = Table(ruleset, state, inputs)
    try:
        _dispatch_command(ruleset, table, command)
        # Visibility can change in mid-action, when the fight must not be concluded yet.
        if not isinstance(command, commands.SetVisibility):
            _update_fight_outcome(ruleset, table)
    except InputRequired as required:
        table.emit(required.question)
    return table


def _dispatch_command(ruleset: Ruleset, table: Table[Any], command: commands.ActionCommand) -> None:
    # An amendment can remove a combatant whom a later command names.
    for name in _get_named_combatants(command):
        if name not in table.state.combatants:
            raise Refused(f"{name} is not in the fight", "not_in_fight", name=name)
    match command:
        case commands.Do():
            _handle_do(ruleset, table, command)
        case commands.Next():
            _handle_next(ruleset, table, command)
        case commands.Start():
            _handle_start(ruleset, table, command)
        case commands.End():
            validate_not_over(table.state)
            table.emit(FightEnded(_find_winner(table.state), called=True))
            ruleset.on_fight_ended(table)
        case commands.Roll():
            table.roll(command.who, command.purpose, command.dice, faces=command.faces)
        case _:
            apply_ruling(ruleset, table, command)


def _get_named_combatants(command: commands.ActionCommand) -> tuple[str, ...]:
    if isinstance(command, commands.Do):
        return command.actors
    targets: tuple[str, ...] = getattr(command, "targets", ())
    return (*targets, source) if (source := getattr(command, "by", None)) else targets


def _handle_start(ruleset: Ruleset, table: Table[State], start: commands.Start) -> None:
    settings = complete_settings(ruleset, start.settings)
    table.emit(
        FightStarted(ruleset.name, ruleset.version, start.dice, start.seed, ALGORITHM, settings)
    )
    add_entrants(ruleset, table, start.entrants, ruling=False)
    if start.entrants and not start.paused:
        ruleset.begin_fight(table)


def _handle_do(ruleset: Ruleset, table: Table[State], command: commands.Do) -> None:
    intentions = [ruleset.create_intention(table.state, who, command) for who in command.actors]
    if table.state.in_progress:
        ruleset.declare_intentions(table, intentions, defer=command.defer)
    else:
        ruleset.resolve_immediately(table, intentions)


def _handle_next(ruleset: Ruleset, table: Table[State], command: commands.Next) -> None:
    validate_not_over(table.state)
    if not table.state.combatants:
        raise Refused("nobody is in the fight", "no_combatants")
    if not (current_round := table.state.round):
        ruleset.begin_fight(table)
        return
    ruleset.advance_turn(table)
    while command.whole_round and table.state.round == current_round:
        if ruleset.is_decided(table.state):
            break
        ruleset.advance_turn(table)


def _update_fight_outcome(ruleset: Ruleset, table: Table[Any]) -> None:
    state: State = table.state
    if not state.round or state.called:
        return
    if ruleset.is_decided(state):
        if not state.over:
            table.emit(FightEnded(_find_winner(state)))
    elif state.over and len(state.get_active_sides()) > 1:
        table.emit(FightResumed())
        ruleset.resume_fight(table)


def _find_winner(state: State) -> str | None:
    sides = state.get_active_sides()
    return sides[0] if len(sides) == 1 and len(state.get_sides()) > 1 else None
