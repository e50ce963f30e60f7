"""The S&S tactic for simulations: attack a foe in reach, brace if charged, or else charge."""

from collections.abc import Iterator

from ...events.commands import Do
from ..parts.battlefield import is_in_reach, sort_foes_by_distance
from .conditions import BRACED, PRONE
from .mechanics.attacks import find_attack_limit
from .mechanics.braces import find_braceable_weapon
from .state import CHARGE, SnSState


def iterate_candidates(state: SnSState, who: str) -> Iterator[Do]:
    """Yield commands in order of preference. A combatant with no attack left waits."""
    combatant, actors = state[who], (who,)
    if PRONE in combatant.conditions:
        yield Do(actors, "stand")
        return
    if find_attack_limit(state, who):
        return
    sheet = combatant.sheet
    reach = sheet.weapons[0].reach
    foes_in_reach = (
        f for f in state.sort_foes_by_hp(who) if is_in_reach(state, who, f.name, reach)
    )
    if weakest := next(foes_in_reach, None):
        if other_weapons := [weapon.name for weapon in sheet.weapons[1:]]:
            yield Do(actors, "attack", weakest.name, {"also": other_weapons})
        yield Do(actors, "attack", weakest.name)
    elif _is_charge_target(state, who) and find_braceable_weapon(sheet):
        if BRACED not in combatant.conditions:
            yield Do(actors, "brace")
    elif not state.get_usage(who).feet:
        action = CHARGE if sheet.charge else "move"
        for foe in sort_foes_by_distance(state, who):
            yield Do(actors, action, foe.name)


def _is_charge_target(state: SnSState, who: str) -> bool:
    charges = state.charges.values()
    return any(not charge.ended and charge.declaration.target == who for charge in charges)
