"""The actions that spend an attack without moving: attack, trip, push back and knock down."""

from typing import Annotated

from ...actions import Intention, Who, about, check_opponent
from ...parts.battlefield import validate_reach
from ...table import Table
from ..events import AttackSpec, AttackSpent
from ..mechanics.attacks import (
    ATTACK_LIMIT_REASONS,
    execute_attack,
    find_attack_limit,
    get_attack_reach,
)
from ..state import SnSState
from .parameters import (
    DamageBonus,
    DefenceBonus,
    HitBonus,
    OtherWeapons,
    ResistBonus,
    WeaponName,
    match_weapons,
    validate_target_standing,
)


class AttackParameters(Intention, frozen=True, kw_only=True):
    target: Who
    weapon: WeaponName = None
    also: OtherWeapons = ()
    bonus: HitBonus = 0
    damage_bonus: DamageBonus = 0
    defence_bonus: DefenceBonus = 0


class TripParameters(Intention, frozen=True, kw_only=True):
    target: Who
    weapon: WeaponName = None
    bonus: HitBonus = 0
    defence_bonus: DefenceBonus = 0
    save_bonus: Annotated[int, about("added to the target's save")] = 0


class ShoveParameters(Intention, frozen=True, kw_only=True):
    target: Who
    bonus: Annotated[int, about("added to the actor's roll")] = 0
    resist_bonus: ResistBonus = 0


type AnyAttack = AttackParameters | TripParameters | ShoveParameters


def validate_attack(state: SnSState, attack: AnyAttack) -> None:
    check_opponent(state, attack, attack.target)
    if limit := find_attack_limit(state, attack.actor):
        raise attack.refusal(ATTACK_LIMIT_REASONS[limit], "no_attack_left", scope=limit)
    spec = _create_spec(state, attack)
    validate_target_standing(state, attack, spec.kind, attack.target)
    validate_reach(state, attack, attack.target, get_attack_reach(state[attack.actor].sheet, spec))


def resolve_attack(table: Table[SnSState], attack: AnyAttack) -> None:
    table.emit(AttackSpent(attack.actor))
    spec = _create_spec(table.state, attack)
    execute_attack(table, attack.actor, attack.target, attack.action, spec)


def _create_spec(state: SnSState, attack: AnyAttack) -> AttackSpec:
    match attack:
        case AttackParameters():
            return AttackSpec(
                weapons=match_weapons(state, attack, attack.weapon, attack.also),
                bonus=attack.bonus,
                damage_bonus=attack.damage_bonus,
                defence_bonus=attack.defence_bonus,
            )
        case TripParameters():
            return AttackSpec(
                kind="trip",
                weapons=match_weapons(state, attack, attack.weapon),
                bonus=attack.bonus,
                defence_bonus=attack.defence_bonus,
                resist_bonus=attack.save_bonus,
            )
        case ShoveParameters():
            return AttackSpec(
                kind="push-back" if attack.action == "push-back" else "knock-down",
                bonus=attack.bonus,
                resist_bonus=attack.resist_bonus,
            )
