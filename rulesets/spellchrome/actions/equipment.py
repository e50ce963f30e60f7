"""Drawing, stowing, dropping and picking up weapons and items."""

from typing import Annotated

from ....common.name_matching import format_list
from ...actions import Slug, Who, about
from ...parts.battlefield import can_touch
from ..mechanics.action_economy import ActionParameters
from ..mechanics.equipment import (
    WeaponOptions,
    drop_weapon,
    equip_weapon,
    select_weapon,
    stow_weapon,
    take_weapon,
)
from ..sheet import HAND_COUNT, Weapon, count_required_hands, get_weapon_names
from ..state import SpellchromeState, SpellchromeTable


class EquipmentParameters(ActionParameters, frozen=True, kw_only=True):
    default_cost = "move"
    is_allowed_in_grapple = True

    weapon: Annotated[Slug | None, about("which, if there are several", player=True)] = None


class DropParameters(EquipmentParameters, frozen=True, kw_only=True):
    default_cost = "free"


class PickUpParameters(EquipmentParameters, frozen=True, kw_only=True):
    is_allowed_in_grapple = False

    owner: Annotated[Who | None, about("whose, if several have dropped one", player=True)] = None


def list_stowed_options(state: SpellchromeState, who: str) -> WeaponOptions:
    return {"weapon": get_weapon_names(state[who].stowed_weapons)}


def list_held_options(state: SpellchromeState, who: str) -> WeaponOptions:
    return {"weapon": get_weapon_names(state[who].held_weapons)}


def list_dropped_options(state: SpellchromeState, who: str) -> WeaponOptions:
    names = {name: None for owner in state.combatants.values() for name in owner.dropped}
    return {"weapon": list(names)}


def validate_draw(state: SpellchromeState, draw: EquipmentParameters) -> None:
    _validate_free_hands(state, draw, _select_stowed_weapon(state, draw))


def resolve_draw(table: SpellchromeTable, draw: EquipmentParameters) -> None:
    """Take a weapon or item in hand (a move action)."""
    weapon = _select_stowed_weapon(table.state, draw)
    equip_weapon(table, draw.actor, weapon, f"draws the {weapon.name}")


def validate_held_weapon(state: SpellchromeState, intention: EquipmentParameters) -> None:
    _select_held_weapon(state, intention)


def resolve_stow(table: SpellchromeTable, stow: EquipmentParameters) -> None:
    """Put a weapon or item away (a move action)."""
    stow_weapon(table, stow.actor, _select_held_weapon(table.state, stow))


def resolve_drop(table: SpellchromeTable, drop: DropParameters) -> None:
    """Drop a weapon or item in one's square (free)."""
    drop_weapon(table, drop.actor, _select_held_weapon(table.state, drop))


def validate_pick_up(state: SpellchromeState, pick_up: PickUpParameters) -> None:
    _, weapon = _select_dropped_weapon(state, pick_up)
    _validate_free_hands(state, pick_up, weapon)


def resolve_pick_up(table: SpellchromeTable, pick_up: PickUpParameters) -> None:
    """Pick up what was dropped in this square or an adjacent one (a move action)."""
    owner, weapon = _select_dropped_weapon(table.state, pick_up)
    take_weapon(table, pick_up.actor, owner, weapon, "picks up")


def _select_stowed_weapon(state: SpellchromeState, draw: EquipmentParameters) -> Weapon:
    return select_weapon(draw, draw.weapon, state[draw.actor].stowed_weapons, "stowed")


def _select_held_weapon(state: SpellchromeState, intention: EquipmentParameters) -> Weapon:
    held_weapons = state[intention.actor].held_weapons
    return select_weapon(intention, intention.weapon, held_weapons, "in their hands")


def _select_dropped_weapon(
    state: SpellchromeState, pick_up: PickUpParameters
) -> tuple[str, Weapon]:
    """Return the owner and the weapon. The actor's own come first, and a hidden owner's last."""
    who = pick_up.actor
    owners = sorted(state.combatants.values(), key=lambda owner: (owner.name != who, owner.hidden))
    candidates = [
        (owner.name, weapon)
        for owner in owners
        for weapon in owner.sheet.weapons
        if pick_up.owner in (None, owner.name)
        and weapon.name in owner.dropped
        and can_touch(state, who, owner.dropped[weapon.name])
    ]
    if not candidates:
        raise pick_up.refusal("there is nothing on the ground within reach", "nothing_dropped")
    weapons = [weapon for _, weapon in candidates]
    selected = select_weapon(pick_up, pick_up.weapon, weapons, "on the ground within reach")
    return candidates[weapons.index(selected)]


def _validate_free_hands(
    state: SpellchromeState, intention: EquipmentParameters, weapon: Weapon
) -> None:
    held_weapons = state[intention.actor].held_weapons
    if count_required_hands([*held_weapons, weapon]) > HAND_COUNT:
        holding = format_list([f"the {name}" for name in get_weapon_names(held_weapons)])
        reason = f"they hold {holding}, and must drop or stow something first"
        raise intention.refusal(reason, "no_free_hand", weapon=weapon.name)
