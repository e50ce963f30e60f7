"""Selecting a weapon by name, and moving weapons between hands, the ground and owners."""

from collections.abc import Sequence
from itertools import count

from msgspec.structs import replace

from ....common.errors import Refused
from ....common.name_matching import format_list, match_name
from ...actions import Intention
from ...outcomes import change_stat
from ..events import GearMoved
from ..sheet import HAND_COUNT, UNARMED, Weapon, count_required_hands, get_weapon_names
from ..state import SpellchromeCombatant, SpellchromeState, SpellchromeTable

type WeaponOptions = dict[str, Sequence[str]]


def select_weapon(
    intention: Intention, name: str | None, candidates: Sequence[Weapon], location: str
) -> Weapon:
    """Return the candidate that matches `name`, or with None the first.

    `location` describes the candidates in an error, as in "in their hands".
    """
    if not candidates:
        raise intention.refusal(f"there is nothing {location}", "no_weapon")
    if name is None:
        return candidates[0]
    names = get_weapon_names(candidates)
    try:
        return candidates[names.index(match_name(name, dict.fromkeys(names), "weapon"))]
    except Refused:
        reason = f"'{name}' is not {location}; choose {format_list(names, 'or')}"
        raise intention.refusal(reason, "weapon_unavailable", weapon=name) from None


def select_melee_weapon(state: SpellchromeState, intention: Intention, name: str | None) -> Weapon:
    candidates = [*state[intention.actor].melee_weapons, state.unarmed_weapon]
    return select_weapon(intention, name, candidates, "ready for melee")


def list_melee_weapon_options(state: SpellchromeState, who: str) -> WeaponOptions:
    return {"weapon": [*get_weapon_names(state[who].melee_weapons), UNARMED]}


def stow_weapon(table: SpellchromeTable, who: str, weapon: Weapon) -> None:
    owner = table.state[who]
    hands = _get_hands_without(owner, weapon)
    table.emit(GearMoved(who, f"stows the {weapon.name}", hands, owner.dropped))


def drop_weapon(table: SpellchromeTable, who: str, weapon: Weapon) -> None:
    owner = table.state[who]
    hands, dropped = _get_hands_without(owner, weapon), owner.dropped | {weapon.name: owner.at}
    table.emit(GearMoved(who, f"drops the {weapon.name}", hands, dropped))


def equip_weapon(table: SpellchromeTable, who: str, weapon: Weapon, narration: str) -> None:
    """Put `weapon` in hand. It stays stowed if it needs more hands than are free."""
    holder = table.state[who]
    weapons = [*holder.held_weapons, weapon]
    held_weapons = weapons if count_required_hands(weapons) <= HAND_COUNT else holder.held_weapons
    table.emit(GearMoved(who, narration, get_weapon_names(held_weapons), holder.dropped))


def take_weapon(table: SpellchromeTable, who: str, owner: str, weapon: Weapon, verb: str) -> None:
    """Give `who` a weapon that `owner` holds or has dropped. `verb` is for the narration."""
    previous_owner, narration = table.state[owner], f"{verb} the {weapon.name}"
    dropped = {name: at for name, at in previous_owner.dropped.items() if name != weapon.name}
    table.emit(GearMoved(owner, None, _get_hands_without(previous_owner, weapon), dropped))
    if owner != who:
        _remove_from_sheet(table, owner, weapon)
        weapon = _add_to_sheet(table, who, weapon)
    equip_weapon(table, who, weapon, narration)


def _remove_from_sheet(table: SpellchromeTable, who: str, weapon: Weapon) -> None:
    sheet = table.state[who].sheet
    if sheet.wielding:
        wielding = [name for name in sheet.wielding if name != weapon.name]
        change_stat(table, who, "wielding", wielding, "taken")
    remaining_weapons = [other for other in sheet.weapons if other != weapon]
    change_stat(table, who, "weapons", remaining_weapons, "taken")


def _add_to_sheet(table: SpellchromeTable, who: str, weapon: Weapon) -> Weapon:
    """Return `weapon` as it is added, with a numeric suffix if its name is already in use."""
    combatant = table.state[who]
    sheet = combatant.sheet
    # `hands` is set first, because otherwise a first weapon would count as held by default.
    table.emit(GearMoved(who, None, get_weapon_names(combatant.held_weapons), combatant.dropped))
    used_names = get_weapon_names(sheet.weapons)
    names = (f"{weapon.name}-{suffix}" if suffix > 1 else weapon.name for suffix in count(1))
    weapon = replace(weapon, name=next(name for name in names if name not in used_names))
    if weapon.range and sheet.ranged_attack is None:
        change_stat(table, who, "ranged_attack", 0, "their first ranged weapon")
    change_stat(table, who, "weapons", [*sheet.weapons, weapon], "taken")
    return weapon


def _get_hands_without(holder: SpellchromeCombatant, weapon: Weapon) -> tuple[str, ...]:
    return get_weapon_names(other for other in holder.held_weapons if other != weapon)
