"""The charge and call-off actions."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from ....events.vocabulary import Remarked, Square
from ...actions import Intention, about, check_opponent, validate_actor_standing
from ...outcomes import gain_condition
from ...parts.battlefield import is_in_reach, measure_feet
from ...parts.geometry import measure_distance
from ...parts.route_planning import validate_single_destination
from ...table import Table
from ..conditions import CHARGING
from ..events import DEFAULT_ATTACK, AttackSpec, ChargeBegun
from ..mechanics.attacks import SHOVES
from ..mechanics.braces import trigger_braces
from ..mechanics.charges import (
    MAX_CHARGE_FEET,
    advance_charge,
    create_charge_move,
    get_charge_reach,
)
from ..mechanics.interruptions import end_charge
from ..mechanics.movement import plan_movement
from ..mechanics.reactions import ReactionParameters, resolve_reactions, validate_reactions
from ..state import CHARGE, SnSState
from .parameters import (
    DamageBonus,
    DefenceBonus,
    OtherWeapons,
    ResistBonus,
    WeaponName,
    list_weapon_options,
    match_weapons,
    validate_target_standing,
)

_CONFLICT = "conflicting_parameters"


class ChargeParameters(ReactionParameters, frozen=True, kw_only=True):
    to: Annotated[
        Square | None, about("charge to this square instead, with no blow", player=True)
    ] = None
    feet: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_CHARGE_FEET)] | None,
        about("the distance to run, where there are no positions", player=True),
    ] = None
    blow: Annotated[
        Literal["attack", "push-back", "knock-down"], about("how it ends", player=True)
    ] = "attack"
    back: Annotated[bool, about("the target's back is turned, so the blow is free")] = False
    weapon: WeaponName = None
    also: OtherWeapons = ()
    bonus: Annotated[int, about("added to hit, to push back or to knock down")] = 0
    damage_bonus: DamageBonus = 0
    defence_bonus: DefenceBonus = 0
    resist_bonus: ResistBonus = 0
    continues: Annotated[
        bool, about("keep the length of a charge that has not stopped", player=True)
    ] = True


def list_charge_options(state: SnSState, who: str) -> dict[str, list[Any]]:
    return list_weapon_options(state, who) | {"blow": ["attack", *SHOVES]}


def validate_charge(state: SnSState, charge: ChargeParameters) -> None:
    who = charge.actor
    validate_actor_standing(state, charge)
    if not state[who].sheet.charge:
        raise charge.refusal("their charge distance is 0", "actor_too_slow", speed=0)
    declaration = _create_declaration(state, charge)
    if not declaration.run_up and (state.get_usage(who).feet or who in state.charges):
        raise charge.refusal("they have already moved in this segment", "already_moved")
    if charge.target:
        check_opponent(state, charge, charge.target)
        validate_target_standing(state, charge, charge.blow, charge.target)
    elif charge.back or declaration.blow != DEFAULT_ATTACK:
        raise charge.refusal("a charge with no target ends in no blow", "missing_target")
    if charge.blow == "attack" and charge.resist_bonus:
        reason = "resist-bonus is for blow=push-back or blow=knock-down"
        raise charge.refusal(reason, _CONFLICT, parameter="resist_bonus")
    uses_weapon = declaration.blow.weapons or charge.damage_bonus or charge.defence_bonus
    if charge.blow != "attack" and uses_weapon:
        reason = f"a {charge.blow} is might against might, with no weapon or damage"
        raise charge.refusal(reason, _CONFLICT, parameter="blow")
    _validate_destination(state, charge, declaration)
    validate_reactions(state, charge)


def resolve_charge(table: Table[SnSState], charge: ChargeParameters) -> None:
    """Run at someone, segment after segment, for +2 or (over 10 feet) +4 to the blow."""
    declaration = _create_declaration(table.state, charge)
    table.emit(declaration)
    if declaration.run_up:
        table.emit(Remarked(charge.actor, f"continues a charge of {declaration.run_up} feet"))
    gain_condition(table, charge.actor, CHARGING, CHARGE)
    trigger_braces(table, charge.actor)
    resolve_reactions(table, charge)
    advance_charge(table, charge.actor)


def validate_call_off(state: SnSState, intention: Intention) -> None:
    if not state.get_active_charge(intention.actor):
        raise intention.refusal("they have no charge under way", "not_charging")


def resolve_call_off(table: Table[SnSState], intention: Intention) -> None:
    """Stop a charge that is under way. Its penalties last out the segment."""
    end_charge(table, intention.actor, "called off")


def _validate_destination(
    state: SnSState, charge: ChargeParameters, declaration: ChargeBegun
) -> None:
    who, target, move = charge.actor, charge.target, create_charge_move(declaration)
    validate_single_destination(move)
    start = state[who].at
    if start is None or (target and measure_feet(state, who, target) is None):
        if charge.feet is None or charge.to:
            reason = "there are no squares to measure it by; give its length as feet=N"
            raise charge.refusal(reason, "no_position")
        return
    goal = state[target].at if target else charge.to
    if goal is None:
        raise charge.refusal("say where to: a combatant, or to=X,Y", "missing_destination")
    if charge.feet is not None:
        reason = "the map gives its length, so leave out feet"
        raise charge.refusal(reason, _CONFLICT, parameter="feet")
    if (distance := measure_distance(start, goal)) > MAX_CHARGE_FEET:
        reason = f"the limit for a charge is {MAX_CHARGE_FEET:,} feet"
        raise charge.refusal(reason, "too_far", distance=distance, limit=MAX_CHARGE_FEET)
    reach = get_charge_reach(state, declaration)
    # A charger who changes to a target that is already in reach needs no path.
    if not (who in state.charges and target and is_in_reach(state, who, target, reach)):
        plan_movement(state, move, MAX_CHARGE_FEET, reach)


def _create_declaration(state: SnSState, charge: ChargeParameters) -> ChargeBegun:
    spec = AttackSpec(
        kind=charge.blow,
        weapons=match_weapons(state, charge, charge.weapon, charge.also),
        bonus=charge.bonus,
        damage_bonus=charge.damage_bonus,
        defence_bonus=charge.defence_bonus,
        resist_bonus=charge.resist_bonus,
    )
    return ChargeBegun(
        who=charge.actor,
        target=charge.target,
        to=charge.to,
        feet=charge.feet,
        blow=spec,
        back=charge.back,
        run_up=state.run_ups.get(charge.actor, 0) if charge.continues else 0,
    )
