"""The named modifiers of attack rolls, damage and armour class."""

from ....events.vocabulary import Modifiers
from ...outcomes import filter_nonzero_modifiers
from ...parts.battlefield import is_in_reach
from ..conditions import FIGHTING_DEFENSIVELY, HELPLESS, PRONE, TOTAL_DEFENCE, TUMBLING
from ..sheet import UNARMED, Weapon, compute_ability_modifier
from ..state import SpellchromeCombatant, SpellchromeState


def get_attack_modifiers(attacker: SpellchromeCombatant, weapon: Weapon) -> Modifiers:
    sheet = attacker.sheet
    modifiers = {"base attack": sheet.get_base_attack(weapon)}
    if weapon.range:
        modifiers["dexterity"] = sheet.dexterity_modifier
    else:
        modifiers["strength"] = sheet.strength_modifier
        if PRONE in attacker.conditions:
            modifiers["prone"] = -4
    return modifiers | get_defensive_penalty(attacker)


def get_defensive_penalty(attacker: SpellchromeCombatant) -> Modifiers:
    return {"fighting defensively": -4} if FIGHTING_DEFENSIVELY in attacker.conditions else {}


def get_damage_modifiers(attacker: SpellchromeCombatant, weapon: Weapon) -> Modifiers:
    if weapon.range:
        return {}
    strength = attacker.sheet.strength_modifier
    return {"strength": strength, "two hands": max(0, strength // 2) if weapon.two_handed else 0}


def compute_armour_class(
    state: SpellchromeState,
    who: str,
    attacker: str | None = None,
    weapon: Weapon | None = None,
    *,
    is_touch: bool = False,
) -> Modifiers:
    """Return the terms of AC. Without `attacker` and `weapon`, omit those that depend on them."""
    defender = state[who]
    sheet, conditions = defender.sheet, defender.conditions
    modifiers = {"base": 10, "armour": 0 if is_touch else sheet.armour}
    if HELPLESS in conditions:
        modifiers["helpless"] = compute_ability_modifier(0)
    else:
        modifiers["dexterity"] = sheet.dexterity_modifier
    if "combat-awareness" in sheet.feats:
        modifiers["combat awareness"] = state.settings.combat_awareness
    if conditions:
        modifiers |= _get_stance_modifiers(state, defender)
        if weapon and PRONE in conditions:
            modifiers["prone"] = 4 if weapon.range else -4
    if _is_defended(state, who, attacker, weapon):
        modifiers["defended"] = 4
    return filter_nonzero_modifiers(modifiers)


def _get_stance_modifiers(state: SpellchromeState, defender: SpellchromeCombatant) -> Modifiers:
    """Only one stance counts, even if rulings have given two."""
    if TOTAL_DEFENCE in defender.conditions:
        return {"total defence": 4}
    if TUMBLING in defender.conditions:
        min_bonus = min(result.ac for result in state.settings.tumbling)
        return {"tumbling": defender.tumble_bonus or min_bonus}
    return {"fighting defensively": 2} if FIGHTING_DEFENSIVELY in defender.conditions else {}


def _is_defended(
    state: SpellchromeState, who: str, attacker: str | None, weapon: Weapon | None
) -> bool:
    for protector in state.combatants.values():
        if protector.ward != who or protector.is_helpless or protector.is_grappling:
            continue
        requires_guard = attacker and weapon and _is_armed_melee_attack(state[attacker], weapon)
        if is_in_reach(state, protector.name, who) and (not requires_guard or protector.is_guarded):
            return True
    return False


def _is_armed_melee_attack(attacker: SpellchromeCombatant, weapon: Weapon) -> bool:
    """A held melee weapon counts even if the attack is unarmed or a touch attack."""
    return bool(attacker.melee_weapons) if weapon.name == UNARMED else weapon.is_melee
