"""Resolves the command inside an amendment against the fight as it was at that step."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...common.errors import Refused
from ...common.name_matching import format_list
from ...events.commands import Add, Amend, Answer, Do, Entrant, SetStats, Start
from ...events.steps import Step
from ...rulesets.contract import Ruleset
from ...rulesets.handlers.stat_updates import CURRENT_HP, TEMP_HP, resolve_deltas
from ...rulesets.reducers import replace_stat
from ...rulesets.state import State
from ..history import FightHistory
from ..parsing.command_resolver import CommandResolver
from .rewriter import find_live_index


class Amendment(Struct, frozen=True):
    """An amendment's step. It is not `stored` after a dry run."""

    step: Step
    stored: bool


def resolve_amendment(history: FightHistory, amend: Amend) -> Amend:
    """A `SetStats` in place of a `Start` or an `Add` corrects that step's roster."""
    history.validate_step_number(amend.step)
    index = find_live_index(history, amend.step)
    original = history.timeline.live[index].command
    if (command := amend.command) is None:
        return replace(amend, dropped=())
    corrects_roster = isinstance(command, SetStats) and isinstance(original, Start | Add)
    state = history.compute_state(index + 1 if corrects_roster else max(index, 1)).state
    command = CommandResolver(history.ruleset, state).resolve_command(command)
    if isinstance(command, SetStats) and isinstance(original, Start | Add):
        entrants = {entrant.name: entrant for entrant in original.entrants}
        if absent_names := [name for name in command.targets if name not in entrants]:
            message = f"{format_list(absent_names)} did not join in step {amend.step}"
            raise Refused(message, "not_in_step", step=amend.step)
        for name in command.targets:
            entrants[name] = _update_entrant(history.ruleset, state, entrants[name], command)
        command = replace(original, entrants=tuple(entrants.values()))
    if isinstance(command, Do) and isinstance(original, Do):
        command = replace(command, defer=original.defer)
    if isinstance(command, Answer) and isinstance(original, Answer):
        command = replace(command, question=command.question or original.question)
    return replace(amend, command=command, dropped=())


def _update_entrant(ruleset: Ruleset, state: State, entrant: Entrant, update: SetStats) -> Entrant:
    current_stats = msgspec.to_builtins(state[entrant.name].sheet) | {TEMP_HP: entrant.temp_hp}
    deltas = {_to_roster_key(path): delta for path, delta in update.deltas.items()}
    stats = update.stats | resolve_deltas(ruleset, entrant.name, current_stats, deltas)
    temp_hp, sheet = stats.pop(TEMP_HP, entrant.temp_hp), entrant.sheet
    for stat, value in stats.items():
        sheet = replace_stat(sheet, _to_roster_key(stat), value)
    player = entrant.player if update.player is None else update.player or None
    return replace(entrant, sheet=sheet, at=update.at or entrant.at, temp_hp=temp_hp, player=player)


def _to_roster_key(stat: str) -> str:
    """In a roster entry, `set hp=` means the maximum."""
    return "hp" if stat == CURRENT_HP else stat
