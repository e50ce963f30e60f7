"""Weapon lookup, weapon sizes, and which weapons a combatant can use now."""

import re
from functools import lru_cache

from msgspec.structs import replace

from ....common.name_matching import create_unknown_name_error
from ..data import STANDARD_WEAPONS, UNARMED
from ..sheet import Settings, Sheet, Weapon
from ..state import IBaseCombatant
from .creatures import get_build, is_skeleton

_WEAPON_NAME_PATTERN = r"(silver(?:ed)?-)?(magic(?:al)?-)?(.+?)(?:-?\+(\d))?"


@lru_cache(maxsize=256)
def parse_weapon(name: str, custom_weapons: tuple[Weapon, ...]) -> Weapon:
    """Return a listed weapon, with the affixes of `name`: `silvered-`, `magical-` and `+1`."""
    weapons = {weapon.name: weapon for weapon in (*STANDARD_WEAPONS, *custom_weapons)}
    if name in weapons:
        return weapons[name]
    match = re.fullmatch(_WEAPON_NAME_PATTERN, name)
    if not match or match[3] not in weapons:
        raise create_unknown_name_error(match[3] if match else name, [*weapons, UNARMED], "weapon")
    silvered, magical, base_name, plus = match.groups()
    weapon = weapons[base_name]
    return replace(
        weapon,
        name=name,
        plus=weapon.plus + int(plus or 0),
        magical=weapon.magical or bool(magical),
        silvered=weapon.silvered or bool(silvered),
    )


def list_carried_weapons(sheet: Sheet) -> list[str]:
    return [name for name in (sheet.weapon, *sheet.spares) if name and name != UNARMED]


def list_carried_definitions(settings: Settings, sheet: Sheet) -> list[Weapon]:
    """Return the entries of `settings.weapon` that define a weapon on `sheet`."""
    names = list_carried_weapons(sheet)
    names += [match[3] for name in names if (match := re.fullmatch(_WEAPON_NAME_PATTERN, name))]
    return [weapon for weapon in settings.weapon if weapon.name in names]


def list_usable_weapons(combatant: IBaseCombatant) -> list[str]:
    """Return the carried weapons that are not dropped, followed by `unarmed`."""
    names = list_carried_weapons(combatant.sheet)
    for item in combatant.dropped_items:
        if item in names:
            names.remove(item)
    return [*names, UNARMED]


def get_weapon(settings: Settings, combatant: IBaseCombatant, name: str | None = None) -> Weapon:
    """Return the weapon `name`, or with None the weapon in hand."""
    if name is None:
        usable_names, drawn = list_usable_weapons(combatant), combatant.drawn_weapon
        name = drawn if drawn and drawn in usable_names else usable_names[0]
    if name == UNARMED:
        return Weapon(UNARMED, "small", combatant.sheet.damage or settings.unarmed_damage)
    return parse_weapon(name, settings.weapon)


def is_magical(weapon: Weapon) -> bool:
    return weapon.magical or weapon.plus != 0


def is_launcher(weapon: Weapon) -> bool:
    return weapon.use in ("sling", "bow")


def is_immune(sheet: Sheet, weapon: Weapon) -> bool:
    return weapon.use == "bow" and is_skeleton(sheet)


def is_too_large(weapon: Weapon, sheet: Sheet) -> bool:
    return weapon.size == "large" and get_build(sheet) != "human"


def needs_two_hands(weapon: Weapon, sheet: Sheet) -> bool:
    if weapon.use == "bow" or weapon.size == "large":
        return True
    return weapon.size == "medium" and get_build(sheet) == "halfling"
