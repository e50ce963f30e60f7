"""Mounting, dismounting, the overrun and a mount's own attack."""

from typing import Annotated

from ....events.vocabulary import Attacked
from ...actions import DiceText, Who, about, validate_actor_standing
from ...outcomes import gain_condition
from ...parts.battlefield import Route, can_touch, validate_reach
from ...parts.geometry import SQUARE_FEET
from ..conditions import MOUNTED
from ..mechanics.action_economy import ActionParameters, update_turn_budget
from ..mechanics.attack_rolls import AttackContext, roll_attack, roll_damage
from ..mechanics.checks import roll_reflex_save
from ..mechanics.condition_changes import dismount_rider
from ..mechanics.modifiers import get_defensive_penalty
from ..mechanics.movement import RideBonus, RunFeet, plan_run, resolve_run
from ..mechanics.opportunity import Threats, validate_threats
from ..mechanics.stances import Defensively, apply_defensive_stance, validate_hostile_action
from ..sheet import Mount, Weapon
from ..state import SpellchromeState, SpellchromeTable

OVERRUN_DC = 15


class MountParameters(ActionParameters, frozen=True, kw_only=True):
    default_cost = "move"


class OverrunParameters(ActionParameters, frozen=True, kw_only=True):
    target: Who
    damage: Annotated[DiceText | None, about("if not the overrun_damage setting")] = None
    bonus: Annotated[int, about("added to the target's Reflex save")] = 0
    damage_bonus: Annotated[int, about("added to damage")] = 0
    feet: RunFeet = None
    ride_bonus: RideBonus = 0
    threats: Threats = ()
    defensively: Defensively = False


class MountAttackParameters(ActionParameters, frozen=True, kw_only=True):
    default_cost = "free"

    target: Who
    bonus: Annotated[int, about("added to hit")] = 0
    damage_bonus: Annotated[int, about("added to damage")] = 0


def validate_mount(state: SpellchromeState, intention: MountParameters) -> None:
    actor = state[intention.actor]
    if MOUNTED in actor.conditions:
        raise intention.refusal("they are already mounted", "actor_mounted")
    if actor.sheet.mount is None:
        raise intention.refusal("they have no mount or vehicle", "no_mount")
    validate_actor_standing(state, intention)
    if (square := actor.mount_at) and not can_touch(state, actor.name, square):
        reason = f"the {actor.sheet.mount.name} is at {square[0]},{square[1]}, out of reach"
        raise intention.refusal(reason, "out_of_reach", square=square)


def resolve_mount(table: SpellchromeTable, intention: MountParameters) -> None:
    """Get on one's mount or vehicle (a move action)."""
    gain_condition(table, intention.actor, MOUNTED, "climbs on")


def validate_dismount(state: SpellchromeState, intention: MountParameters) -> None:
    _require_ridden_mount(state, intention)


def resolve_dismount(table: SpellchromeTable, intention: MountParameters) -> None:
    """Get off, leaving it where it is (a move action)."""
    dismount_rider(table, intention.actor, "climbs off")


def validate_overrun(state: SpellchromeState, overrun: OverrunParameters) -> None:
    _require_ridden_mount(state, overrun)
    validate_hostile_action(state, overrun, overrun.target, defensively=overrun.defensively)
    validate_threats(state, overrun, overrun.threats)
    _plan_overrun(state, overrun)


def resolve_overrun(table: SpellchromeTable, overrun: OverrunParameters) -> None:
    """Ride or drive straight over someone, unless they make Reflex DC 15."""
    who, target = overrun.actor, overrun.target
    route = _plan_overrun(table.state, overrun)
    apply_defensive_stance(table, overrun, overrun.defensively)
    if not resolve_run(table, overrun, route, overrun.threats, overrun.ride_bonus):
        return
    if not route.feet:
        update_turn_budget(table, who, moves=table.state.turn_budget.moves + 1)
    # An overrun has no attack roll, so the penalty for fighting defensively lowers its DC.
    dc = OVERRUN_DC + sum(get_defensive_penalty(table.state[who]).values())
    is_avoided = roll_reflex_save(table, target, dc, overrun.bonus)
    table.emit(Attacked(who, target, overrun.action, "miss" if is_avoided else "hit"))
    if not is_avoided:
        dice = overrun.damage or table.state.settings.overrun_damage
        context = AttackContext(who, target, overrun.action)
        roll_damage(table, context, dice, {"situation": overrun.damage_bonus})


def validate_mount_attack(state: SpellchromeState, attack: MountAttackParameters) -> None:
    mount = _require_ridden_mount(state, attack)
    validate_hostile_action(state, attack, attack.target)
    if mount.damage is None:
        raise attack.refusal(f"the {mount.name} has no attack", "mount_has_no_attack")
    if "ride" not in state[attack.actor].sheet.skills:
        raise attack.refusal("it needs the ride skill", "insufficient_skill", skill="ride")
    if state.turn_budget.moves > 1:
        raise attack.refusal(f"the {mount.name} has moved twice this turn", "mount_moved_twice")
    if state.turn_budget.mount_attacked:
        reason = f"the {mount.name} has already attacked this turn"
        raise attack.refusal(reason, "mount_already_attacked")
    validate_reach(state, attack, attack.target, SQUARE_FEET)


def resolve_mount_attack(table: SpellchromeTable, attack: MountAttackParameters) -> None:
    """The mount's own attack, free once a turn if it has not moved twice."""
    mount = _require_ridden_mount(table.state, attack)
    update_turn_budget(table, attack.actor, mount_attacked=True)
    context = AttackContext(attack.actor, attack.target, attack.action)
    natural_weapon = Weapon(mount.name, mount.damage)
    to_hit = {"mount": mount.attack, "situation": attack.bonus}
    roll_attack(table, context, natural_weapon, to_hit, {"situation": attack.damage_bonus})


def _require_ridden_mount(state: SpellchromeState, intention: ActionParameters) -> Mount:
    if mount := state[intention.actor].ridden_mount:
        return mount
    raise intention.refusal("they are not on a mount or a vehicle", "not_mounted")


def _plan_overrun(state: SpellchromeState, overrun: OverrunParameters) -> Route:
    return plan_run(
        state, overrun, overrun.target, reach=SQUARE_FEET, feet=overrun.feet, is_charge=False
    )
