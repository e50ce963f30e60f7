"""The simulation tactic: stand up, ready a weapon, approach, and attack the weakest foe."""

from collections.abc import Iterator

from ...events.commands import Do
from ..parts.battlefield import is_in_reach, sort_foes_by_distance
from .conditions import PRONE
from .sheet import Weapon
from .state import SpellchromeCombatant, SpellchromeState


def iterate_candidate_commands(state: SpellchromeState, who: str) -> Iterator[Do]:
    """Yield commands in order of preference. They are not validated."""
    actor, actors, budget = state[who], (who,), state.turn_budget
    if (mount := actor.ridden_mount) and mount.damage and not budget.mount_attacked:
        adjacent_foes = (foe for foe in state.get_foes(who) if is_in_reach(state, who, foe.name))
        yield from (Do(actors, "mount-attack", foe.name) for foe in adjacent_foes)
    if not (budget.actions and budget.standard):
        return
    if actor.is_grappling:
        yield Do(actors, "grapple", actor.opponent) if actor.opponent else Do(actors, "let-go")
        return
    if PRONE in actor.conditions:
        yield Do(actors, "stand")
    if not (weapons := actor.ready_weapons):
        stowed_names = (weapon.name for weapon in actor.stowed_weapons if not weapon.item)
        yield from (Do(actors, "draw", None, {"weapon": name}) for name in stowed_names)
        yield from (Do(actors, "pick-up", None, {"weapon": name}) for name in actor.dropped)
    yield from _iterate_attack_commands(state, actor, weapons or [state.unarmed_weapon])


def _iterate_attack_commands(
    state: SpellchromeState, actor: SpellchromeCombatant, weapons: list[Weapon]
) -> Iterator[Do]:
    who, actors = actor.name, (actor.name,)
    is_dual = len(weapons) == 2 and _can_dual_wield_without_penalty(actor, *weapons)
    for weapon in weapons:
        params = {"weapon": weapon.name} if weapon is not weapons[0] else {}
        params = {**params, "dual": True} if is_dual else params
        for foe in state.sort_foes_by_hp(who):
            if is_in_reach(state, who, foe.name, weapon.max_distance):
                if actor.sheet.count_full_attacks(weapon) > 1:
                    yield Do(actors, "full-attack", foe.name, params)
                yield Do(actors, "attack", foe.name, params)
                return
    for foe in sort_foes_by_distance(state, who):
        if state.turn_budget.actions == 2 and any(weapon.is_melee for weapon in weapons):
            yield Do(actors, "charge", foe.name)
        yield Do(actors, "move", foe.name)


def _can_dual_wield_without_penalty(
    actor: SpellchromeCombatant, primary: Weapon, off_hand: Weapon
) -> bool:
    """A shot that is paired with a melee attack is made while engaged, so it needs a third feat."""
    feats = actor.sheet.feats
    is_guarded = primary.is_melee == off_hand.is_melee or "guarded-ranged-attack" in feats
    return is_guarded and primary.dual_wield_feat in feats and off_hand.dual_wield_feat in feats
