"""Validation of stat blocks and settings, including the equipment rules."""

from ....common.errors import Refused
from ....common.name_matching import create_unknown_name_error, format_list
from ...introspection import reject_duplicates, reject_misspellings, reject_reserved_name
from ...table import NO
from ..data import KNOWN_KINDS, SHIELD, UNARMED
from ..sheet import Settings, Sheet, get_ability_modifier, is_monster
from .creatures import get_build, parse_hit_dice
from .equipment import get_shield_resilience
from .weapons import is_too_large, list_carried_weapons, needs_two_hands, parse_weapon


def validate_definitions(settings: Settings) -> None:
    for spell in settings.spell:
        name = spell.name
        if (spell.damage is None) == (spell.healing is None):
            message = f"the spell {name} needs either damage or healing"
            raise Refused(message, "invalid_value", key="spell", name=name)
        if spell.healing and spell.save != "none":
            message = f"the spell {name} heals, so its save must be none"
            raise Refused(message, "invalid_value", key="save", name=name)
        if name in (NO, "heal") or "." in name:
            raise Refused(f"a spell cannot be called {name}", "reserved_name", name=name)
    reject_duplicates((spell.name for spell in settings.spell), "spell")
    for weapon in settings.weapon:
        reject_reserved_name(weapon.name, (UNARMED, SHIELD), "weapon")


def validate_sheet(sheet: Sheet, settings: Settings) -> None:
    reject_misspellings(sheet.kind.split("-"), KNOWN_KINDS, "kind")
    if is_monster(sheet):
        _validate_monster(sheet)
    else:
        _validate_character(sheet)
    _validate_weapons(sheet, settings)
    _validate_protection(sheet)
    spell_names = [spell.name for spell in settings.spell]
    for name in (*sheet.spells, *sheet.spells_used):
        if name not in spell_names:
            raise create_unknown_name_error(name, spell_names, "[[spell]] called")


def _validate_monster(sheet: Sheet) -> None:
    parse_hit_dice(sheet)
    if sheet.morale is None:
        message = "the stat morale is missing; 12 is for a monster that never flees"
        raise Refused(message, "missing_key", key="morale")


def _validate_character(sheet: Sheet) -> None:
    scores = {
        "str": sheet.strength,
        "dex": sheet.dexterity,
        "con": sheet.constitution,
        "int": sheet.intelligence,
    }
    if missing_keys := [key for key, score in scores.items() if score is None]:
        message = f"a character needs {format_list(missing_keys)}; a monster has hit_dice instead"
        raise Refused(message, "missing_key", key=missing_keys[0])


def _validate_weapons(sheet: Sheet, settings: Settings) -> None:
    if sheet.weapon is None and sheet.damage is None:
        message = "the stat weapon is missing; give a weapon, unarmed, or damage for claws"
        raise Refused(message, "missing_key", key="weapon")
    for name in list_carried_weapons(sheet):
        weapon, build = parse_weapon(name, settings.weapon), get_build(sheet)
        if is_too_large(weapon, sheet):
            message = f"a {name} is Large, and the {build} build cannot use a Large weapon"
            raise Refused(message, "weapon_too_large", weapon=name, build=build)
        if name == sheet.weapon and sheet.shield != "none" and needs_two_hands(weapon, sheet):
            message = (
                f"a {name} needs two hands, which leaves none for a shield;"
                " list it under spares, and the shield is slung while it is in use"
            )
            raise Refused(message, "no_free_hand", weapon=name)


def _validate_protection(sheet: Sheet) -> None:
    if sheet.shield == "heavy" and get_ability_modifier(sheet.strength) < 2:
        message = "a heavy shield needs a Strength modifier of +2, which is str 16"
        raise Refused(message, "insufficient_strength", required=16, actual=sheet.strength)
    if sheet.shield != "none" and get_shield_resilience(sheet) < 1:
        message = f"a {sheet.shield} shield is destroyed at shield_wear {sheet.shield_wear}"
        raise Refused(message, "out_of_range", key="shield_wear", value=sheet.shield_wear)
    if sheet.armour_plus and sheet.armour == "none":
        raise Refused("armour_plus needs armour", "missing_key", key="armour")
    if sheet.shield_plus and sheet.shield == "none":
        raise Refused("shield_plus needs a shield", "missing_key", key="shield")
