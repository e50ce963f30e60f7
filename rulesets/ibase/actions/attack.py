"""The weapon actions: `attack`, `throw` and `pick-up`."""

from typing import Annotated

from ....common.errors import Refused
from ....common.name_matching import match_name
from ...actions import Intention, Slug, about, check_opponent
from ...outcomes import inflict_damage, lose_condition
from ...table import Table
from ..conditions import DISARMED
from ..data import UNARMED
from ..events import ItemsDropped, ItemsPickedUp, WeaponDrawn
from ..mechanics.creatures import is_undead
from ..mechanics.engagement import engage_target, validate_reach
from ..mechanics.initiative import MELEE_PHASE, MISSILE_PHASE
from ..mechanics.to_hit import ToHitParameters, roll_to_hit, validate_missile
from ..mechanics.weapons import (
    get_weapon,
    is_immune,
    is_launcher,
    is_magical,
    list_carried_weapons,
    list_usable_weapons,
)
from ..sheet import Weapon, get_ability_modifier, halve_amount
from ..state import IBaseState


class AttackParameters(ToHitParameters, frozen=True, kw_only=True):
    weapon: Annotated[
        Slug | None, about("a spare or unarmed, if not the weapon in hand", player=True)
    ] = None

    def get_phase(self, state: IBaseState) -> int:
        try:
            return MISSILE_PHASE if is_launcher(_select_weapon(state, self)) else MELEE_PHASE
        except Refused:  # A ruling removed the weapon after the declaration.
            return MELEE_PHASE


class ThrowParameters(ToHitParameters, frozen=True, kw_only=True):
    weapon: Annotated[Slug | None, about("if not the first that can be thrown", player=True)] = None


def list_weapon_options(state: IBaseState, actor: str) -> dict[str, list[str]]:
    return {"weapon": list(dict.fromkeys(list_usable_weapons(state[actor])))}


def validate_attack(state: IBaseState, attack: AttackParameters) -> None:
    check_opponent(state, attack, attack.target)
    if is_launcher(_select_weapon(state, attack)):
        validate_missile(state, attack)
    else:
        validate_reach(state, attack, attack.target)


def resolve_attack(table: Table[IBaseState], attack: AttackParameters) -> None:
    """Strike in melee, or shoot with a bow, crossbow or sling."""
    state, actor = table.state, attack.actor
    weapon = _select_weapon(state, attack)
    if attack.weapon and weapon != get_weapon(state.settings, state[actor]):
        table.emit(WeaponDrawn(actor, weapon.name))
    if not (is_missile := is_launcher(weapon)):
        engage_target(table, actor, attack.target)
    _resolve_weapon_attack(table, attack, weapon, is_missile=is_missile)


def validate_throw(state: IBaseState, throw: ThrowParameters) -> None:
    check_opponent(state, throw, throw.target)
    _select_thrown_weapon(state, throw)
    validate_missile(state, throw)


def resolve_throw(table: Table[IBaseState], throw: ThrowParameters) -> None:
    """Throw a dagger, hand-axe, warhammer or spear. It is gone until it is picked up."""
    weapon = _select_thrown_weapon(table.state, throw)
    count_before = list_usable_weapons(table.state[throw.actor]).count(weapon.name)
    _resolve_weapon_attack(table, throw, weapon, is_missile=True)
    # After a fumble, the weapon is already broken or dropped.
    if list_usable_weapons(table.state[throw.actor]).count(weapon.name) == count_before:
        table.emit(ItemsDropped(throw.actor, (weapon.name,)))


def validate_pick_up(state: IBaseState, intention: Intention) -> None:
    combatant = state[intention.actor]
    if not combatant.dropped_items and DISARMED not in combatant.conditions:
        raise intention.refusal("they have dropped nothing", "nothing_dropped")


def resolve_pick_up(table: Table[IBaseState], intention: Intention) -> None:
    """Recover all that was dropped or thrown."""
    if items := table.state[intention.actor].dropped_items:
        table.emit(ItemsPickedUp(intention.actor, items))
    lose_condition(table, intention.actor, DISARMED, intention.action)


def _resolve_weapon_attack(
    table: Table[IBaseState], intention: ToHitParameters, weapon: Weapon, *, is_missile: bool
) -> None:
    if (target := roll_to_hit(table, intention, weapon, is_missile=is_missile)) is None:
        return
    actor, target_sheet = intention.actor, table.state[target].sheet
    strength = 0 if is_missile else get_ability_modifier(table.state[actor].sheet.strength)
    modifiers = {"strength": strength, "magic": weapon.plus, "situation": intention.damage_bonus}
    rolled = table.roll(actor, "damage", weapon.damage, modifiers).total
    dealt = max(1, rolled)
    changes = {"minimum": dealt - rolled}
    if is_immune(target_sheet, weapon):
        changes["skeleton"] = -dealt
    elif is_undead(target_sheet) and not (is_magical(weapon) or weapon.silvered):
        changes["undead"] = halve_amount(dealt) - dealt
    inflict_damage(table, actor, target, intention.action, rolled, changes)


def _select_weapon(state: IBaseState, intention: AttackParameters | ThrowParameters) -> Weapon:
    combatant, name = state[intention.actor], intention.weapon
    if name is not None:
        carried_names = dict.fromkeys([*list_carried_weapons(combatant.sheet), UNARMED])
        try:
            name = match_name(name, carried_names, "weapon")
        except Refused as error:
            reason = f"among what they carry, {error}"
            raise intention.refusal(reason, error.code, **error.parameters) from None
        if name not in list_usable_weapons(combatant):
            reason = f"their {name} is on the ground; pick-up recovers it"
            raise intention.refusal(reason, "weapon_unavailable", weapon=name)
    return get_weapon(state.settings, combatant, name)


def _select_thrown_weapon(state: IBaseState, throw: ThrowParameters) -> Weapon:
    if throw.weapon:
        weapon = _select_weapon(state, throw)
        if weapon.use != "thrown":
            reason = f"{weapon.name} cannot be thrown"
            raise throw.refusal(reason, "wrong_weapon", weapon=weapon.name)
        return weapon
    combatant = state[throw.actor]
    for name in list_usable_weapons(combatant):
        if (weapon := get_weapon(state.settings, combatant, name)).use == "thrown":
            return weapon
    raise throw.refusal("they have no weapon to throw", "no_missile_weapon")
