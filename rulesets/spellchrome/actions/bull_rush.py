"""The bull rush, which pushes its target straight back."""

from typing import Annotated

from msgspec import Meta

from ....events.vocabulary import Moved, Remarked
from ...actions import about
from ...parts.battlefield import (
    Route,
    plan_push,
    push_combatant,
    remove_hidden_foes,
    validate_reach,
)
from ...parts.geometry import SQUARE_FEET, measure_distance
from ...table import stage
from ..mechanics.action_economy import ActionCost, update_turn_budget
from ..mechanics.checks import roll_reflex_save
from ..mechanics.condition_changes import knock_prone, leave_grapple
from ..mechanics.manoeuvres import (
    ManoeuvreParameters,
    get_strength_check_modifiers,
    record_opposed_result,
    roll_opposed_margin,
)
from ..mechanics.modifiers import get_defensive_penalty
from ..mechanics.movement import RideBonus, RunFeet, plan_run, resolve_run
from ..mechanics.opportunity import Threats, provoke_melee_target, validate_threats
from ..mechanics.stances import Defensively, apply_defensive_stance, validate_hostile_action
from ..state import SpellchromeState, SpellchromeTable

FAILURE_SAVE_DC = 12
MARGIN_PER_SQUARE = 5


class BullRushParameters(ManoeuvreParameters, frozen=True, kw_only=True):
    charge: Annotated[bool, about("as part of a charge: +2, and a full round", player=True)] = False
    feet: RunFeet = None
    push: Annotated[int, Meta(ge=SQUARE_FEET), about("push no further than this", player=True)] = (
        1_000
    )
    save_bonus: Annotated[int, about("added to the Reflex save after a failure")] = 0
    ride_bonus: RideBonus = 0
    threats: Threats = ()
    defensively: Defensively = False

    def get_cost(self, state: SpellchromeState) -> ActionCost:
        return "full-round" if self.charge else "standard"


def list_bull_rush_options(state: SpellchromeState, who: str) -> dict[str, list[bool]]:
    return {"charge": [False, True]}


def validate_bull_rush(state: SpellchromeState, rush: BullRushParameters) -> None:
    validate_hostile_action(state, rush, rush.target, defensively=rush.defensively)
    if rush.charge and rush.defensively:
        reason = "defensively needs a standard action, and a charge is a full round"
        raise rush.refusal(reason, "conflicting_parameters")
    validate_threats(state, rush, rush.threats)
    if state[rush.target].sheet.ultra_armour and not state[rush.actor].sheet.ultra_armour:
        raise rush.refusal("only ultra armour can rush ultra armour", "target_has_ultra_armour")
    if not rush.charge:
        validate_reach(state, rush, rush.target, SQUARE_FEET)
        if rush.feet:
            reason = "feet is the length of a charge, and charge is not set"
            raise rush.refusal(reason, "conflicting_parameters")
    _plan_approach(state, rush)


def resolve_bull_rush(table: SpellchromeTable, rush: BullRushParameters) -> None:
    """Opposed Strength pushes them 5 feet, and 5 more for each 5 points if followed."""
    route = _plan_approach(table.state, rush)
    apply_defensive_stance(table, rush, rush.defensively)
    has_arrived = resolve_run(table, rush, route, rush.threats, rush.ride_bonus)
    if has_arrived and provoke_melee_target(table, rush.actor, rush.target):
        _resolve_strength_check(table, rush)


def _plan_approach(state: SpellchromeState, rush: BullRushParameters) -> Route:
    return plan_run(
        state, rush, rush.target, reach=SQUARE_FEET, feet=rush.feet, is_charge=rush.charge
    )


@stage
def _resolve_strength_check(table: SpellchromeTable, rush: BullRushParameters) -> None:
    state, who = table.state, rush.actor
    actor_modifiers = get_strength_check_modifiers(state[who].sheet) | {"charge": 2 * rush.charge}
    actor_modifiers |= get_defensive_penalty(state[who])
    target_modifiers = get_strength_check_modifiers(state[rush.target].sheet)
    margin = roll_opposed_margin(table, rush, "bull rush", actor_modifiers, target_modifiers)
    record_opposed_result(table, who, "bull rush", margin, is_win=margin > 0)
    if margin > 0:
        remaining_feet = 0 if state.turn_budget.stepped else _get_remaining_feet(state, rush)
        margin_feet = SQUARE_FEET * (1 + margin // MARGIN_PER_SQUARE)
        max_feet = min(margin_feet, remaining_feet, rush.push) // SQUARE_FEET * SQUARE_FEET
        _push_target(table, rush, max(SQUARE_FEET, max_feet))
    else:
        table.emit(Remarked(who, "is thrown back to where they came from"))
        if not roll_reflex_save(table, who, FAILURE_SAVE_DC, rush.save_bonus):
            knock_prone(table, who, "failed bull rush")


def _get_remaining_feet(state: SpellchromeState, rush: BullRushParameters) -> int:
    """Return the actor's movement limit, less all their movement this turn, including a charge."""
    limit = state[rush.actor].current_speed * (2 if rush.charge else 1)
    return limit - sum(state.feet_moved.values())


def _push_target(table: SpellchromeTable, rush: BullRushParameters, max_feet: int) -> None:
    """The actor ends in the last square that the target left, if they have movement remaining."""
    state, who, target = table.state, rush.actor, rush.target
    # The distance in the question ignores hidden foes, so that it cannot locate one.
    feet = plan_push(remove_hidden_foes(state, who, target), target, who, max_feet).feet
    if feet > SQUARE_FEET and not table.confirm(who, f"follow, to push {feet} feet"):
        feet = SQUARE_FEET
    if not plan_push(state, target, who, feet).feet:
        table.emit(Remarked(target, "has no room to be pushed into"))
        return
    leave_grapple(table, target, "pushed away")
    push_route = push_combatant(table, target, who, feet, "pushed")
    if _get_remaining_feet(state, rush) < SQUARE_FEET:
        table.emit(Remarked(who, "has no movement left to follow with"))
        return
    target_squares = [state[target].at, *(step.square for step in push_route.path)]
    origin, destination = state[who].at, target_squares[-2] if push_route.path else None
    followed_feet = measure_distance(origin, destination) if origin and destination else feet
    table.emit(Moved(who, rush.action, followed_feet, destination))
    update_turn_budget(table, who, moves=max(1, table.state.turn_budget.moves))
