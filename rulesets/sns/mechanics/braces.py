"""When a braced weapon strikes a charger."""

from ....events.vocabulary import Remarked
from ...outcomes import lose_condition
from ...parts.battlefield import can_touch, is_in_reach
from ...parts.pathfinding import ProvokedFoes
from ...table import Table, stage
from ..conditions import BRACED
from ..events import AttackSpent
from ..sheet import Sheet, Weapon
from ..state import SnSCombatant, SnSState
from .attacks import execute_braced_attack, find_attack_limit, get_attack_reach


def find_braceable_weapon(sheet: Sheet, names: tuple[str, ...] = ()) -> Weapon | None:
    """Return the first braceable weapon, among `names` if there are any."""
    weapons = (weapon for weapon in sheet.weapons if weapon.braceable)
    return next((weapon for weapon in weapons if not names or weapon.name in names), None)


def list_braced_foes(state: SnSState, charger: str) -> list[tuple[SnSCombatant, Weapon]]:
    """Return the foes who are braced and have an attack to spend, with their weapons."""
    return [
        (foe, weapon)
        for foe in state.get_foes(charger)
        if BRACED in foe.conditions
        and (weapon := find_braceable_weapon(foe.sheet, state.get_brace(foe.name).weapons))
        and not find_attack_limit(state, foe.name)
    ]


def build_brace_lookup(state: SnSState, charger: str) -> ProvokedFoes | None:
    """Map a step to the braced foes who strike `charger` after it. None if no foe is braced."""
    reaches = {foe.name: weapon.reach for foe, weapon in list_braced_foes(state, charger) if foe.at}
    if not reaches:
        return None
    return lambda _, entering: (
        name for name, reach in reaches.items() if can_touch(state, name, entering, reach)
    )


def measure_feet_to_brace(
    state: SnSState, charger: str, foe: SnSCombatant, weapon: Weapon
) -> int | None:
    """Return the feet that a charge without positions runs until `weapon` reaches it, or None.

    Such a charge approaches only its target, and stops at the charger's own reach.
    """
    charge = state.charges[charger]
    declaration = charge.declaration
    extra_reach = weapon.reach - get_attack_reach(state[charger].sheet, declaration.blow)
    if declaration.feet is None or foe.name != declaration.target or extra_reach < 0:
        return None
    return max(0, declaration.feet - charge.feet_since_declaration - extra_reach)


def is_in_brace_reach(state: SnSState, charger: str, foe: SnSCombatant, weapon: Weapon) -> bool:
    if state.charges[charger].declaration.feet is not None:
        return measure_feet_to_brace(state, charger, foe, weapon) == 0
    return bool(foe.at) and is_in_reach(state, foe.name, charger, weapon.reach)


@stage
def trigger_braces(table: Table[SnSState], charger: str) -> bool:
    """Strike with each braced weapon that reaches `charger`. Return whether the charge goes on."""
    for foe, weapon in list_braced_foes(table.state, charger):
        state = table.state
        if state.get_active_charge(charger) and is_in_brace_reach(state, charger, foe, weapon):
            table.emit(Remarked(foe.name, f"meets {charger} with the braced {weapon.name}"))
            table.emit(AttackSpent(foe.name))
            execute_braced_attack(table, foe.name, charger, weapon, state.get_brace(foe.name))
            lose_condition(table, foe.name, BRACED, "used")
    return table.state.get_active_charge(charger) is not None
