"""Threatened squares and attacks of opportunity."""

from collections.abc import Sequence
from typing import Annotated

from ....events.vocabulary import Square
from ...actions import Intention, Who, about
from ...parts.battlefield import can_touch, is_in_reach
from ...parts.geometry import SQUARE_FEET
from ...parts.pathfinding import ProvokedFoes
from ...table import fold_in_stages
from ..conditions import TOTAL_DEFENCE
from ..events import OpportunityTaken
from ..state import SpellchromeCombatant, SpellchromeState, SpellchromeTable
from .attack_rolls import AttackContext, make_weapon_attack

# A player may pass this, because it can only expose their own combatant to attacks.
Threats = Annotated[
    tuple[Who, ...], about("without positions: the foes who have them in reach", player=True)
]


def validate_threats(state: SpellchromeState, intention: Intention, threats: Sequence[str]) -> None:
    actor = state[intention.actor]
    for name in threats:
        if state[name].side == actor.side:
            reason = f"{name} is in threats, but is not their foe"
            raise intention.refusal(reason, "invalid_threat", name=name)
        if actor.at and state[name].at:
            reason = f"the map determines whether {name} is in reach; omit threats"
            raise intention.refusal(reason, "threat_has_position", name=name)


def list_engaging_foes(state: SpellchromeState, who: str, threats: Sequence[str]) -> list[str]:
    """Return the foes who have `who` in melee reach, by position or by being in `threats`."""
    square = state[who].at
    return [
        foe.name
        for foe in state.get_foes(who)
        if not foe.is_helpless and (foe.name in threats or _threatens_square(state, foe, square))
    ]


def list_provoked_by_melee(state: SpellchromeState, who: str, target: str) -> list[str]:
    """Return `[target]` if they hold a melee weapon and the attacker `who` is not guarded."""
    return [target] if not state[who].is_guarded and state[target].melee_weapons else []


def build_provoked_foes(
    state: SpellchromeState, who: str, *, is_withdrawal: bool = False
) -> ProvokedFoes:
    """Leaving a threatened square provokes, except for the first square of a withdrawal."""
    foes = [(foe, foe.at, foe.melee_reach // SQUARE_FEET) for foe in state.get_foes(who) if foe.at]
    names_by_square: dict[Square | None, list[str]] = {state[who].at: []} if is_withdrawal else {}

    def list_provoked_foes(origin: Square, _destination: Square) -> list[str]:
        if origin not in names_by_square:
            x, y = origin
            # The bounding box rejects most foes cheaply.
            names_by_square[origin] = [
                foe.name
                for foe, (foe_x, foe_y), radius in foes
                if -radius <= foe_x - x <= radius
                and -radius <= foe_y - y <= radius
                and _can_take_opportunity(state, foe)
                and _threatens_square(state, foe, origin)
            ]
        return names_by_square[origin]

    return list_provoked_foes


def provoke_foes(table: SpellchromeTable, who: str, foes: Sequence[str]) -> bool:
    """Offer each of `foes` an attack of opportunity. Return whether `who` is still active."""
    return fold_in_stages(table, _offer_opportunity_attack, foes, True, who)


def provoke_melee_target(table: SpellchromeTable, who: str, target: str) -> bool:
    """Resolve what a melee attack on `target` provokes. Return whether `who` is still active."""
    return provoke_foes(table, who, list_provoked_by_melee(table.state, who, target))


def _offer_opportunity_attack(
    table: SpellchromeTable, is_target_active: bool, attacker: str, target: str
) -> bool:
    if not is_target_active:
        return False
    state, purpose = table.state, f"attack of opportunity on {target}"
    if _can_take_opportunity(state, state[attacker]) and table.confirm(attacker, purpose):
        table.emit(OpportunityTaken(attacker, state.round))
        weapons = (
            weapon
            for weapon in state[attacker].melee_weapons
            if is_in_reach(state, attacker, target, weapon.reach)
        )
        context = AttackContext(attacker, target, "attack-of-opportunity")
        make_weapon_attack(table, context, next(weapons, state.unarmed_weapon), {}, {})
    return not table.state[target].defeated


def _threatens_square(
    state: SpellchromeState, foe: SpellchromeCombatant, square: Square | None
) -> bool:
    return bool(foe.at and square) and can_touch(state, foe.name, square, foe.melee_reach)


def _can_take_opportunity(state: SpellchromeState, foe: SpellchromeCombatant) -> bool:
    return (
        foe.opportunity_round != state.round
        and TOTAL_DEFENCE not in foe.conditions
        and not (foe.is_helpless or foe.is_grappling)
        and foe.is_guarded
    )
