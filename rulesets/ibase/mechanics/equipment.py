"""Shields, armour class, and the loss of equipment."""

from ....events.vocabulary import Modifiers
from ...outcomes import change_stat, filter_nonzero_modifiers, gain_condition
from ...table import Table
from ..conditions import DISARMED, FLEEING
from ..data import ARMOUR_CLASSES, SHIELD, SHIELD_RESILIENCE, UNARMED
from ..events import ItemsDropped
from ..sheet import Settings, Sheet, Weapon, get_ability_modifier
from ..state import IBaseCombatant, IBaseState
from .weapons import get_weapon, is_magical, needs_two_hands


def is_shielded(state: IBaseState, who: str) -> bool:
    return FLEEING not in state[who].conditions and _holds_shield(state.settings, state[who])


def get_shield_resilience(sheet: Sheet) -> int:
    return SHIELD_RESILIENCE[sheet.shield] - sheet.shield_wear


def itemize_armour_class(state: IBaseState, who: str) -> Modifiers:
    """Return the terms of the armour class of `who`. A lower sum is better."""
    sheet = state[who].sheet
    worn_ac = ARMOUR_CLASSES[sheet.armour] - sheet.armour_plus
    if sheet.ac is not None and (sheet.ac < worn_ac or sheet.armour == "none"):
        terms = {"natural AC": sheet.ac}
    elif sheet.armour == "none":
        terms = {"unarmoured AC": worn_ac}
    else:
        terms = {f"{sheet.armour} AC": worn_ac + sheet.armour_plus, "magic": -sheet.armour_plus}
    terms[SHIELD] = -1 - sheet.shield_plus if is_shielded(state, who) else 0
    terms["dexterity"] = -get_ability_modifier(sheet.dexterity)
    return filter_nonzero_modifiers(terms)


def sacrifice_shield(table: Table[IBaseState], who: str) -> None:
    sheet = table.state[who].sheet
    if get_shield_resilience(sheet) > 1:
        change_stat(table, who, "shield_wear", sheet.shield_wear + 1, "sacrificed")
    else:
        _destroy_shield(table, who, "sacrificed")


def apply_critical_hit(table: Table[IBaseState], target: str) -> None:
    """Destroy the carried shield of `target`, or else the armour. Magical items do not break."""
    sheet, cause = table.state[target].sheet, "destroyed by a natural 20"
    if _carries_shield(table.state[target]):
        if not sheet.shield_plus:
            _destroy_shield(table, target, cause)
    elif not sheet.armour_plus:
        change_stat(table, target, "armour", "none", cause)


def apply_fumble(table: Table[IBaseState], who: str, weapon: Weapon | None) -> None:
    """Break `weapon` unless it is magical, and drop the other held items."""
    items = list_held_items(table.state, who)
    if weapon and weapon.name != UNARMED:
        items = [weapon.name, *(item for item in items if item != weapon.name)]
        if not is_magical(weapon):
            _break_weapon(table, who, items.pop(0))
    drop_items(table, who, items, "natural 1")


def list_held_items(state: IBaseState, who: str) -> list[str]:
    name = get_weapon(state.settings, state[who]).name
    return [name] * (name != UNARMED) + [SHIELD] * _holds_shield(state.settings, state[who])


def drop_items(table: Table[IBaseState], who: str, items: list[str], cause: str) -> None:
    if items:
        table.emit(ItemsDropped(who, tuple(items)))
        gain_condition(table, who, DISARMED, cause)


def _carries_shield(combatant: IBaseCombatant) -> bool:
    """Return True for a held or slung shield, and False for a dropped one."""
    return combatant.sheet.shield != "none" and SHIELD not in combatant.dropped_items


def _holds_shield(settings: Settings, combatant: IBaseCombatant) -> bool:
    """Return False for a shield that is slung because the weapon needs two hands."""
    if not _carries_shield(combatant):
        return False
    return not needs_two_hands(get_weapon(settings, combatant), combatant.sheet)


def _destroy_shield(table: Table[IBaseState], who: str, cause: str) -> None:
    for stat, value in ((SHIELD, "none"), ("shield_wear", 0), ("shield_plus", 0)):
        change_stat(table, who, stat, value, cause)


def _break_weapon(table: Table[IBaseState], who: str, name: str) -> None:
    sheet, cause = table.state[who].sheet, "broken by a natural 1"
    if sheet.weapon == name:
        change_stat(table, who, "weapon", UNARMED, cause)
    else:
        spares = list(sheet.spares)
        spares.remove(name)
        change_stat(table, who, "spares", spares, cause)
