"""Selecting, drawing, dropping and breaking weapons."""

from ....common.name_matching import format_list
from ...outcomes import change_stat, gain_condition, lose_condition
from ...table import Table
from ..conditions import DISARMED
from ..data import UNARMED, Weapon
from ..sheet import Sheet, get_weapon_skill
from ..state import ScarikCombatant, ScarikState, get_weapon
from .parameters import MeleeWeaponParameters, RearmParameters, RiseParameters


def select_melee_weapon(state: ScarikState, combatant: ScarikCombatant) -> Weapon:
    """Return the melee weapon in hand, else the spare with the highest skill, else `unarmed`."""
    sheet = combatant.sheet
    held_weapon = get_weapon(state, sheet.weapon)
    if not (held_weapon.is_missile or held_weapon.name == UNARMED):
        return held_weapon
    spares = [name for name in sheet.spares if not get_weapon(state, name).is_missile]
    best_name = max(spares, key=lambda name: get_weapon_skill(sheet, name), default=UNARMED)
    return get_weapon(state, best_name)


def select_weapon(state: ScarikState, intention: MeleeWeaponParameters) -> Weapon:
    """Return the weapon that `intention` puts in hand. `rise` keeps a missile weapon."""
    if intention.weapon:
        return get_weapon(state, intention.weapon)
    actor = state[intention.actor]
    if isinstance(intention, RiseParameters):
        held_weapon = get_weapon(state, actor.sheet.weapon)
        if held_weapon.is_missile:
            return held_weapon
    return select_melee_weapon(state, actor)


def must_rearm(combatant: ScarikCombatant, weapon: Weapon) -> bool:
    return weapon.name != combatant.sheet.weapon or DISARMED in combatant.conditions


def list_weapon_options(state: ScarikState, who: str) -> dict[str, list[str]]:
    return {"weapon": _list_carried_weapons(state[who].sheet)}


def validate_weapon(state: ScarikState, intention: MeleeWeaponParameters) -> None:
    if (name := intention.weapon) is None:
        return
    sheet = state[intention.actor].sheet
    if name not in (carried_names := _list_carried_weapons(sheet)):
        hint = f"choose {format_list(carried_names, 'or')}"
        if name in sheet.broken:
            raise intention.refusal(f"their {name} is broken; {hint}", "weapon_broken", weapon=name)
        reason = f"they carry no {name}; {hint}"
        raise intention.refusal(reason, "unknown_name", name=name, kind="weapon")
    if get_weapon(state, name).is_missile and not isinstance(intention, RearmParameters):
        raise intention.refusal(f"a {name} is not a melee weapon", "wrong_weapon", weapon=name)


def equip_weapon(table: Table[ScarikState], who: str, weapon: Weapon) -> None:
    """Pick up or draw `weapon`. The weapon that it replaces becomes a spare."""
    sheet = table.state[who].sheet
    if weapon.name != sheet.weapon:
        spares = list(sheet.spares)
        if weapon.name in spares:
            spares.remove(weapon.name)
        if sheet.weapon != UNARMED:
            spares.append(sheet.weapon)
        change_stat(table, who, "weapon", weapon.name, "rearming")
        change_stat(table, who, "spares", spares, "rearming")
    lose_condition(table, who, DISARMED, "rearming")


def disarm_combatant(table: Table[ScarikState], who: str, cause: str) -> None:
    if get_weapon(table.state, table.state[who].sheet.weapon).kind != "natural":
        gain_condition(table, who, DISARMED, cause)


def break_weapon(table: Table[ScarikState], who: str, weapon: Weapon, cause: str) -> None:
    sheet = table.state[who].sheet
    # It may have broken already, in another exchange of this round.
    if sheet.weapon == weapon.name:
        change_stat(table, who, "broken", (*sheet.broken, weapon.name), cause)
        change_stat(table, who, "weapon", UNARMED, cause)
        gain_condition(table, who, DISARMED, f"broken {weapon.name}")


def apply_fumble(table: Table[ScarikState], who: str, weapon: Weapon) -> None:
    """Drop a sword, or break any other weapon that is neither natural nor thrown."""
    if weapon.kind == "sword":
        disarm_combatant(table, who, "fumble")
    elif weapon.kind not in ("natural", "thrown"):
        break_weapon(table, who, weapon, "fumble")


def _list_carried_weapons(sheet: Sheet) -> list[str]:
    return list(dict.fromkeys((sheet.weapon, *sheet.spares, UNARMED)))
