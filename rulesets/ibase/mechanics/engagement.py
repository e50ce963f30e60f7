"""Which combatants are in melee with each other."""

from ....common.name_matching import format_list
from ...actions import Intention
from ...table import Table
from ..conditions import WITHDRAWING
from ..events import Disengaged, Engaged
from ..sheet import halve_amount
from ..state import IBaseState


def list_engaged_foes(state: IBaseState, who: str) -> list[str]:
    if state.over or state[who].defeated:
        return []
    # In a player's view of the state, an engagement can name a hidden, and so absent, combatant.
    names = state.engagements.get(who, ())
    return [name for name in names if name in state.combatants and not state[name].defeated]


def list_endangered_allies(state: IBaseState, who: str, target: str) -> list[str]:
    """Return the allies of `who` who are engaged with `target`."""
    side, names = state[who].side, list_engaged_foes(state, target)
    return [name for name in names if name != who and state[name].side == side]


def validate_not_engaged(state: IBaseState, intention: Intention, rule_text: str) -> None:
    if foes := list_engaged_foes(state, intention.actor):
        reason = f"{rule_text}, and they are engaged with {format_list(foes)}"
        raise intention.refusal(reason, "actor_engaged", foes=foes)


def validate_reach(state: IBaseState, intention: Intention, target: str) -> None:
    """Refuse a withdrawing `target` if the actor is too slow, or is engaged with another foe."""
    if WITHDRAWING in state[target].conditions:
        if state[intention.actor].sheet.speed < halve_amount(state[target].sheet.speed):
            reason = f"they are too slow to follow as {target} withdraws"
            raise intention.refusal(reason, "out_of_reach")
        if target not in list_engaged_foes(state, intention.actor):
            validate_not_engaged(state, intention, f"{target} has withdrawn")


def engage_target(table: Table[IBaseState], who: str, target: str) -> None:
    state = table.state
    if target not in state.engagements.get(who, ()) and state[who].side != state[target].side:
        table.emit(Engaged(who, target))


def disengage_combatant(table: Table[IBaseState], who: str) -> None:
    if table.state.engagements.get(who):
        table.emit(Disengaged(who))
