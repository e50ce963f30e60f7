"""The charge."""

from ...parts.battlefield import Route
from ..mechanics.attack_rolls import AttackContext, make_weapon_attack
from ..mechanics.equipment import select_melee_weapon
from ..mechanics.movement import RideBonus, RunFeet, plan_run, resolve_run
from ..mechanics.opportunity import provoke_melee_target, validate_threats
from ..mechanics.stances import validate_hostile_action
from ..sheet import Weapon
from ..state import SpellchromeState, SpellchromeTable
from .attack import WeaponAttackParameters


class ChargeParameters(WeaponAttackParameters, frozen=True, kw_only=True):
    default_cost = "full-round"

    feet: RunFeet = None
    ride_bonus: RideBonus = 0


def validate_charge(state: SpellchromeState, charge: ChargeParameters) -> None:
    validate_hostile_action(state, charge, charge.target)
    validate_threats(state, charge, charge.threats)
    _plan_charge(state, charge)


def resolve_charge(table: SpellchromeTable, charge: ChargeParameters) -> None:
    """Run straight in for one melee attack: +2 to hit and damage, +4 damage if mounted."""
    who, target = charge.actor, charge.target
    label, damage_bonus = ("mounted charge", 4) if table.state[who].ridden_mount else ("charge", 2)
    weapon, route = _plan_charge(table.state, charge)
    has_arrived = resolve_run(table, charge, route, charge.threats, charge.ride_bonus)
    if has_arrived and provoke_melee_target(table, who, target):
        to_hit = {label: 2, "situation": charge.bonus}
        damage = {label: damage_bonus, "situation": charge.damage_bonus}
        make_weapon_attack(table, AttackContext(who, target, charge.action), weapon, to_hit, damage)


def _plan_charge(state: SpellchromeState, charge: ChargeParameters) -> tuple[Weapon, Route]:
    weapon = select_melee_weapon(state, charge, charge.weapon)
    return weapon, plan_run(
        state, charge, charge.target, reach=weapon.reach, feet=charge.feet, is_charge=True
    )
