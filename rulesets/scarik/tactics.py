"""The simulation tactic: shoot if possible, else charge, else attack or close."""

from ...events.commands import Do
from ..parts.declared_rounds import HOLD
from .actions.missiles import find_shot_error
from .conditions import DISHEARTENED, FLEEING, INSPIRED, PRONE
from .mechanics.gear import must_rearm, select_melee_weapon
from .mechanics.parameters import ShootParameters
from .state import (
    ScarikCombatant,
    ScarikState,
    get_weapon,
    is_mounted,
    list_engaged_foes,
    measure_yards,
)

_MIN_PASSION = 15


def choose_command(state: ScarikState, who: str) -> Do:
    actor, actors = state[who], (who,)
    if FLEEING in actor.conditions:
        return Do(actors, "flee")
    if not (foes := state.get_foes(who)):
        return Do(actors, HOLD)
    if _should_roll_passion(actor):
        return Do(actors, "inspire")
    if engaged_names := list_engaged_foes(state, actor):
        targets = (foe.name for foe in state.sort_foes_by_hp(who) if foe.name in engaged_names)
        target = next(targets, None)
        return Do(actors, "attack" if target else "evade", target)
    charging_foe = next((foe for foe in foes if _will_charge(state, foe, actor)), None)
    foe = charging_foe or _find_nearest_foe(actor, foes)
    action = _choose_action(state, actor, foe, is_charged=charging_foe is not None)
    return Do(actors, action, None if action in ("rise", "rearm") else foe.name)


def _should_roll_passion(actor: ScarikCombatant) -> bool:
    if 2 * actor.hp > actor.max_hp:
        return False
    has_rolled = INSPIRED in actor.conditions or DISHEARTENED in actor.conditions
    return not has_rolled and max(actor.sheet.passions.values(), default=0) >= _MIN_PASSION


def _find_nearest_foe(actor: ScarikCombatant, foes: list[ScarikCombatant]) -> ScarikCombatant:
    return min(foes, key=lambda foe: (measure_yards(actor, foe), len(foe.engaged), foe.hp))


def _will_charge(state: ScarikState, rider: ScarikCombatant, target: ScarikCombatant) -> bool:
    """Predict a charge on `target`. A rider who has not declared is assumed to use this tactic."""
    if not is_mounted(rider) or measure_yards(rider, target) > state.settings.ride:
        return False
    if declaration := state.intentions.get(rider.name):
        return (declaration.action, declaration.target) == ("charge", target.name)
    if FLEEING in rider.conditions or list_engaged_foes(state, rider):
        return False
    is_nearest = _find_nearest_foe(rider, state.get_foes(rider.name)) is target
    return is_nearest and _choose_action(state, rider, target, is_charged=False) == "charge"


def _choose_action(
    state: ScarikState, actor: ScarikCombatant, foe: ScarikCombatant, *, is_charged: bool
) -> str:
    yards = measure_yards(actor, foe)
    if yards and get_weapon(state, actor.sheet.weapon).is_missile:
        shot = ShootParameters(actor=actor.name, action="shoot", target=foe.name)
        if find_shot_error(state, shot) is None:
            return shot.action
    if is_mounted(actor) and yards <= state.settings.ride:
        return "charge"
    if not yards or is_charged:
        return "attack"
    if PRONE in actor.conditions:
        return "rise"
    is_empty = actor.sheet.ammunition.get(actor.sheet.weapon) == 0
    return "rearm" if is_empty and must_rearm(actor, select_melee_weapon(state, actor)) else "close"
