"""The actions that enter or leave a fight: `move`, `withdraw`, `flee` and `surrender`."""

from typing import Annotated

from ....events.vocabulary import Moved
from ...actions import Positive, Who, about, check_opponent
from ...outcomes import defeat_combatant, gain_condition, lose_condition
from ...table import Table
from ..conditions import CORNERED, FLED, FLEEING, SURRENDERED, WITHDRAWING
from ..mechanics.engagement import (
    disengage_combatant,
    engage_target,
    list_engaged_foes,
    validate_not_engaged,
    validate_reach,
)
from ..mechanics.initiative import MOVEMENT_PHASE, SURRENDER_PHASE, InitiativeParameters
from ..sheet import halve_amount
from ..state import IBaseState


class MoveParameters(InitiativeParameters, frozen=True, kw_only=True):
    preposition = "to"

    target: Annotated[Who | None, about("a foe to engage")] = None
    feet: Annotated[Positive | None, about("how far, if not their full speed", player=True)] = None

    def get_phase(self, state: IBaseState) -> int:
        return MOVEMENT_PHASE


class RetreatParameters(InitiativeParameters, frozen=True, kw_only=True):
    preposition = "from"

    def get_phase(self, state: IBaseState) -> int:
        return MOVEMENT_PHASE


class SurrenderParameters(InitiativeParameters, frozen=True, kw_only=True):
    def get_phase(self, state: IBaseState) -> int:
        return SURRENDER_PHASE


def validate_move(state: IBaseState, move: MoveParameters) -> None:
    _validate_speed(state, move)
    if move.feet and move.feet > (speed := state[move.actor].sheet.speed):
        raise move.refusal(
            f"their speed is {speed} feet", "too_far", distance=move.feet, limit=speed
        )
    validate_not_engaged(state, move, "one can only withdraw or flee from melee")
    if move.target:
        check_opponent(state, move, move.target)
        validate_reach(state, move, move.target)


def resolve_move(table: Table[IBaseState], move: MoveParameters) -> None:
    """Move, or close with a foe and engage them before anyone attacks."""
    table.emit(Moved(move.actor, move.action, move.feet or table.state[move.actor].sheet.speed))
    if move.target:
        engage_target(table, move.actor, move.target)


def validate_flee(state: IBaseState, retreat: RetreatParameters) -> None:
    if CORNERED in state[retreat.actor].conditions:
        reason = "they are cornered, and can only fight or surrender"
        raise retreat.refusal(reason, "actor_cornered")
    _validate_speed(state, retreat)


def resolve_flee(table: Table[IBaseState], retreat: RetreatParameters) -> None:
    """Run, and be gone at the round's end. Until then foes have +2, and a shield is no help."""
    gain_condition(table, retreat.actor, FLEEING, retreat.action)


def validate_withdraw(state: IBaseState, retreat: RetreatParameters) -> None:
    validate_flee(state, retreat)
    if not list_engaged_foes(state, retreat.actor):
        raise retreat.refusal("they are not in melee", "not_engaged")


def resolve_withdraw(table: Table[IBaseState], retreat: RetreatParameters) -> None:
    """Back out of melee at half speed. Only a foe whom nobody else engages can follow."""
    who = retreat.actor
    table.emit(Moved(who, "withdrawing at half speed", halve_amount(table.state[who].sheet.speed)))
    gain_condition(table, who, WITHDRAWING, retreat.action)
    disengage_combatant(table, who)


def resolve_surrender(table: Table[IBaseState], surrender: SurrenderParameters) -> None:
    """Give up, once the round's attacks are done."""
    defeat_combatant(table, surrender.actor, SURRENDERED, surrender.action, None)


def resolve_escapes(table: Table[IBaseState]) -> None:
    """End `fleeing` for everyone. Each escapes if possible, and otherwise surrenders."""
    state = table.state
    for who, combatant in state.combatants.items():
        if FLEEING not in combatant.conditions:
            continue
        lose_condition(table, who, FLEEING, "the round ends")
        if combatant.defeated or not state.get_foes(who):
            continue
        if CORNERED in combatant.conditions or not combatant.sheet.speed:
            defeat_combatant(table, who, SURRENDERED, "no way to flee", None)
        else:
            table.emit(Moved(who, FLEEING, combatant.sheet.speed))
            disengage_combatant(table, who)
            defeat_combatant(table, who, FLED, "got away", None)


def _validate_speed(state: IBaseState, intention: InitiativeParameters) -> None:
    if not state[intention.actor].sheet.speed:
        raise intention.refusal("their speed is 0 feet", "actor_too_slow", speed=0)
