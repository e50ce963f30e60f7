"""The disarm manoeuvre."""

from typing import Annotated

from msgspec.structs import replace

from ....events.vocabulary import Attacked, Modifiers
from ...actions import Slug, about
from ...parts.battlefield import validate_reach
from ..mechanics.equipment import (
    WeaponOptions,
    drop_weapon,
    list_melee_weapon_options,
    select_melee_weapon,
    select_weapon,
    take_weapon,
)
from ..mechanics.manoeuvres import (
    DECISIVE_MARGIN,
    ManoeuvreParameters,
    record_opposed_result,
    roll_opposed_margin,
)
from ..mechanics.modifiers import get_attack_modifiers
from ..mechanics.opportunity import provoke_melee_target
from ..mechanics.stances import Defensively, apply_defensive_stance, validate_hostile_action
from ..sheet import HAND_COUNT, Weapon, count_required_hands
from ..state import SpellchromeCombatant, SpellchromeState, SpellchromeTable


class DisarmParameters(ManoeuvreParameters, frozen=True, kw_only=True):
    item: Annotated[
        Slug | None, about("what to knock away; else the first they hold", player=True)
    ] = None
    weapon: Annotated[Slug | None, about("the actor's weapon, or unarmed", player=True)] = None
    defensively: Defensively = False


def list_disarm_options(state: SpellchromeState, who: str) -> WeaponOptions:
    item_names = {item.name: None for foe in state.get_foes(who) for item in foe.held_weapons}
    return {"item": list(item_names), **list_melee_weapon_options(state, who)}


def validate_disarm(state: SpellchromeState, disarm: DisarmParameters) -> None:
    validate_hostile_action(state, disarm, disarm.target, defensively=disarm.defensively)
    weapon = select_melee_weapon(state, disarm, disarm.weapon)
    validate_reach(state, disarm, disarm.target, weapon.reach)
    _select_target_item(state, disarm)


def resolve_disarm(table: SpellchromeTable, disarm: DisarmParameters) -> None:
    """Opposed attack rolls knock away what they hold; a win by 10 takes it."""
    who, target = disarm.actor, disarm.target
    weapon = select_melee_weapon(table.state, disarm, disarm.weapon)
    item = _select_target_item(table.state, disarm)
    apply_defensive_stance(table, disarm, disarm.defensively)
    if not provoke_melee_target(table, who, target):
        return
    actor = table.state[who]
    actor_modifiers = _get_disarm_modifiers(actor, weapon)
    if "dual-melee-weapons" in actor.sheet.feats and len(actor.melee_weapons) == 2:
        actor_modifiers["dual weapons"] = 2
    target_modifiers = _get_disarm_modifiers(table.state[target], item)
    margin = roll_opposed_margin(table, disarm, "disarm", actor_modifiers, target_modifiers)
    record_opposed_result(table, who, "disarm", margin, is_win=margin > 0)
    table.emit(Attacked(who, target, disarm.action, "hit" if margin > 0 else "blocked"))
    if margin >= DECISIVE_MARGIN and count_required_hands(actor.held_weapons) < HAND_COUNT:
        take_weapon(table, who, target, item, "snatches")
    elif margin > 0:
        drop_weapon(table, target, item)


def _select_target_item(state: SpellchromeState, disarm: DisarmParameters) -> Weapon:
    held_weapons = state[disarm.target].held_weapons
    return select_weapon(disarm, disarm.item, held_weapons, f"in {disarm.target}'s hands")


def _get_disarm_modifiers(combatant: SpellchromeCombatant, weapon: Weapon) -> Modifiers:
    """Return melee attack modifiers, even if `weapon` is a ranged weapon."""
    modifiers = get_attack_modifiers(combatant, replace(weapon, range=None))
    is_two_handed_weapon = weapon.two_handed and not weapon.item
    return modifiers | {"two hands": 4 * is_two_handed_weapon, "size": combatant.sheet.size_bonus}
